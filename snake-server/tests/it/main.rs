mod battlesnake;
#[cfg(target_os = "linux")]
mod course;
mod drawings;
mod fest;
#[cfg(unix)]
mod host_trouble;
mod kill_times;
mod ladder;
mod library;
mod program;
mod protocol;
mod release;
mod serve;
#[cfg(unix)]
mod signals;
mod storage;
mod terminal;
mod tools;
mod web;
