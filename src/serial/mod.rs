//! The serial layer.
