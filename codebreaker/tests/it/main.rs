//! The real binary, over loopback sockets and pipes.

mod client;
mod command_line;
mod games;
mod harness;
mod sessions;
