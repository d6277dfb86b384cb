//! `R_ext/Utils.h`.

mod sorting;
pub(super) mod text;
mod checks;
