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
