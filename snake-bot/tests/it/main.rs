mod battlesnake;
mod champion;
mod command_line;
mod drawings;
mod games;
mod positions;
mod simulation;
