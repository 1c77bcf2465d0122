mod arena;
mod games;
mod positions;
