//! This computer's addresses, and which of them to give to players.

mod default_route;

use std::net::{IpAddr, Ipv4Addr};

use self::default_route::DefaultRoute;

/// How the names of VPNs', containers' and virtual machines' interfaces begin, in lower case.
const VIRTUAL_PREFIXES: [&str; 17] = [
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "vbox",
    "virtualbox",
    "podman",
    "lxc",
    "lxd",
    "tun",
    "tap",
    "utun",
    "wg",
    "tailscale",
    "zt",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub ip: IpAddr,
    pub interface: String,
    is_up: bool,
}

/// The address that others should use for a port that is `bound` to this one.
pub fn reachable(bound: IpAddr) -> IpAddr {
    if !bound.is_unspecified() {
        return bound;
    }
    candidates(bound).first().map_or(Ipv4Addr::LOCALHOST.into(), |address| address.ip)
}

/// The working addresses that reach the port too, in case [`reachable`] is on the wrong network.
pub fn others(bound: IpAddr) -> Vec<Address> {
    let all = if bound.is_unspecified() { candidates(bound) } else { Vec::new() };
    all.into_iter().skip(1).filter(|address| address.is_up).collect()
}

fn candidates(bound: IpAddr) -> Vec<Address> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let usable = interfaces
        .filter(|interface| !interface.is_loopback() && !interface.is_link_local())
        .filter(|interface| bound.is_ipv6() || interface.ip().is_ipv4())
        .map(|it| Address { ip: it.ip(), is_up: it.is_oper_up(), interface: it.name });
    best_first(usable.collect(), DefaultRoute::find().as_ref())
}

/// A room with no internet has no default route, and then a real interface is the best guess.
fn best_first(mut addresses: Vec<Address>, route: Option<&DefaultRoute>) -> Vec<Address> {
    addresses.sort_by_key(|address| {
        let has_route = match route {
            Some(DefaultRoute::Interface(name)) => *name == address.interface,
            Some(DefaultRoute::Address(ip)) => *ip == address.ip,
            None => false,
        };
        let name = address.interface.to_lowercase();
        let is_virtual = VIRTUAL_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        (address.ip.is_ipv6(), !has_route, !address.is_up, is_virtual)
    });
    addresses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_routes_address_comes_first_and_without_one_a_real_interfaces() {
        let all = [("docker0", 1), ("tun0", 2), ("eth0", 3), ("wlan0", 4)].map(|(name, last)| {
            Address { ip: [192, 0, 2, last].into(), interface: name.into(), is_up: true }
        });
        let order = |route: Option<DefaultRoute>| {
            let sorted = best_first(all.to_vec(), route.as_ref());
            sorted.into_iter().map(|it| it.interface).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(order(Some(DefaultRoute::Interface("wlan0".into()))), "wlan0 eth0 docker0 tun0");
        assert_eq!(order(Some(DefaultRoute::Address(all[3].ip))), "wlan0 eth0 docker0 tun0");
        assert_eq!(order(None), "eth0 wlan0 docker0 tun0");
    }
}
