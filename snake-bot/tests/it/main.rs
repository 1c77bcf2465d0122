mod arena;
mod battlesnake;
mod command_line;
mod champion;
mod games;
mod positions;
