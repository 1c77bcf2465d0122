mod battlesnake;
mod library;
mod protocol;
mod serve;
mod web;
mod workbench;
mod terminal;
