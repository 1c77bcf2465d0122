use super::*;

const OURS: IpAddr = IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 1));
const REMOTE: Caller = Caller { from: IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 7)), to: OURS };

fn host_header(host: &'static str) -> HttpResult<HostHeader> {
    let headers = HeaderMap::from_iter([(HOST, HeaderValue::from_static(host))]);
    check_host(&headers, REMOTE, &["snakes.example".into()])
}

#[test]
fn only_our_own_addresses_and_names_are_answered() {
    for host in ["192.0.2.1:7778", "[::ffff:192.0.2.1]", "[::1]:80", "Snakes.Example.:443"] {
        assert!(host_header(host).is_ok(), "{host}");
    }
    for host in ["192.0.2.2", "localhost.example", "x.snakes.example", "a@localhost", "", "/"] {
        assert!(host_header(host).is_err(), "{host}");
    }
}

#[test]
fn the_console_answers_another_computer_only_once_opened() {
    let allowed = |caller, remote_console| {
        let options = WebOptions {
            web: (OURS, 7778).into(),
            game_port: 7777,
            names: Vec::new(),
            remote_console,
            editor: Default::default(),
            connections: 1,
        };
        let host = host_header("192.0.2.1:7778").unwrap();
        check_local(&HeaderMap::new(), caller, &host, &options).is_ok()
    };
    assert!(allowed(Caller { from: OURS, to: OURS }, false));
    assert!(!allowed(REMOTE, false));
    assert!(allowed(REMOTE, true));
}

#[test]
fn our_own_page_is_known_behind_a_proxy_that_drops_or_adds_the_port() {
    let is_allowed = |origin: &str, host, own_port, site: Option<&str>| {
        let mut headers = HeaderMap::from_iter([(ORIGIN, origin.parse().unwrap())]);
        if let Some(site) = site {
            headers.insert("sec-fetch-site", site.parse().unwrap());
        }
        check_origin(&headers, &host_header(host).unwrap(), own_port).is_ok()
    };
    assert!(is_allowed("https://snakes.example:8443", "snakes.example", 7778, None));
    assert!(is_allowed("http://snakes.example:8080", "snakes.example", 7778, Some("same-origin")));
    assert!(is_allowed("https://snakes.example", "snakes.example:443", 7778, None));
    assert!(is_allowed("http://snakes.example", "snakes.example", 80, None));

    assert!(!is_allowed("http://snakes.example:8080", "snakes.example", 7778, Some("same-site")));
    assert!(!is_allowed("http://snakes.example:8080", "snakes.example", 80, None));
    assert!(!is_allowed("http://snakes.example:8080", "snakes.example:7778", 7778, None));
    for other in ["http://other.example:8080", "http://a@snakes.example", "null"] {
        assert!(!is_allowed(other, "snakes.example", 7778, None), "{other}");
    }
}
