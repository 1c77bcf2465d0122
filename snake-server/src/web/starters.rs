//! Each starter bot as a zip to download.

use std::{
    io::{Cursor, Write},
    sync::LazyLock,
};

use axum::{
    extract::Path,
    http::{StatusCode, header},
    response::IntoResponse,
};
use snake_starters::{STARTERS, Starter};
use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

use super::{HttpError, HttpResult};

/// The zips, in the order of [`STARTERS`]. They are made once, so a request costs no compression.
static ZIPS: LazyLock<[ZipResult<Vec<u8>>; STARTERS.len()]> = LazyLock::new(|| STARTERS.map(zip));

pub async fn download(Path(file): Path<String>) -> HttpResult<impl IntoResponse> {
    let names = STARTERS.map(|starter| format!("{}.zip", starter.language));
    let index = names.iter().position(|name| *name == file).ok_or_else(|| {
        HttpError::not_found(format!("there is no such starter: use {}", names.join(", ")))
    })?;
    let bytes = ZIPS[index]
        .as_deref()
        .map_err(|error| HttpError::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    let headers = [
        (header::CONTENT_TYPE, "application/zip".to_string()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"my-bot-{file}\"")),
    ];
    Ok((headers, bytes))
}

/// The files are in one folder, so that unpacking does not scatter them.
fn zip(starter: Starter) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in starter.files {
        zip.start_file(format!("my-bot/{}", file.path), SimpleFileOptions::default())?;
        zip.write_all(file.text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
