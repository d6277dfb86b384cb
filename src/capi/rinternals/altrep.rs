//! The fields of ALTREP objects.

use crate::capi::prelude::*;
use crate::heap::altrep::{class, data1, data2};

fn altrep(x: Sexp) -> Result<Sexp> {
    if x.flag(Flag::ALTREP) { Ok(x) } else { Err(crate::check::wrong_type(error!("not an ALTREP object"))) }
}

fn class_description(x: Sexp) -> Sexp {
    if x.flag(Flag::ALTREP) { class(x).attributes() } else { Sexp::NIL }
}

entry! {
    leaf fn ALTREP_CLASS(x: SEXP) -> SEXP { altrep(x).map(class) }
    leaf fn R_altrep_data1(x: SEXP) -> SEXP { altrep(x).map(data1) }
    leaf fn R_altrep_data2(x: SEXP) -> SEXP { altrep(x).map(data2) }
    leaf fn R_set_altrep_data1(x: SEXP, value: SEXP) { super::cells::write(altrep(x)?, 0, value).map(drop) }
    leaf fn R_set_altrep_data2(x: SEXP, value: SEXP) { super::cells::write(altrep(x)?, 1, value).map(drop) }
    /// The name of an ALTREP object's class as a symbol; `R_NilValue` for any other object.
    leaf fn R_altrep_class_name(x: SEXP) -> SEXP { Ok(class_description(x).car()) }
    leaf fn R_altrep_class_package(x: SEXP) -> SEXP { Ok(class_description(x).cadr()) }
}
