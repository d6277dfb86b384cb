//! Attributes.

use crate::capi::prelude::*;
use crate::check;
use crate::heap::Heap;

fn name_of(h: &Heap, name: Sexp) -> Result<Sexp> {
    match name.ty() {
        Type::Symbol => Ok(name),
        Type::String if !name.is_empty() => Ok(h.symbol_from_chars(name.elt(0))),
        ty => Err(check::wrong_type(error!("an attribute's name must be a symbol, not a '{ty}'"))),
    }
}

fn set(h: &Heap, x: Sexp, name: Sexp, value: Sexp) -> Result<Sexp> {
    h.set_attr(x, name, value).map(|()| x)
}

fn axis_names(dimnames: Sexp, axis: usize) -> Sexp {
    if dimnames.ty() == Type::List { dimnames.elts().get(axis).copied() } else { dimnames.cars().nth(axis) }
        .unwrap_or(Sexp::NIL)
}

entry! {
    /// The attributes as stored: a tagged pairlist.
    leaf fn ATTRIB(x: SEXP) -> SEXP { Ok(if x.is_null_pointer() { x } else { x.attributes() }) }
    /// Stores the list as it is, with no checks of its values, and leaves the object bit alone.
    leaf fn SET_ATTRIB(x: SEXP, list: SEXP) {
        match (x.ty(), list.ty()) {
            (Type::Char, Type::Pairlist) => bail!("cannot set attribute on a 'CHARSXP'"),
            (_, Type::Nil | Type::Pairlist) => x.set_attributes(list),
            (_, ty) => return Err(check::wrong_type(error!("value must be a pairlist or NULL, not a '{ty}'"))),
        }
        check::cxxr_attributes(x)
    }
    leaf fn ANY_ATTRIB(x: SEXP) -> c_int { Ok(x.has_attributes().into()) }
    leaf fn CLEAR_ATTRIB(x: SEXP) {
        x.clear_attributes();
        Ok(())
    }
    fn DUPLICATE_ATTRIB(rt, to: SEXP, from: SEXP) {
        check::must_be_protected(&rt.heap, "DUPLICATE_ATTRIB", &[to])?;
        rt.heap
            .copy_attributes(from, to)
            .attributes()
            .cells()
            .for_each(|cell| cell.set_car(rt.heap.duplicate(cell.car())));
        Ok(())
    }
    fn SHALLOW_DUPLICATE_ATTRIB(rt, to: SEXP, from: SEXP) {
        check::must_be_protected(&rt.heap, "SHALLOW_DUPLICATE_ATTRIB", &[to])?;
        rt.heap.copy_attributes(from, to);
        Ok(())
    }
    /// Copies the attributes other than names, dim and dimnames.
    fn Rf_copyMostAttrib(rt, from: SEXP, to: SEXP) {
        rt.heap.copy_most_attributes(from, to);
        Ok(())
    }

    /// The attribute `name` of `x`, or `R_NilValue`. It allocates only for row names and for the names of a pairlist.
    leaf fn Rf_getAttrib(x: SEXP, name: SEXP) -> SEXP {
        Runtime::with_current(|current| {
            if x.ty() == Type::Char {
                bail!("cannot have attributes on a CHARSXP");
            } else if name.is(Known::Names) && !x.ty().is_cons() {
                return Ok(x.names().frozen());
            } else if name.ty() == Type::Symbol && !name.is(Known::Names) && !name.is(Known::RowNames) {
                return Ok(x.attr(name).frozen());
            }
            let rt = current.ok_or_else(|| error!("this attribute cannot be read on a worker thread"))?;
            let scope = rt.heap.scope();
            let value = rt.heap.get_attr(x, name_of(&rt.heap, name)?);
            if !value.is_nil() && x.attributes().cars().all(|stored| stored != value) {
                check::could_collect(&rt.heap, &[x, value]);
            }
            rt.heap.end_scope(scope);
            rt.heap.lend(value);
            Ok(value)
        })
    }
    /// Sets an attribute by R's rules, or removes it for `R_NilValue`.
    /// As in GNU R, it returns `x` for an attribute that shapes it, `R_NilValue` for the class, and otherwise `value`.
    fn Rf_setAttrib(rt, x: SEXP, name: SEXP, value: SEXP) -> SEXP {
        let name = name_of(&rt.heap, name)?;
        rt.heap.set_attr(x, name, value)?;
        let shapes = [Known::Names, Known::Dim, Known::Dimnames, Known::Tsp].iter().any(|&known| name.is(known));
        Ok(if name.is(Known::Class) {
            Sexp::NIL
        } else if shapes && !value.is_nil() {
            x
        } else {
            value
        })
    }
    fn Rf_namesgets(rt, x: SEXP, names: SEXP) -> SEXP { set(&rt.heap, x, rt.heap.sym(Known::Names), names) }
    fn Rf_dimgets(rt, x: SEXP, dim: SEXP) -> SEXP { set(&rt.heap, x, rt.heap.sym(Known::Dim), dim) }
    fn Rf_dimnamesgets(rt, x: SEXP, dimnames: SEXP) -> SEXP {
        set(&rt.heap, x, rt.heap.sym(Known::Dimnames), dimnames)
    }
    fn Rf_classgets(rt, x: SEXP, classes: SEXP) -> SEXP { set(&rt.heap, x, rt.heap.sym(Known::Class), classes) }

    /// `class(x)`.
    fn R_class(rt, x: SEXP) -> SEXP { Ok(rt.heap.class_of(x)) }
    /// `attributes(x)`.
    fn R_getAttributes(rt, x: SEXP) -> SEXP { Ok(rt.heap.attribute_list(x)) }
    fn R_getAttribNames(rt, x: SEXP) -> SEXP {
        Ok(rt.heap.strings_of(rt.heap.attribute_list(x).names().elts().into_iter()))
    }
    steady fn R_getAttribCount(rt, x: SEXP) -> R_xlen_t { Ok(rt.heap.attribute_list(x).len() as R_xlen_t) }
    steady fn R_hasAttrib(rt, x: SEXP, name: SEXP) -> rsub_bool {
        Ok(!rt.heap.get_attr(x, name_of(&rt.heap, name)?).is_nil())
    }
    /// Calls `visit(name, value, data)` for each attribute until that gives something other than a null pointer.
    fn R_mapAttrib(
        rt,
        x: SEXP,
        visit: Option<unsafe extern "C-unwind" fn(SEXP, SEXP, *mut c_void) -> SEXP>,
        data: *mut c_void,
    ) -> SEXP {
        let visit = visit.ok_or_else(|| error!("R_mapAttrib needs a function"))?;
        for attribute in x.attributes().tagged() {
            // SAFETY: the caller's function and its data.
            let result = rt.heap.foreign(move || unsafe { visit(attribute.tag, attribute.value, data) })?;
            if !result.is_null_pointer() {
                return Ok(result);
            }
        }
        // SAFETY: it is handed straight to C.
        Ok(unsafe { Sexp::null_pointer() })
    }

    leaf fn Rf_GetArrayDimnames(x: SEXP) -> SEXP { Ok(x.dimnames()) }
    leaf fn Rf_GetRowNames(dimnames: SEXP) -> SEXP { Ok(axis_names(dimnames, 0)) }
    leaf fn Rf_GetColNames(dimnames: SEXP) -> SEXP { Ok(axis_names(dimnames, 1)) }
    /// Gives a matrix's row and column names, and the names of those two, or null pointers.
    steady fn Rf_GetMatrixDimnames(
        rt,
        x: SEXP,
        rows: *mut SEXP,
        columns: *mut SEXP,
        row_title: *mut *const c_char,
        column_title: *mut *const c_char,
    ) {
        for (axis, (labels, title)) in [(rows, row_title), (columns, column_title)].into_iter().enumerate() {
            labels.store(axis_names(x.dimnames(), axis));
            let name = x.dimnames().names().elts().get(axis).copied();
            title.store(name.map_or(Ok(std::ptr::null()), |name| super::strings::translated(&rt.heap, name))?);
        }
        Ok(())
    }
}
