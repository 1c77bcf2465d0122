//! What a server says as it starts.

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};

/// The address goes to standard output, for scripts. Write errors are ignored, since either stream
/// may be closed.
pub fn print(game: &str, address: SocketAddr) {
    let _ = writeln!(io::stdout(), "{game} is listening on {address}");
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let own: Vec<_> = interfaces.iter().map(if_addrs::Interface::ip).collect();
    let _ = write!(io::stderr(), "{}", advice(address, &own));
}

fn advice(address: SocketAddr, own: &[IpAddr]) -> String {
    let bound = address.ip();
    let hosts: Vec<IpAddr> = if bound.is_unspecified() {
        let usable = |ip: &IpAddr| ip.is_ipv4() == bound.is_ipv4();
        own.iter().copied().filter(usable).collect()
    } else {
        vec![bound]
    };

    let mut text = String::new();
    for host in hosts {
        let place = if host.is_loopback() { "on this computer" } else { "from the LAN" };
        text += &format!("To play {place}: codebreaker client {host} {}\n", address.port());
    }
    if bound.is_loopback() {
        text += "To open the game to your LAN, start it with --bind 0.0.0.0\n";
    }
    text + "Ctrl-C stops the server.\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_open_to_the_lan_lists_the_addresses_that_reach_it() {
        let own = ["127.0.0.1", "192.0.2.7", "::1"].map(|ip| ip.parse().unwrap());
        assert_eq!(
            advice("0.0.0.0:8080".parse().unwrap(), &own),
            "To play on this computer: codebreaker client 127.0.0.1 8080\n\
             To play from the LAN: codebreaker client 192.0.2.7 8080\n\
             Ctrl-C stops the server.\n"
        );
    }
}
