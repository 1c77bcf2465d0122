//! Serialises each version of a contest's view once, because every open page polls it each second.

use std::{any::Any, sync::Arc};

use axum::{
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use parking_lot::Mutex;
use serde::Serialize;

/// The newest view, with its JSON and its `ETag`.
#[derive(Default)]
pub struct CachedJson(Mutex<Option<(AnyView, Bytes, String)>>);

type AnyView = Arc<dyn Any + Send + Sync>;

impl CachedJson {
    pub fn respond(
        &self,
        view: Arc<impl Serialize + Any + Send + Sync>,
        sent: &HeaderMap,
    ) -> Response {
        let mut cached = self.0.lock();
        cached.take_if(|(old, ..)| !std::ptr::addr_eq(Arc::as_ptr(old), Arc::as_ptr(&view)));
        let (_, json, tag) = cached.get_or_insert_with(|| {
            let json = serde_json::to_vec(&*view).expect("views have only text keys");
            let tag = format!("\"{}\"", &blake3::hash(&json).to_hex()[..32]);
            (view, json.into(), tag)
        });
        let headers = [(header::ETAG, tag.as_str()), (header::CACHE_CONTROL, "no-cache")];
        if is_held(sent, tag) {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        (headers, [(header::CONTENT_TYPE, "application/json")], json.clone()).into_response()
    }
}

/// `If-None-Match` is `*` or a list, and is compared weakly (RFC 9110, 13.1.2). A proxy that
/// compresses the reply makes its tag weak.
fn is_held(sent: &HeaderMap, tag: &str) -> bool {
    let lists = sent.get_all(header::IF_NONE_MATCH).iter().map(|list| list.as_bytes());
    let mut held = lists.flat_map(|list| list.split(|&byte| byte == b',')).map(<[u8]>::trim_ascii);
    held.any(|held| held == b"*" || held.strip_prefix(b"W/").unwrap_or(held) == tag.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_is_matched_when_it_is_weak_or_in_a_list() {
        let (cache, view) = (CachedJson::default(), Arc::new(1));
        let first = cache.respond(view.clone(), &HeaderMap::new());
        let tag = first.headers()[header::ETAG].to_str().unwrap();
        let status = |lines: &[&str]| {
            let header =
                |line: &&str| (header::IF_NONE_MATCH, line.replace("TAG", tag).parse().unwrap());
            cache.respond(view.clone(), &lines.iter().map(header).collect()).status()
        };
        for held in [&["TAG"][..], &["W/TAG"], &[r#""a", W/TAG ,"b""#], &[r#""a""#, "TAG"], &["*"]]
        {
            assert_eq!(status(held), StatusCode::NOT_MODIFIED, "{held:?}");
        }
        for other in [r#""a", W/"b""#, "", "TAGx", r#""*""#] {
            assert_eq!(status(&[other]), StatusCode::OK, "{other}");
        }
    }
}
