mod battlesnake;
mod champion;
mod command_line;
mod games;
mod positions;
mod simulation;
