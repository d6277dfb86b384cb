//! The package layer.
