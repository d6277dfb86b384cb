//! `R_ext/Parse.h`.

use super::prelude::*;
use crate::syntax::Parser;

type ParseStatus = c_int;

const OK: ParseStatus = 1;
const INCOMPLETE: ParseStatus = 2;
const ERROR: ParseStatus = 3;

entry! {
    /// The first `count` expressions in the lines `text`, or all if that is negative. Sets `status`, and gives
    /// `R_NilValue` unless that is `PARSE_OK`. A fault that is not one of grammar, such as a bad escape, is an R error.
    /// May allocate.
    fn R_ParseVector(rt, text: SEXP, count: c_int, status: *mut ParseStatus, srcfile: SEXP) -> SEXP {
        crate::check::must_be_protected(&rt.heap, "R_ParseVector", &[text])?;
        if text.is_empty() {
            bail!("R_ParseVector needs at least one line of text");
        }
        let lines: String =
            rt.heap.coerce(text, Type::String)?.elts().iter().map(|line| line.text().into_owned() + "\n").collect();
        let mut parser = Parser::new(&rt.heap, &lines);
        if let Some(file) = srcfile.as_env() {
            parser.keep_sources(file, false);
        }
        let parsed = parser.expressions(count.try_into().unwrap_or(usize::MAX));
        if let Some(error) = parsed.as_ref().err().filter(|error| !error.is_of_grammar()) {
            return Err(error.describe(&lines, "<input>"));
        }
        status.store(parsed.as_ref().map_or_else(|error| if error.incomplete { INCOMPLETE } else { ERROR }, |_| OK));
        Ok(parsed.unwrap_or(Sexp::NIL))
    }
}
