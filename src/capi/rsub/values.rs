//! Building and reading values.

use super::*;
use crate::embed::objects::{self, expect};
use crate::heap::{Element, NA_INTEGER, Type};

fn read<T: Element>(
    rt: *mut rsub_runtime,
    value: rsub_value,
    types: &[Type],
    data: *mut *const T,
    length: *mut usize,
) -> rsub_status {
    run(rt, |_| {
        let elements = expect(object(value)?, types)?.slice();
        put(data, elements.as_ptr());
        put(length, elements.len());
        Ok(())
    })
}

host_entry! {
    fn rsub_new_null(rt: *mut rsub_runtime, result: *mut rsub_value) { make(rt, result, |_| Ok(Sexp::NIL)) }

    /// A vector with a copy of `data`, or of zeros if that is null.
    fn rsub_new_doubles(rt: *mut rsub_runtime, data: *const f64, length: usize, result: *mut rsub_value) {
        make(rt, result, |rt| vector(rt, Type::Real, data, length))
    }

    /// As rsub_new_doubles. NA is INT_MIN.
    fn rsub_new_integers(rt: *mut rsub_runtime, data: *const c_int, length: usize, result: *mut rsub_value) {
        make(rt, result, |rt| vector(rt, Type::Integer, data, length))
    }

    /// INT_MIN is NA, and anything else but 0 is TRUE.
    fn rsub_new_logicals(rt: *mut rsub_runtime, data: *const c_int, length: usize, result: *mut rsub_value) {
        let truth = |&value: &c_int| if value == NA_INTEGER { value } else { c_int::from(value != 0) };
        make(rt, result, |rt| Ok(rt.heap.logicals(array(data, length)?.iter().map(truth))))
    }

    /// A raw vector, as rsub_new_doubles.
    fn rsub_new_bytes(rt: *mut rsub_runtime, data: *const u8, length: usize, result: *mut rsub_value) {
        make(rt, result, |rt| vector(rt, Type::Raw, data, length))
    }

    /// A character vector of UTF-8 strings. A null pointer is NA.
    fn rsub_new_strings(rt: *mut rsub_runtime, data: *const *const c_char, length: usize, result: *mut rsub_value) {
        make(rt, result, |rt| {
            let chars = |&string: &*const c_char| {
                if string.is_null() { Ok(rt.heap.na_string) } else { Ok(rt.heap.chars(text(string)?)) }
            };
            Ok(rt.heap.strings_of(array(data, length)?.iter().map(chars).collect::<Result<Vec<_>>>()?))
        })
    }

    /// A list. `names`, or any one of them, may be null.
    fn rsub_new_list(
        rt: *mut rsub_runtime,
        elements: *const rsub_value,
        names: *const *const c_char,
        length: usize,
        result: *mut rsub_value,
    ) {
        make(rt, result, |rt| {
            with_arguments(rt, (elements, names, length), |all| Ok(rt.heap.tagged_list(all.iter().copied())))
        })
    }

    /// What R's typeof says, such as "double".
    fn rsub_type(rt: *mut rsub_runtime, value: rsub_value, name: *mut *const c_char) {
        run(rt, |rt| object(value).map(|value| put(name, rt.heap.symbol(value.ty().name()).printname().plain_data())))
    }

    fn rsub_length(rt: *mut rsub_runtime, value: rsub_value, length: *mut usize) {
        run(rt, |_| object(value).map(|value| put(length, value.len())))
    }

    /// A double vector's own data, which last as long as it does.
    fn rsub_doubles(rt: *mut rsub_runtime, value: rsub_value, data: *mut *const f64, length: *mut usize) {
        read(rt, value, &[Type::Real], data, length)
    }

    /// The same for an integer or logical vector.
    fn rsub_integers(rt: *mut rsub_runtime, value: rsub_value, data: *mut *const c_int, length: *mut usize) {
        read(rt, value, &[Type::Integer, Type::Logical], data, length)
    }

    /// The same for a raw vector.
    fn rsub_bytes(rt: *mut rsub_runtime, value: rsub_value, data: *mut *const u8, length: *mut usize) {
        read(rt, value, &[Type::Raw], data, length)
    }

    /// One string of a character vector in UTF-8, or null for NA. It lasts until the scope ends. The first is 0.
    fn rsub_string(rt: *mut rsub_runtime, value: rsub_value, index: usize, string: *mut *const c_char) {
        with_host(rt, |host| {
            let chars = host.session.make(|rt| {
                let chars = objects::element(object(value)?, &[Type::String], index)?;
                Ok(if chars.is_na_string() { chars } else { rt.heap.chars(&chars.text()) })
            })?;
            put(string, if chars.is_na_string() { std::ptr::null() } else { chars.plain_data() });
            Ok(())
        })
    }

    /// One element of a list. The first is 0.
    fn rsub_element(rt: *mut rsub_runtime, list: rsub_value, index: usize, result: *mut rsub_value) {
        make(rt, result, |_| objects::element(object(list)?, &[Type::List, Type::Expression], index))
    }

    /// The element of a list that has this name.
    fn rsub_member(rt: *mut rsub_runtime, list: rsub_value, name: *const c_char, result: *mut rsub_value) {
        make(rt, result, |_| objects::member(object(list)?, text(name)?))
    }

    /// An attribute, or R's NULL.
    fn rsub_get_attribute(rt: *mut rsub_runtime, value: rsub_value, name: *const c_char, result: *mut rsub_value) {
        make(rt, result, |rt| Ok(rt.heap.get_attr(object(value)?, text(name)?)))
    }

    /// Sets an attribute, such as "dim", in place. Meant for a value that you have just made.
    fn rsub_set_attribute(rt: *mut rsub_runtime, value: rsub_value, name: *const c_char, attribute: rsub_value) {
        run(rt, |rt| rt.heap.set_attr(object(value)?, text(name)?, object(attribute)?))
    }

    /// Makes a value outlast its scope, until as many calls to rsub_release.
    fn rsub_keep(rt: *mut rsub_runtime, value: rsub_value) {
        run(rt, |rt| object(value).map(|value| _ = rt.heap.preserve(value)))
    }

    fn rsub_release(rt: *mut rsub_runtime, value: rsub_value) {
        run(rt, |rt| object(value).map(|value| rt.heap.unpreserve(value)))
    }
}

fn vector<T: Element>(rt: &Runtime, ty: Type, data: *const T, length: usize) -> Result<Sexp> {
    Ok(if data.is_null() { rt.heap.vector(ty, length) } else { rt.heap.copy_vector(ty, array(data, length)?) })
}
