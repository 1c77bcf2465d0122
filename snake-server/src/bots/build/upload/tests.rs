use super::*;

fn zip_of(add: impl FnOnce(&mut ZipWriter<Cursor<Vec<u8>>>)) -> Result<Vec<String>, String> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    add(&mut zip);
    let bytes = zip.finish().unwrap().into_inner().into();
    Ok(Upload { file_name: "bot.zip".into(), bytes }.unpack()?.into_keys().collect())
}

fn with_names(names: &[impl AsRef<str>]) -> Result<Vec<String>, String> {
    zip_of(|zip| {
        for name in names {
            zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
            zip.write_all(b"x").unwrap();
        }
    })
}

#[test]
fn zips_from_windows_and_macos_lose_their_wrapping_folder_and_clutter() {
    let windows = [r"My Bot\v2\bot.py", r"My Bot\v2\data\w.txt", r"My Bot\Thumbs.db"];
    let macos = ["b/bot.py", "b/data/w.txt", "b/.DS_Store", "__MACOSX/b/._bot.py"];
    assert_eq!(with_names(&windows).unwrap(), ["bot.py", "data/w.txt"]);
    assert_eq!(with_names(&macos).unwrap(), ["bot.py", "data/w.txt"]);
}

#[test]
fn a_path_that_leaves_the_folder_is_refused() {
    for path in ["../x.py", "a/../../x.py", r"..\x.py", "/etc/x.py", r"C:\x.py", r"\\host\x.py"] {
        assert!(with_names(&["bot.py", path]).unwrap_err().contains("leads outside"), "{path}");
    }
    let alone = Upload { file_name: "../../bot.py".into(), bytes: b"x"[..].into() };
    assert!(alone.unpack().unwrap().into_keys().eq(["bot.py"]));
}

#[test]
fn a_link_is_refused() {
    let linked =
        zip_of(|zip| zip.add_symlink("a.py", "/etc/x", SimpleFileOptions::default()).unwrap());
    assert!(linked.unwrap_err().contains("is a link"));
}

#[test]
fn each_limit_is_named() {
    let bomb = zip_of(|zip| {
        zip.start_file("a.py", SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(&vec![0; MAX_UNPACKED_BYTES + 1]).unwrap();
    });
    assert_eq!(bomb.unwrap_err(), "it unpacks to over the limit of 32 MiB");
    let names: Vec<_> = (0..=MAX_FILES).map(|number| format!("{number}.py")).collect();
    assert_eq!(with_names(&names).unwrap_err(), "it has over the limit of 500 files");
    assert!(with_names(&["a", "a/b.py"]).unwrap_err().contains("both a file and a folder"));
    let broken = Upload { file_name: "bot.zip".into(), bytes: b"PK\x03\x04 and so on"[..].into() };
    assert!(broken.check().unwrap_err().contains("not a zip"));
}

#[test]
fn a_folder_that_holds_only_a_zip_stands_for_that_zip() {
    let (folder, files) = (tempfile::tempdir().unwrap(), Files::from([("a.py".into(), vec![1])]));
    fs::write(folder.path().join("bot.zip"), pack(&files).unwrap()).unwrap();
    assert_eq!(Upload::read(folder.path()).unwrap().unpack().unwrap(), files);
}
