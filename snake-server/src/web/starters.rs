//! Each starter bot as a zip to download.

use std::sync::LazyLock;

use axum::{extract::Path, http::header, response::IntoResponse};
use bytes::Bytes;
use snake_starters::STARTERS;

use super::{HttpError, HttpResult};
use crate::bots::Upload;

/// The zips, in the order of [`STARTERS`]. They are made once, so a request costs no compression.
static ZIPS: LazyLock<[Upload; STARTERS.len()]> = LazyLock::new(|| {
    STARTERS.map(|it| Upload::zip_of("my-bot", it.files.iter().map(|file| (file.path, file.text))))
});

pub async fn download(Path(file): Path<String>) -> HttpResult<impl IntoResponse> {
    let names = STARTERS.map(|starter| format!("{}.zip", starter.language));
    let index = names.iter().position(|name| *name == file).ok_or_else(|| {
        HttpError::not_found(format!("there is no such starter: use {}", names.join(", ")))
    })?;
    Ok(zip_response(&ZIPS[index], &format!("my-bot-{file}")))
}

pub fn zip_response(zip: &Upload, file_name: &str) -> impl IntoResponse + use<> {
    let headers = [
        (header::CONTENT_TYPE, "application/zip".to_string()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{file_name}\"")),
    ];
    (headers, Bytes::from_owner(zip.bytes.clone()))
}
