//! The pages' files, which are compiled in.

use std::sync::LazyLock;

use axum::{
    extract::Path,
    http::header::{CACHE_CONTROL, CONTENT_TYPE},
    response::IntoResponse,
};
use include_dir::{Dir, include_dir};

use super::Problem;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

/// Part of every file's address, so that a browser asks for each once until the next upgrade.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let (mut hasher, mut folders) = (blake3::Hasher::new(), vec![&FILES]);
    while let Some(folder) = folders.pop() {
        folder.files().for_each(|file| _ = hasher.update(file.contents()));
        folders.extend(folder.dirs());
    }
    hasher.finalize().to_hex()[..12].into()
});

/// An HTML file, pointing at this version's assets.
pub fn page(name: &str) -> String {
    let page = FILES.get_file(name).and_then(|file| file.contents_utf8());
    page.expect("the page is compiled in").replace("/assets/", &format!("/assets/{}/", *VERSION))
}

pub async fn file(
    Path((version, path)): Path<(String, String)>,
) -> Result<impl IntoResponse, Problem> {
    let found = FILES.get_file(&path).zip(media_type(&path));
    let (file, kind) = found.ok_or_else(|| Problem::not_found("there is no such file"))?;
    let keep = if version == *VERSION { "max-age=31536000, immutable" } else { "no-store" };
    Ok(([(CONTENT_TYPE, kind), (CACHE_CONTROL, keep)], file.contents()))
}

fn media_type(path: &str) -> Option<&'static str> {
    Some(match path.rsplit_once('.')?.1 {
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        "txt" => "text/plain; charset=utf-8",
        "woff2" => "font/woff2",
        _ => return None,
    })
}
