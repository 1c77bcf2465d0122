mod battlesnake;
mod fest;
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
