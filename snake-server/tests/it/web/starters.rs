use std::io::{Cursor, read_to_string};

use snake_starters::STARTERS;
use zip::ZipArchive;

use super::WebServer;

#[test]
fn each_starter_downloads_as_a_zip_of_its_files_in_one_folder() {
    let web = WebServer::start("");
    for starter in STARTERS {
        let reply = web.get(&format!("/starters/{}.zip", starter.language));
        assert!(reply.head.contains("application/zip") && reply.head.contains("attachment"));
        let mut zip = ZipArchive::new(Cursor::new(reply.body)).unwrap();
        assert_eq!(zip.len(), starter.files.len());
        for file in starter.files {
            let packed = zip.by_name(&format!("my-bot/{}", file.path)).unwrap();
            assert_eq!(read_to_string(packed).unwrap(), file.text);
        }
    }
}

#[test]
fn an_unknown_starter_is_refused_with_those_that_exist() {
    let web = WebServer::start("");
    for file in ["cobol.zip", "java", "java.zip.zip"] {
        let reply = web.get(&format!("/starters/{file}"));
        assert_eq!(reply.status, 404);
        assert!(reply.text().contains("python.zip, java.zip"));
    }
}
