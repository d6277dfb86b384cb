//! The order of version numbers.

use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[pure_primitive(".version_keys", "x", version_keys)];

/// For each version of a list, a text that sorts as it does. Zeros at the end do not count, and an invalid one is `NA`.
fn version_keys(h: &Heap, args: &Args) -> Result<Sexp> {
    let versions = args.typed("x", Type::List)?;
    let key = |version: Sexp| {
        let parts = h.coerce(version, Type::Integer)?.ints();
        let count = parts.iter().rposition(|&part| part != 0).unwrap_or(0) + 1;
        let padded: Vec<String> = parts.iter().take(count).map(|part| format!("{part:010}")).collect();
        Ok(if parts.is_empty() { h.na_string } else { h.chars(&padded.join(".")) })
    };
    let keys = versions.elts().into_iter().map(key).collect::<Result<Vec<_>>>()?;
    Ok(h.store_attr(h.strings_of(keys), Known::Names, versions.names()))
}
