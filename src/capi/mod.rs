//! The capi layer.
