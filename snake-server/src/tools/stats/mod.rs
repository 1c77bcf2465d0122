//! The statistics that compare two bots.

mod elo;
mod sprt;
#[cfg(test)]
mod tests;

pub use self::{
    elo::Pairs,
    sprt::{Conclusion, Sprt},
};
