//! The pages' HTML, scripts, styles and fonts, which are compiled into the binary.

use std::sync::LazyLock;

use axum::{
    extract::Path,
    http::{StatusCode, header},
    response::IntoResponse,
};
use include_dir::{Dir, include_dir};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

/// A hash of all the files. It is in each file's URL, so browsers cache them until an upgrade.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = blake3::Hasher::new();
    let mut folders = vec![&FILES];
    while let Some(folder) = folders.pop() {
        folder.files().for_each(|file| _ = hasher.update(file.contents()));
        folders.extend(folder.dirs());
    }
    hasher.finalize().to_hex()[..12].into()
});

/// Returns an HTML file whose asset links include [`VERSION`].
pub fn page(name: &str) -> String {
    let page = FILES.get_file(name).and_then(|file| file.contents_utf8());
    page.expect("the page is compiled in").replace("/assets/", &format!("/assets/{}/", *VERSION))
}

pub async fn file(
    Path((version, path)): Path<(String, String)>,
) -> Result<impl IntoResponse, (StatusCode, &'static str)> {
    let found = FILES.get_file(&path).zip(media_type(&path));
    let (file, kind) = found.ok_or((StatusCode::NOT_FOUND, "there is no such file"))?;
    let caching = if version == *VERSION { "max-age=31536000, immutable" } else { "no-store" };
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, caching)], file.contents()))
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
