mod battlesnake;
mod library;
mod protocol;
mod serve;
mod workbench;
mod terminal;
