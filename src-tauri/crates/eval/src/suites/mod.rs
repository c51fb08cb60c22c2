//! Each suite runs Conclave first, and then gives its baseline as many tokens as Conclave wrote.

pub mod accuracy;
pub mod checker;
pub mod conformity;
pub mod design;
pub mod encounter;
pub mod judge;
pub mod review;
pub mod screen;
#[cfg(test)]
mod tests;
pub mod voices;
