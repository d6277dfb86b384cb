//! The numeric layer.
