//! Operators, mathematical functions, summaries, linear algebra and random numbers.

mod algebra;
mod arithmetic;
mod comparison;
mod cumulative;
pub mod distributions;
mod elementary;
mod extremes;
mod logic;
mod missing;
mod operands;
mod products;
pub mod random;
mod roots;
mod special;
mod summary;
mod systems;

pub use arithmetic::SHORT;
pub use operands::kernel_for;

pub const TABLES: &[&[crate::eval::Builtin]] = &[
    algebra::TABLE,
    arithmetic::TABLE,
    comparison::TABLE,
    cumulative::TABLE,
    elementary::TABLE,
    extremes::TABLE,
    logic::TABLE,
    missing::TABLE,
    products::TABLE,
    random::TABLE,
    roots::TABLE,
    special::TABLE,
    summary::TABLE,
    systems::TABLE,
];
