//! The check layer.
