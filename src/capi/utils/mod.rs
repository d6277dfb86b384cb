//! `R_ext/Utils.h`.

pub(super) mod text;
