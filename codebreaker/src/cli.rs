//! The command line.

use std::net::{IpAddr, Ipv4Addr};

use clap::{Args, Parser, value_parser};

use crate::code::Code;
use crate::{moonet, protocol};

const EXAMPLES: &str = "\
Examples:
  codebreaker server                  Host Hit & Blow on this computer
  codebreaker client                  Play it, from a second terminal
  codebreaker client --auto           Watch the computer break the code
  codebreaker server --bind 0.0.0.0   Let the whole LAN play
  codebreaker moonet                  Host MooNet
  codebreaker client 127.0.0.1 1058   Play it: log in as Daisy, password moo

Exit status: 0 done, 1 failed, 2 bad usage.";

const MOONET_EXAMPLES: &str = "\
Examples:
  codebreaker moonet
  codebreaker moonet 2000 --username Bella --password hay --code 4711
  codebreaker moonet --random-code --bind 0.0.0.0";

const SERVER_EXAMPLES: &str = "\
Examples:
  codebreaker server
  codebreaker server 9000 --bind 0.0.0.0 --idle 120";

const CLIENT_EXAMPLES: &str = "\
Examples:
  codebreaker client
  codebreaker client --auto
  printf 'Daisy\\nmoo\\n5 0 3 1\\n' | codebreaker client 127.0.0.1 1058

Type EXIT to leave. Set NO_COLOR=1 for plain text.";

/// MooNet and Hit & Blow: two code-breaking games over sockets
#[derive(Parser)]
#[command(name = "codebreaker", version, propagate_version = true, after_help = EXAMPLES)]
pub enum Command {
    /// Host MooNet: Bulls and Cows behind a login
    #[command(after_help = MOONET_EXAMPLES)]
    Moonet {
        /// The port to listen on; 0 takes any free one
        #[arg(default_value_t = 1058)]
        port: u16,
        /// The username that players log in with
        #[arg(long, default_value = "Daisy", value_parser = credential)]
        username: String,
        /// The password that players log in with
        #[arg(long, default_value = "moo", value_parser = credential)]
        password: String,
        /// The four digits to guess
        #[arg(long, default_value = "1058", value_parser = digits)]
        code: Code,
        /// Give each session its own code of four different digits
        #[arg(long, conflicts_with = "code")]
        random_code: bool,
        #[command(flatten)]
        flags: ServerFlags,
    },
    /// Host Hit & Blow: find four coloured pegs, alone or against someone
    #[command(after_help = SERVER_EXAMPLES)]
    Server {
        /// The port to listen on; 0 takes any free one
        #[arg(default_value_t = 8080)]
        port: u16,
        #[command(flatten)]
        flags: ServerFlags,
    },
    /// Play either game
    #[command(after_help = CLIENT_EXAMPLES)]
    Client {
        /// The server's name or address
        #[arg(default_value = "127.0.0.1", value_parser = host)]
        host: String,
        /// The server's port; MooNet's is usually 1058
        #[arg(default_value_t = 8080, value_parser = value_parser!(u16).range(1..))]
        port: u16,
        /// Let the computer play Hit & Blow, by Knuth's minimax
        #[arg(long)]
        auto: bool,
    },
}

#[derive(Args)]
pub struct ServerFlags {
    /// The address to listen on; 0.0.0.0 opens the game to the LAN
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    pub bind: IpAddr,
    /// End a session after this long without a line
    #[arg(long, value_name = "SECONDS", default_value_t = 600, value_parser = value_parser!(u64).range(1..=86_400))]
    pub idle: u64,
    /// Turn players away while this many are connected
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u16).range(1..))]
    pub max_sessions: u16,
}

/// Refuses what no player could ever enter, and what would break the line that greets them.
fn credential(text: &str) -> Result<String, String> {
    if text.is_empty() || text.len() > protocol::MAX_LINE {
        Err(format!("it must be 1 to {} bytes long", protocol::MAX_LINE))
    } else if text.contains(char::is_control) {
        Err("it must be one line, with no control characters".into())
    } else if protocol::is_exit(text) {
        Err("typing that ends the session, so nobody could log in".into())
    } else {
        Ok(text.into())
    }
}

fn digits(text: &str) -> Result<Code, &'static str> {
    let spaced: String = text.chars().flat_map(|digit| [digit, ' ']).collect();
    moonet::parse(&spaced).ok_or("a code is four digits, such as 1058")
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    if text == "localhost" {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    text.parse().map_err(|_| "give an IP address with no port, such as 0.0.0.0")
}

/// A resolver would take a bare port number for an IPv4 address, and try to connect to it.
fn host(text: &str) -> Result<String, String> {
    let (host, port) = text.split_once(':').unwrap_or(("127.0.0.1", text));
    match port.parse::<u16>() {
        Ok(port) => {
            Err(format!("give the host and then the port: codebreaker client {host} {port}"))
        }
        Err(_) => Ok(text.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(subcommand: &str) -> Command {
        Command::try_parse_from(["codebreaker", subcommand]).unwrap()
    }

    #[test]
    fn the_defaults_are_the_documented_ones() {
        assert!(matches!(parse("moonet"), Command::Moonet { port: 1058, .. }));
        assert!(matches!(
            parse("client"),
            Command::Client { host, port: 8080, auto: false } if host == "127.0.0.1"
        ));
        assert!(matches!(
            parse("server"),
            Command::Server {
                port: 8080,
                flags: ServerFlags { bind, idle: 600, max_sessions: 1000 },
            } if bind.is_loopback()
        ));
    }

    #[test]
    fn a_port_in_place_of_the_host_is_explained() {
        assert!(host("1058").unwrap_err().ends_with("client 127.0.0.1 1058"));
        assert!(host("barn:1058").unwrap_err().ends_with("client barn 1058"));
        for good in ["barn", "127.0.0.1", "::1", "fe80::1058"] {
            assert_eq!(host(good).as_deref(), Ok(good));
        }
    }

    #[test]
    fn a_code_may_be_spaced_or_not() {
        assert_eq!(digits("0042"), Ok(Code([0, 0, 4, 2])));
        assert_eq!(digits("0 0 4 2"), Ok(Code([0, 0, 4, 2])));
    }
}
