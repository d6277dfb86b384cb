//! The embed layer.
