mod arena;
mod battlesnake;
mod command_line;
mod games;
mod positions;
