//! The fields of ALTREP objects.

use crate::capi::prelude::*;

fn altrep(x: Sexp) -> Result<Sexp> {
    if x.flag(Flag::ALTREP) { Ok(x) } else { Err(crate::check::wrong_type(error!("not an ALTREP object"))) }
}

fn class_description(x: Sexp) -> Sexp {
    if x.flag(Flag::ALTREP) { x.tag().attributes() } else { Sexp::NIL }
}

entry! {
    leaf fn ALTREP_CLASS(x: SEXP) -> SEXP { altrep(x).map(Sexp::tag) }
    leaf fn R_altrep_data1(x: SEXP) -> SEXP { altrep(x).map(Sexp::car) }
    leaf fn R_altrep_data2(x: SEXP) -> SEXP { altrep(x).map(Sexp::cdr) }
    leaf fn R_set_altrep_data1(x: SEXP, value: SEXP) { super::cells::write(altrep(x)?, 0, value).map(drop) }
    leaf fn R_set_altrep_data2(x: SEXP, value: SEXP) { super::cells::write(altrep(x)?, 1, value).map(drop) }
    /// The name of an ALTREP object's class as a symbol; `R_NilValue` for any other object.
    leaf fn R_altrep_class_name(x: SEXP) -> SEXP { Ok(class_description(x).car()) }
    leaf fn R_altrep_class_package(x: SEXP) -> SEXP { Ok(class_description(x).cadr()) }
}
