//! The URL of a Battlesnake, with its credentials kept out of messages.

use std::{fmt, str::FromStr};

use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::percent_decode_str;
use snake_client::shared::names;
use ureq::http::Uri;

/// Where a Battlesnake is served. It prints without its user, password and query, any of which
/// may be a secret.
#[derive(Clone, PartialEq, Eq)]
pub struct Url {
    /// The scheme, host and port.
    origin: String,
    path: String,
    /// Empty, or starting with `?`.
    query: String,
    authorization: Option<String>,
}

/// Text that is not a Battlesnake's URL. The message does not repeat it, in case it holds a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not a Battlesnake's URL, such as http://127.0.0.1:8000: {0}")]
pub struct UrlError(&'static str);

impl Url {
    /// Whether `text` is meant as a URL, well formed or not.
    pub fn is_meant(text: &str) -> bool {
        text.split_once("://").is_some_and(|(scheme, _)| {
            ["http", "https"].iter().any(|known| scheme.trim().eq_ignore_ascii_case(known))
        })
    }

    /// A name for its snake: the last part of the path, or else the host and port.
    pub fn name(&self) -> String {
        let host = self.origin.split_once("://").map_or("", |(_, host)| host);
        let last = self.path.rsplit('/').find(|part| !part.is_empty());
        last.unwrap_or(host).chars().take(names::MAX_NAME).collect()
    }

    /// The address of `GET /`.
    pub(super) fn root(&self) -> String {
        format!("{}{}{}", self.origin, self.path, self.query)
    }

    /// The address of `start`, `move` or `end`.
    pub(super) fn of(&self, action: &str) -> String {
        format!("{}{}/{action}{}", self.origin, self.path.trim_end_matches('/'), self.query)
    }

    /// The address that `location` names in a reply to `from`, unless it is in another origin.
    pub(super) fn redirected(&self, from: &str, location: &str) -> Option<String> {
        let location = location.split('#').next()?;
        let from = from.strip_prefix(&self.origin)?.split('?').next()?;
        let has_scheme = location.split(['/', '?']).next()?.contains(':');
        let target = if has_scheme || location.starts_with("//") {
            let own: Uri = self.origin.parse().ok()?;
            let scheme = if has_scheme { String::new() } else { format!("{}:", own.scheme()?) };
            let target: Uri = format!("{scheme}{location}").parse().ok()?;
            let query = target.query().map(|query| format!("?{query}")).unwrap_or_default();
            (origin_of(&target)? == origin_of(&own)?)
                .then(|| format!("{}{query}", target.path()))?
        } else if location.starts_with('/') {
            location.into()
        } else if location.is_empty() || location.starts_with('?') {
            format!("{from}{location}")
        } else {
            format!("{}/{location}", from.rsplit_once('/')?.0)
        };
        let (path, query) = target.split_at(target.find('?').unwrap_or(target.len()));
        Some(format!("{}{}{query}", self.origin, without_dot_segments(path)))
    }

    /// The value for the header of that name.
    pub(super) fn authorization(&self) -> Option<&str> {
        self.authorization.as_deref()
    }
}

impl FromStr for Url {
    type Err = UrlError;

    fn from_str(text: &str) -> Result<Self, UrlError> {
        if !Self::is_meant(text) {
            return Err(UrlError("it must start with http:// or https://"));
        }
        let uri = text.trim().parse::<Uri>();
        let uri =
            uri.map_err(|_| UrlError("it has no host, or a character that needs escaping"))?;
        let authority = uri.authority().map_or("", |authority| authority.as_str());
        let (credentials, host) = match authority.rsplit_once('@') {
            Some((credentials, host)) => (Some(credentials), host),
            None => (None, authority),
        };
        let name = uri.host().filter(|name| !name.is_empty()).ok_or(UrlError("it has no host"))?;
        if host != name && uri.port_u16().is_none() {
            return Err(UrlError("its port must be a number up to 65535"));
        }
        Ok(Self {
            origin: format!("{}://{host}", uri.scheme_str().unwrap_or_default()),
            path: uri.path().into(),
            query: uri.query().map(|query| format!("?{query}")).unwrap_or_default(),
            authorization: credentials.map(basic_authorization),
        })
    }
}

fn origin_of(uri: &Uri) -> Option<(String, String, u16)> {
    let scheme = uri.scheme_str()?.to_ascii_lowercase();
    let port = uri.port_u16().unwrap_or(if scheme == "https" { 443 } else { 80 });
    Some((scheme, uri.host()?.to_ascii_lowercase(), port))
}

fn without_dot_segments(path: &str) -> String {
    let mut segments = Vec::new();
    for segment in path.split('/').skip(1) {
        match segment {
            "." => {}
            ".." => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    format!("/{}", segments.join("/"))
}

fn basic_authorization(credentials: &str) -> String {
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let pair: Vec<u8> = percent_decode_str(&format!("{user}:{password}")).collect();
    format!("Basic {}", BASE64_STANDARD.encode(pair))
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.origin, self.path.trim_end_matches('/'))
    }
}

impl fmt::Debug for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        text.parse().unwrap()
    }

    #[test]
    fn an_action_keeps_the_path_and_the_query() {
        assert_eq!(url("http://localhost:8000").of("move"), "http://localhost:8000/move");
        assert_eq!(url("HTTPS://a.example/b/?c=d#e").of("end"), "https://a.example/b/end?c=d");
        assert_eq!(url("http://[::1]:80/b/?c=d").root(), "http://[::1]:80/b/?c=d");
    }

    #[test]
    fn a_redirect_is_resolved_only_within_the_origin() {
        let url = url("http://a.example/b/viper?key=1");
        let redirected = |location| url.redirected(&url.of("move"), location);
        for (location, path) in [
            ("HTTP://A.example:80/b/viper/move/?key=1#top", "/b/viper/move/?key=1"),
            ("//a.example", "/"),
            ("/c?to=http://d", "/c?to=http://d"),
            ("move/", "/b/viper/move/"),
            ("../v2/./move", "/b/v2/move"),
            ("?key=2", "/b/viper/move?key=2"),
        ] {
            assert_eq!(redirected(location), Some(format!("http://a.example{path}")));
        }
        let others = ["https://a.example/", "http://a.example:81/", "//b.example/", "mailto:a"];
        for location in others.into_iter().chain(["http://a.example@b.example/"]) {
            assert_eq!(redirected(location), None, "{location}");
        }
    }

    #[test]
    fn secrets_are_sent_but_never_shown() {
        let url = url("https://ada:p%40ss@a.example/viper?key=secret");
        assert_eq!(format!("{url} {url:?}"), "https://a.example/viper https://a.example/viper");
        assert_eq!(url.authorization(), Some("Basic YWRhOnBAc3M="));
        assert_eq!(url.name(), "viper");
    }

    #[test]
    fn a_url_without_a_path_is_named_for_its_host() {
        assert_eq!(url("http://ada:pass@127.0.0.1:8000/?key=secret").name(), "127.0.0.1:8000");
        assert_eq!(url("http://a-very-long-name.of-a-host.example").name().len(), names::MAX_NAME);
    }

    #[test]
    fn a_malformed_url_is_refused() {
        let texts = ["http://", "http://:80", "http://a b", "http://a:99999", "ftp://a", "a:80"];
        for text in texts.into_iter().chain(["http://ada:pass/word@a.example"]) {
            assert!(text.parse::<Url>().is_err(), "{text}");
        }
    }
}
