//! The dylib layer.
