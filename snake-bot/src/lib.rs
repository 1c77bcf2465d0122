//! The built-in bots of Snake Fest.
