//! The type, flags and reference count in an object's header.

use crate::capi::prelude::*;
use crate::check;

/// As in CXXR, a null pointer has no flags.
#[inline(always)]
fn flag(x: Sexp, flag: Flag) -> c_int {
    (!x.is_null_pointer() && x.flag(flag)).into()
}

fn removed_by_cxxr(name: &str) -> Result<()> {
    check::cxxr_forbids(format_args!("{name}"))
}

fn only_for(accessor: &str, x: Sexp, suits: fn(Type) -> bool) -> Result<Sexp> {
    if !x.is_null_pointer() && !suits(x.ty()) {
        check::cxxr_forbids(format_args!("{accessor} on a {}", x.ty()))?;
    }
    Ok(x)
}

/// As in GNU R, a compact sequence counts as shared, so that C code copies it and does not write it out.
pub(in crate::capi) fn references(x: Sexp) -> u32 {
    if x.as_sequence().is_some() { u32::MAX } else { x.references() }
}

/// A type's name as a C string that lasts.
fn type_name(rt: &Runtime, code: SEXPTYPE) -> Sexp {
    if let Some(ty) = Type::from_code(code) {
        return rt.heap.constant_symbol(ty.name()).printname();
    }
    rt.heap.warn(format!("type {code} is unimplemented"));
    rt.heap.symbol(&format!("unknown type #{code}")).printname()
}

macro_rules! flags {
    ($($flag:ident $suits:expr => $get:ident $set:ident;)*) => {$(entry! {
        leaf fn $get(x: SEXP) -> c_int { Ok(flag(only_for(stringify!($get), x, $suits)?, Flag::$flag)) }
        leaf fn $set(x: SEXP, on: c_int) {
            only_for(stringify!($set), x, $suits).map(|x| x.set_flag(Flag::$flag, on != 0))
        }
    })*};
}

flags! {
    DEBUG |ty| ty == Type::Closure => RDEBUG SET_RDEBUG;
    DEBUG |ty| ty == Type::Environment => ENV_DEBUG SET_ENV_DEBUG;
    STEP |_| true => RSTEP SET_RSTEP;
    TRACE Type::is_function => RTRACE SET_RTRACE;
    TRACE Type::is_function => TRACE SET_TRACE;
}

macro_rules! levels {
    ($($get:ident $set:ident;)*) => {$(entry! {
        /// The general-purpose bits.
        leaf fn $get(x: SEXP) -> c_int { removed_by_cxxr(stringify!($get)).map(|()| x.level_bits().into()) }
        leaf fn $set(x: SEXP, bits: c_int) { removed_by_cxxr(stringify!($set)).map(|()| x.set_level_bits(bits as u16)) }
    })*};
}

levels! { LEVELS SETLEVELS; ENVFLAGS SET_ENVFLAGS; PRSEEN SET_PRSEEN; }

entry! {
    leaf fn TYPEOF(x: SEXP) -> c_int { Ok(x.ty() as c_int) }
    /// Retypes an object in place, to a type with the same layout.
    leaf fn SET_TYPEOF(x: SEXP, ty: c_int) {
        removed_by_cxxr("SET_TYPEOF")?;
        let (from, to) = (x.ty(), type_from_code(ty as SEXPTYPE)?);
        let keeps_layout = from.has_data() == to.has_data() && from.holds_objects() == to.holds_objects();
        if x.is_constant()
            || x.named_symbol().is_some()
            || !keeps_layout
            || (to.has_data() && x.len() * to.element_size() > x.capacity() * from.element_size())
        {
            return if from == to { Ok(()) } else { Err(error!("can't set type from '{from}' to '{to}'")) };
        }
        // SAFETY: the layouts agree, and filling the object in is the caller's task.
        unsafe { x.reinterpret(to) };
        Ok(())
    }
    leaf fn OBJECT(x: SEXP) -> c_int { Ok(flag(x, Flag::OBJECT)) }
    leaf fn SET_OBJECT(x: SEXP, on: c_int) { removed_by_cxxr("SET_OBJECT").map(|()| x.set_flag(Flag::OBJECT, on != 0)) }
    /// Its bit among the general-purpose ones, or 0.
    leaf fn IS_S4_OBJECT(x: SEXP) -> c_int { Ok(flag(x, Flag::S4) << 4) }
    leaf fn SET_S4_OBJECT(x: SEXP) {
        x.set_flag(Flag::S4, true);
        Ok(())
    }
    leaf fn UNSET_S4_OBJECT(x: SEXP) {
        x.set_flag(Flag::S4, false);
        Ok(())
    }
    leaf fn ALTREP(x: SEXP) -> c_int { Ok(flag(x, Flag::ALTREP)) }
    leaf fn DDVAL(x: SEXP) -> c_int { Ok(flag(x, Flag::DOT_DOT)) }
    /// Whether a binding is an argument that the caller left out: 1, or 2 if it has a default.
    leaf fn MISSING(x: SEXP) -> c_int {
        Ok(if flag(x, Flag::MISSING) == 0 { 0 } else { 1 + c_int::from(x.ty().is_cons() && x.car() != Sexp::MISSING) })
    }
    /// The collector's mark, which is always clear while other code runs.
    leaf fn MARK(_x: SEXP) -> c_int { Ok(0) }

    /// How many variables and containers hold `x`. It may be too high, and is never too low.
    leaf fn REFCNT(x: SEXP) -> c_int { Ok(references(x).min(0xFFFF) as c_int) }
    leaf fn NAMED(x: SEXP) -> c_int { Ok(if x.is_null_pointer() { 0 } else { references(x).min(7) as c_int }) }
    /// Does nothing, since the runtime counts references itself.
    leaf fn SET_NAMED(_x: SEXP, _named: c_int) { Ok(()) }
    leaf fn MARK_NOT_MUTABLE(x: SEXP) {
        x.frozen();
        Ok(())
    }

    steady fn Rf_type2char(rt, ty: SEXPTYPE) -> *const c_char {
        Ok(type_name(rt, ty).plain_data::<c_char>().cast_const())
    }
    steady fn R_typeToChar(rt, x: SEXP) -> *const c_char {
        Ok(type_name(rt, x.ty() as SEXPTYPE).plain_data::<c_char>().cast_const())
    }
    steady fn Rf_type2str(rt, ty: SEXPTYPE) -> SEXP { Ok(type_name(rt, ty)) }
    /// `R_NilValue` for a code that is no type's.
    steady fn Rf_type2str_nowarn(rt, ty: SEXPTYPE) -> SEXP {
        Ok(Type::from_code(ty).map_or(Sexp::NIL, |_| type_name(rt, ty)))
    }
    fn Rf_type2rstr(rt, ty: SEXPTYPE) -> SEXP { Ok(rt.heap.string_of(type_name(rt, ty))) }
    /// The type that `typeof` calls `name`, or `(SEXPTYPE) -1`.
    leaf fn Rf_str2type(name: *const c_char) -> SEXPTYPE {
        Ok(Type::from_name(&name.c_text()).map_or(SEXPTYPE::MAX, |ty| ty as SEXPTYPE))
    }
}
