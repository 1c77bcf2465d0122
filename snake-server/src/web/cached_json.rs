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
        if sent.get(header::IF_NONE_MATCH).is_some_and(|held| held == tag.as_str()) {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        (headers, [(header::CONTENT_TYPE, "application/json")], json.clone()).into_response()
    }
}
