//! The package layer.

/// What serialized data refers to by name, as a runtime supplies it.
pub struct RuntimeHooks<'a>(pub &'a crate::eval::Runtime);

impl crate::serial::Hooks for RuntimeHooks<'_> {}
