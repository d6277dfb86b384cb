//! `R_ext/Utils.h`.

mod checks;
mod sorting;
pub(super) mod text;
