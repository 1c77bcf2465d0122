//! Reads the IPv4 default route from the system's routing table.
//!
//! Asking which address a connection would use is simpler, but gives a VPN's. Most VPNs add more
//! specific routes, and leave the default route on the room's network.

use std::{
    fs,
    net::IpAddr,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use parking_lot::Mutex;

/// Pages ask often, and two of the systems need a process to answer.
const KEPT_FOR: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DefaultRoute {
    Interface(String),
    /// The address of its interface.
    Address(IpAddr),
}

impl DefaultRoute {
    pub fn find() -> Option<Self> {
        static LAST: Mutex<Option<(Instant, Option<DefaultRoute>)>> = Mutex::new(None);
        let mut last = LAST.lock();
        last.take_if(|(found_at, _)| found_at.elapsed() > KEPT_FOR);
        last.get_or_insert_with(|| (Instant::now(), Self::read())).1.clone()
    }

    fn read() -> Option<Self> {
        match std::env::consts::OS {
            "macos" => Self::of_macos(&output("/usr/sbin/netstat", &["-rn", "-f", "inet"])?),
            "windows" => Self::of_windows(&output("route", &["print", "-4"])?),
            _ => Self::of_linux(&fs::read_to_string("/proc/net/route").ok()?),
        }
    }

    /// Of several default routes, the one with the least metric is used.
    fn of_linux(table: &str) -> Option<Self> {
        let routes = rows(table).filter_map(|row| match row[..] {
            [name, "00000000", _, _, _, _, metric, "00000000", ..] => {
                Some((metric.parse::<u32>().ok()?, name))
            }
            _ => None,
        });
        routes.min().map(|(_, name)| Self::Interface(name.into()))
    }

    /// They are listed best first. One whose gateway is a `link#` has no router, as a VPN's has not.
    fn of_macos(table: &str) -> Option<Self> {
        rows(table).find_map(|row| match row[..] {
            ["default", gateway, _, name, ..] if !gateway.starts_with("link#") => {
                Some(Self::Interface(name.into()))
            }
            _ => None,
        })
    }

    /// The headings are translated, so only numbers are looked at. A gateway that is a word, such
    /// as "On-link", is a VPN's.
    fn of_windows(table: &str) -> Option<Self> {
        let routes = rows(table).filter_map(|row| match row[..] {
            ["0.0.0.0", "0.0.0.0", gateway, own, metric] if gateway.parse::<IpAddr>().is_ok() => {
                Some((metric.parse::<u32>().ok()?, own.parse().ok()?))
            }
            _ => None,
        });
        routes.min().map(|(_, own)| Self::Address(own))
    }
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().map(|line| line.split_whitespace().collect())
}

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output().ok()?;
    Some(String::from_utf8_lossy(&output.stdout).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_systems_table_gives_the_rooms_network_and_not_the_vpn() {
        let linux = "Iface Destination Gateway Flags RefCnt Use Metric Mask MTU Window IRTT
            tun0 00000000 0100080A 0003 0 0 0 00000080 0 0 0
            eth0 00000000 016433C6 0003 0 0 1000 00000000 0 0 0
            wlan0 00000000 010200C0 0003 0 0 600 00000000 0 0 0
            docker0 000011AC 00000000 0001 0 0 0 0000FFFF 0 0 0";
        assert_eq!(DefaultRoute::of_linux(linux), Some(DefaultRoute::Interface("wlan0".into())));
        let macos = "Destination Gateway Flags Netif Expire
            default link#22 UCSg utun4
            default 192.0.2.1 UGScIg en0
            127 127.0.0.1 UCS lo0";
        assert_eq!(DefaultRoute::of_macos(macos), Some(DefaultRoute::Interface("en0".into())));
        let windows = "Network Destination Netmask Gateway Interface Metric
            0.0.0.0 0.0.0.0 On-link 10.8.0.2 1
            0.0.0.0 128.0.0.0 10.8.0.1 10.8.0.2 2
            0.0.0.0 0.0.0.0 198.51.100.1 198.51.100.7 281
            0.0.0.0 0.0.0.0 192.0.2.1 192.0.2.7 35";
        assert_eq!(
            DefaultRoute::of_windows(windows),
            Some(DefaultRoute::Address([192, 0, 2, 7].into()))
        );
        assert_eq!(DefaultRoute::of_linux(""), None);
    }
}
