//! Hash tables.

use crate::capi::prelude::*;
use crate::object::HashTable;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct R_hashtab_type {
    pub cell: SEXP,
}

impl R_hashtab_type {
    fn open(self) -> Result<HashTable> {
        HashTable::from_pointer(self.cell)
    }

    /// The entries, kept alive whatever the visitor does to the table.
    fn entries(self, rt: &Runtime) -> Result<Vec<(Sexp, Sexp)>> {
        Ok(self.open()?.entries().into_iter().map(|(key, value)| (rt.heap.hold(key), rt.heap.hold(value))).collect())
    }
}

entry! {
    /// `kind` is `HT_TYPE_IDENTICAL` or `HT_TYPE_ADDRESS`.
    fn R_mkhashtab(rt, kind: c_int, _size: c_int) -> R_hashtab_type {
        Ok(R_hashtab_type { cell: HashTable::new(&rt.heap, kind != 0).object() })
    }
    leaf fn R_asHashtable(x: SEXP) -> R_hashtab_type {
        Ok(R_hashtab_type { cell: HashTable::from_object(x)?.object() })
    }
    leaf fn R_HashtabSEXP(table: R_hashtab_type) -> SEXP { Ok(table.cell) }
    leaf fn R_isHashtable(x: SEXP) -> c_int { Ok(HashTable::from_object(x).is_ok().into()) }
    leaf fn R_numhash(table: R_hashtab_type) -> c_int { Ok(table.open()?.size() as c_int) }
    leaf fn R_typhash(table: R_hashtab_type) -> c_int { Ok(table.open()?.is_by_address().into()) }
    steady fn R_gethash(rt, table: R_hashtab_type, key: SEXP, otherwise: SEXP) -> SEXP {
        Ok(table.open()?.get(&rt.heap, key).unwrap_or(otherwise))
    }
    steady fn R_sethash(rt, table: R_hashtab_type, key: SEXP, value: SEXP) -> SEXP {
        table.open()?.set(&rt.heap, key, value);
        Ok(value)
    }
    steady fn R_remhash(rt, table: R_hashtab_type, key: SEXP) -> c_int {
        Ok(table.open()?.remove(&rt.heap, key).into())
    }
    steady fn R_clrhash(rt, table: R_hashtab_type) { table.open().map(|table| table.reset(&rt.heap, 0)) }
    /// Calls an R function with each key and value.
    steady fn R_maphash(rt, table: R_hashtab_type, visit: SEXP) -> SEXP {
        let visit = rt.heap.hold(visit);
        table
            .entries(rt)?
            .into_iter()
            .try_for_each(|(key, value)| rt.call(visit, [key, value], rt.heap.global_env).map(drop))?;
        Ok(Sexp::NIL)
    }
    /// Calls `visit(key, value, data)` for each entry, until that gives something other than a null pointer, and gives
    /// that. A runtime that follows a release before 4.6 takes `visit` to have no result.
    steady fn R_maphashC(
        rt,
        table: R_hashtab_type,
        visit: Option<unsafe extern "C-unwind" fn(SEXP, SEXP, *mut c_void) -> SEXP>,
        data: *mut c_void,
    ) -> SEXP {
        let visit = visit.ok_or_else(|| error!("R_maphashC needs a function"))?;
        let can_stop = rt.heap.follows(crate::release::Change::HashVisitsCanStop);
        for (key, value) in table.entries(rt)? {
            // SAFETY: the caller's function and its data.
            let result = rt.heap.foreign(move || unsafe { visit(key, value, data) })?;
            if can_stop && !result.is_null_pointer() {
                return Ok(result);
            }
        }
        // SAFETY: it is handed straight to C.
        Ok(unsafe { Sexp::null_pointer() })
    }
}
