//! Each promise of the sandbox, against a bot that tries to break it. When the tests run as root,
//! those that take an `as_user` run again as an ordinary user.

use std::{
    fs,
    net::TcpListener,
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::Path,
    process::{Command, Stdio},
};

use serde_json::Value;

use super::starter;
use crate::program::{Folder, PROGRAM, RunOutput, Running, eventually};

const NOBODY: u32 = 65534;

/// Says hello, then calls the test's `on_tick` for each snapshot and turns left.
const C_BOT: &str = r#"
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
static void on_tick(int tick);
static double seconds(clockid_t clock) { struct timespec t; clock_gettime(clock, &t); return t.tv_sec + t.tv_nsec / 1e9; }
static void start_threads(int count, void *(*run)(void *)) {
    pthread_t thread; pthread_attr_t small;
    pthread_attr_init(&small); pthread_attr_setstacksize(&small, 1 << 17);
    while (count--) pthread_create(&thread, &small, run, 0);
}
int main(void) {
    static char line[1 << 16];
    int game, tick;
    setvbuf(stdout, 0, _IOLBF, 0);
    puts("{\"type\":\"hello\",\"protocol\":1}");
    while (fgets(line, sizeof line, stdin)) {
        if (sscanf(line, "{\"type\":\"snapshot\",\"game\":%d,\"tick\":%d", &game, &tick) == 2) {
            on_tick(tick);
            printf("{\"type\":\"turn\",\"to\":\"left\",\"game\":%d,\"tick\":%d}\n", game, tick);
        } else if (!strstr(line, "\"start\"")) puts("{\"type\":\"ready\"}");
    }
}
"#;

/// The tests' own user, and an ordinary one too if that is root.
fn users() -> Vec<Option<u32>> {
    let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
    [None].into_iter().chain(is_root.then_some(Some(NOBODY))).collect()
}

/// Runs the server from a shell, which leaves it a file open as descriptor 9.
fn server(folder: &Folder, user: Option<u32>, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("exec \"$0\" {arguments} 9<&0")]).current_dir(folder.path());
    command.env("HOST_SECRET", "1").stdin(Stdio::null());
    let Some(user) = user else {
        command.arg(PROGRAM);
        return command;
    };
    // That user may not be able to reach the build folder.
    let copy = folder.join("server");
    if !copy.exists() {
        assert!(Command::new("cp").arg(PROGRAM).arg(&copy).status().unwrap().success());
    }
    let chown = Command::new("chown").args(["-R", &user.to_string()]).arg(folder.path()).status();
    assert!(chown.unwrap().success());
    command.arg(copy).uid(user).gid(user).env("PATH", "/usr/local/bin:/usr/bin:/bin");
    command
}

fn run(folder: &Folder, user: Option<u32>, arguments: &str) -> RunOutput {
    server(folder, user, arguments).output().unwrap().into()
}

fn with_c_bot(on_tick: &str) -> Folder {
    let folder = Folder::new();
    folder.write("bot.c", &format!("{C_BOT}{on_tick}"));
    folder
}

/// What escape.c managed, as a bot or, with `in_build`, run by a build.
fn escapes(user: Option<u32>, sandbox: &str, in_build: bool) -> String {
    let folder = Folder::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut victim = Command::new("sleep");
    victim.arg("120");
    if let Some(user) = user {
        victim.uid(user).gid(user);
    }
    let victim = Running::start(&mut victim);
    fs::create_dir(folder.join("bot")).unwrap();
    let (path, pid, port) =
        (folder.path(), victim.process.id(), listener.local_addr().unwrap().port());
    let defines =
        format!("#define NEIGHBOUR {path:?}\n#define VICTIM {pid}\n#define PORT {port}\n");
    folder.write("bot/bot.c", &(defines + include_str!("escape.c")));
    folder.write("bot/data.txt", "data");
    folder.write("secret.txt", "secret");
    let said = if in_build {
        let compiled =
            Command::new("cc").args(["-o", "escape", "bot/bot.c"]).current_dir(path).status();
        assert!(compiled.unwrap().success());
        let language = "name = 'X'\nextensions = ['c']\nrun = './x'\nbuild = '{here}/escape'";
        folder.write("c.toml", &format!("name = 'C'\n[[entrant]]\nname = 'bot'\n[submissions]\nfolder = 'in'\n[[submissions.language]]\n{language}"));
        fs::create_dir(folder.join("in")).unwrap();
        fs::rename(folder.join("bot"), folder.join("in/bot")).unwrap();
        run(&folder, user, "ladder c.toml --port 0 --games 1");
        let store = snake_server::store::ReadOnlyStore::open(&folder.join("snakefest.db")).unwrap();
        store.reader().submissions("C").texts(1).unwrap().0
    } else {
        run(&folder, user, &format!("match --bot src:bot --jobs 1 --sandbox {sandbox}")).err
    };
    if sandbox == "auto" {
        assert_eq!(folder.read("secret.txt"), "secret");
        assert_ne!(fs::metadata(folder.join("secret.txt")).unwrap().mode() & 0o777, 0);
    }
    let worked = said.split_once("worked: ").unwrap_or_else(|| panic!("{said}")).1;
    worked.split('.').next().unwrap().into()
}

#[test]
#[ignore = "needs a C compiler and Landlock"]
fn a_bot_can_read_its_own_files_and_do_nothing_else() {
    for user in users() {
        assert_eq!(escapes(user, "auto", false), "own-data");
    }
    let unconfined = escapes(None, "none", false);
    for attempt in ["read", "create", "socket", "signal", "environment", "inherited-file", "fork"] {
        assert!(unconfined.split(' ').any(|worked| worked == attempt), "{attempt}: {unconfined}");
    }
}

#[test]
#[ignore = "needs a C compiler and Landlock"]
fn a_build_can_also_write_its_own_folder_and_start_processes() {
    for user in users() {
        // Changing a mode or a time reports success in a build. `escapes` checks that it did nothing.
        let allowed = "own-data write-own create-own chmod times fork";
        assert_eq!(escapes(user, "auto", true), allowed);
    }
}

#[test]
#[ignore = "needs a C compiler and Landlock"]
fn a_compiler_cannot_include_a_secret_or_fill_the_disk() {
    let folder = Folder::new();
    folder.write("secret.txt", "the answer is north");
    folder.write("peek.c", &format!("#include {:?}\n", folder.join("secret.txt")));
    let peek = run(&folder, None, "match --bot src:peek.c");
    peek.assert_error(1, "Permission denied");
    assert!(!peek.err.contains("north"));
    folder.write("typo.c", "int main(void) { return sizeof \"out of memory\" }");
    run(&folder, None, "match --bot src:typo.c").assert_error(1, "it does not compile");
    folder.write("big.c", "char big[200 << 20] = {1};\nint main(void) { return big[7]; }");
    run(&folder, None, "match --bot src:big.c")
        .assert_error(1, "its build went over its limit of 128 MiB");
}

#[test]
#[ignore = "needs a C compiler, Python and Landlock"]
fn a_bot_that_passes_a_limit_is_told_which() {
    // Memory that has been made read-only no longer counts against RLIMIT_DATA.
    let hoard = "static void on_tick(int tick) { for (int i = 0; i < 10; i++) {
        char *m = mmap(0, 64 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        memset(m, 1, 64 << 20); mprotect(m, 64 << 20, PROT_READ); } sleep(60); }";
    let threads = "static void *idle(void *_) { sleep(60); return 0; }
        static void on_tick(int tick) { start_threads(100, idle); sleep(60); }";
    let flags = "--games 1 --tick-ms 60000";
    for user in users() {
        for (code, limit) in
            [(hoard, "memory limit of 512 MB at tick 0"), (threads, "limit of 64 threads")]
        {
            run(&with_c_bot(code), user, &format!("match --bot src:bot.c {flags}"))
                .assert_output(0, &[limit]);
        }
    }
    let folder = Folder::new();
    folder.write(
        "bot.py",
        &format!(
            "hoard = bytearray(1 << 30)\n{}",
            starter().replace("from __future__ import annotations", "")
        ),
    );
    run(&folder, None, "match --bot src:bot.py")
        .assert_error(1, "went over its memory limit of 512 MB");
}

#[test]
#[ignore = "needs a C compiler and Landlock"]
fn threads_that_think_out_of_turn_get_no_more_time_and_make_no_rival_late() {
    let folder = with_c_bot(
        r#"static void *spin(void *_) { for (volatile int i = 0;; i++); }
        static void on_tick(int tick) {
            if (tick == 0) start_threads(8, spin);
            fprintf(stderr, "used %.0f ms\n", 1000 * seconds(CLOCK_PROCESS_CPUTIME_ID));
        }"#,
    );
    let think = "static void on_tick(int tick) { double until = seconds(CLOCK_THREAD_CPUTIME_ID) + 0.15; while (seconds(CLOCK_THREAD_CPUTIME_ID) < until); }";
    folder.write("rival.c", &format!("{C_BOT}{think}"));
    let line = "match --bot src:bot.c --bot src:rival.c --games 1 --max-ticks 10 --tick-ms 250 --preset battlesnake --logs . --json";
    let report: Value = serde_json::from_str(&run(&folder, None, line).out).unwrap();
    let rival = report["standings"].as_array().unwrap().iter().find(|it| it["name"] == "rival");
    assert_eq!(rival.unwrap()["late"], 0, "{report}");
    let log = folder.read("bot.log");
    let used = log
        .lines()
        .filter_map(|line| line.split_once("used ")?.1.strip_suffix(" ms")?.parse::<u32>().ok());
    // Ten ticks, the first's extra two, the last snapshot and the second between games.
    assert!(used.max().unwrap() <= 13 * 250 + 1500, "{log}");
    assert!(log.contains("the sandbox paused it: its threads together get 250 ms"), "{log}");
}

#[test]
#[ignore = "needs a C compiler and Landlock"]
fn a_bot_and_its_folder_do_not_outlive_a_server_that_is_killed() {
    for user in users() {
        let folder = with_c_bot(
            r#"static void on_tick(int tick) { char at[999]; fprintf(stderr, "I am /proc/%d %s\n", getpid(), getcwd(at, 999)); sleep(120); }"#,
        );
        let running = Running::start(&mut server(
            &folder,
            user,
            "match --bot src:bot.c --tick-ms 0 --jobs 1 --logs .",
        ));
        let places = eventually(|| {
            Some(fs::read_to_string(folder.join("bot.log")).ok()?.split_once("I am ")?.1.to_owned())
        });
        let (process, home) = places.trim().split_once(' ').unwrap();
        // A process that has ended has no program, even before it is reaped.
        let exists = || (Path::new(process).join("exe").exists(), Path::new(home).exists());
        assert_eq!(exists(), (true, true));
        running.kill();
        eventually(|| (exists() == (false, false)).then_some(()));
    }
}

#[test]
#[ignore = "needs Python and Landlock"]
fn a_wrapper_is_used_as_written_and_a_missing_one_runs_nothing() {
    let folder = Folder::new();
    folder.write("bot.py", &starter());
    folder.write("wrap.sh", "echo \"wrapped $1\" >&2; shift; exec \"$@\"");
    let wrapper = format!("--sandbox \"cmd:sh {} {{dir}}\"", folder.join("wrap.sh").display());
    folder.text(&format!("match --bot src:bot.py --games 1 --max-ticks 2 --logs . {wrapper}"));
    assert!(folder.read("bot.log").contains("wrapped /"));
    folder
        .run("match --bot src:bot.py --sandbox cmd:no-such-jail")
        .assert_error(1, "there is no sandbox here");
    folder.run("sandbox --sandbox cmd:false").assert_output(1, &["a trial run ended with"]);
    folder.run("sandbox").assert_output(0, &["Landlock", "Python      found 3."]);
    folder.run("sandbox --sandbox none").assert_output(1, &["Bots run with your rights"]);
}
