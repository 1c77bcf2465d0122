mod arena;
mod battlesnake;
mod games;
mod positions;
