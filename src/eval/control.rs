//! The rules of control flow, which the tree walker and compiled code share.

use super::Runtime;
use crate::guard::Result;
use crate::heap::{Heap, NA_INTEGER, Sexp, Type};
use crate::object::Tagged;
use crate::release::Change;
use crate::syntax::deparse_line;

/// The truth of the condition of `if` or `while`.
#[inline]
pub fn truth(h: &Heap, value: Sexp) -> Result<bool> {
    if value.is_bare_scalar(Type::Logical) && value.int(0) != NA_INTEGER {
        return Ok(value.int(0) != 0);
    }
    match (value.len(), h.as_logical(value)) {
        (0, _) => bail!("argument is of length zero"),
        (2.., _) => bail!("the condition has length > 1"),
        (_, NA_INTEGER) if value.ty() == Type::Logical => bail!("missing value where TRUE/FALSE needed"),
        (_, NA_INTEGER) => bail!("argument is not interpretable as logical"),
        (_, truth) => Ok(truth != 0),
    }
}

/// What `for` loops over, as a vector or `NULL`.
pub fn loop_sequence(h: &Heap, value: Sexp) -> Result<Sexp> {
    match value {
        factor if factor.is_factor() => h.factor_labels(factor),
        cells if cells.ty().is_cons() => Ok(h.list(cells.cars())),
        vector if vector.ty().is_vector() || vector.is_nil() => Ok(vector),
        _ => bail!("invalid for() loop sequence"),
    }
}

/// `&&` or `||`.
#[derive(Clone, Copy, PartialEq)]
pub enum Connective {
    And,
    Or,
}

impl Connective {
    /// The value of the first operand that makes the second needless.
    #[inline(always)]
    pub fn decisive(self) -> i32 {
        self as i32
    }

    #[inline(always)]
    pub fn combine(self, first: i32, second: i32) -> i32 {
        if second == self.decisive() || first != NA_INTEGER { second } else { NA_INTEGER }
    }

    /// An operand as 0, 1 or `NA`. `name` is what messages call it.
    #[inline]
    pub fn operand(self, rt: &Runtime, value: Sexp, name: char, call: Sexp) -> Result<i32> {
        if value.is_bare_scalar(Type::Logical) {
            return Ok(if value.int(0) == NA_INTEGER { NA_INTEGER } else { (value.int(0) != 0).into() });
        }
        let truth = rt.heap.as_logical(value);
        if !value.ty().is_atomic() || (value.ty() == Type::String && truth == NA_INTEGER) {
            bail!("invalid '{name}' type in 'x {} y'", if self == Self::And { "&&" } else { "||" });
        } else if value.len() > 1 && rt.heap.follows(Change::LongConditionIsError) {
            bail!("'length = {}' in coercion to 'logical(1)'", value.len());
        } else if value.len() > 1 {
            rt.warning(&format!("'length(x) = {} > 1' in coercion to 'logical(1)'", value.len()), call)?;
        }
        Ok(if truth == NA_INTEGER { truth } else { (truth != 0).into() })
    }
}

/// The position of the arm of `switch` that `selector` chooses, if any.
pub fn chosen_arm(rt: &Runtime, selector: Sexp, arms: &[Tagged], call: Sexp) -> Result<Option<usize>> {
    if !selector.ty().is_vector() || selector.len() != 1 {
        bail!("EXPR must be a length 1 vector");
    } else if selector.is_factor() {
        let advice = "Consider using 'switch(as.character(*), ...)' instead.";
        rt.warning(&format!("EXPR is a \"factor\", treated as integer.\n {advice}"), call)?;
    }
    if selector.ty() != Type::String {
        let position = (rt.heap.as_int(selector) as usize).wrapping_sub(1);
        return match arms.get(position) {
            Some(arm) if arm.value == Sexp::MISSING => bail!("empty alternative in numeric switch"),
            arm => Ok(arm.map(|_| position)),
        };
    }
    let (name, has_code) = (selector.elt(0), |arm: &Tagged| arm.value != Sexp::MISSING);
    // Equal ASCII strings are one object, but for `NA`, which chooses the arm of that name.
    let bytes = (!name.is_ascii() || name.is_na_string()).then(|| name.utf8_bytes());
    let is_named = |tag: Sexp| match &bytes {
        Some(bytes) => tag.name_bytes() == &**bytes,
        None => tag.printname() == name,
    };
    Ok(match arms.iter().position(|arm| !arm.tag.is_nil() && is_named(arm.tag)) {
        Some(start) => arms[start..].iter().position(has_code).map(|offset| start + offset),
        None => {
            let mut defaults = (0..arms.len()).filter(|&arm| arms[arm].tag.is_nil() && has_code(&arms[arm]));
            match (defaults.next(), defaults.next()) {
                (Some(first), Some(second)) => {
                    let [first, second] = [first, second].map(|arm| deparse_line(&rt.heap, arms[arm].value));
                    bail!("duplicate 'switch' defaults: '{first}' and '{second}'")
                }
                (only, _) => only,
            }
        }
    })
}
