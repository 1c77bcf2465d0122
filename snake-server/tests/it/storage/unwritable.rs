//! Folders and disks that cannot be written.

use std::{
    fs::{self, Permissions},
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    process::Command,
};

use super::{LADDER, Server, ladder_after};
use crate::program::{Folder, PROGRAM, RunOutput, eventually};

const NOBODY: u32 = 65534;

fn set_mode(folder: &Folder, mode: u32) {
    fs::set_permissions(folder.path(), Permissions::from_mode(mode)).unwrap();
}

#[test]
fn export_and_backup_read_a_folder_that_they_cannot_write_even_after_a_crash() {
    let (folder, writable) = (ladder_after(3), Folder::new());
    set_mode(&writable, 0o777);
    // Root can write anywhere, so it runs a copy of the program that another user can reach.
    let is_root = folder.path().metadata().unwrap().uid() == 0;
    assert!(Command::new("cp").arg(PROGRAM).arg(writable.path()).status().unwrap().success());
    let run = |arguments: &[&str]| {
        let mut command = Command::new(writable.join("snake-server"));
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.args(arguments).current_dir(folder.path()).env("TMPDIR", writable.path());
        RunOutput::from(command.output().unwrap())
    };
    for copy in ["stopped.db", "crashed.db"] {
        let mut reported = 3;
        if copy == "crashed.db" {
            let server = Server::start(&folder, LADDER);
            reported = eventually(|| server.get("ladder")["games"].as_u64().filter(|&it| it > 3));
            server.running.kill();
            fs::remove_file(folder.join("snakefest.db-shm")).unwrap();
        }
        set_mode(&folder, 0o555);
        let export = run(&["export", "games"]);
        let backup = run(&["backup", writable.join(copy).to_str().unwrap()]);
        set_mode(&folder, 0o755);
        export.assert_output(0, &[&format!("\n{reported},")]);
        backup.assert_output(0, &[]);
        assert_eq!(writable.text(&format!("export games --db {copy}")), export.out);
    }
}

#[test]
fn a_match_whose_replay_cannot_be_written_prints_its_results_and_leaves_no_file() {
    let folder = Folder::new();
    let script =
        "trap '' XFSZ; ulimit -f 0; exec \"$0\" match --bot greedy --bot random --replays games";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, PROGRAM]).current_dir(folder.path());
    let output = RunOutput::from(shell.output().unwrap());
    output.assert_output(1, &["Stopped after 1 game", "greedy"]);
    assert!(output.err.contains("cannot write") && !output.out.contains(".replay"));
    assert_eq!(folder.join("games").read_dir().unwrap().count(), 0);
}
