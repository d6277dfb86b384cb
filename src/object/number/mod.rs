//! Numbers as text, and text as numbers.

mod complex;
mod digits;
mod format;
mod parse;

pub use complex::{ComplexFormat, complex_to_text};
pub use digits::FixedText;
pub use format::{NumberStyle, RealFormat, hexadecimal_text, integer_width, logical_text, real_to_text};
pub use parse::{parse_complex, parse_real, parse_real_prefix};
