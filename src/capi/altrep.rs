//! `R_ext/Altrep.h`.

use crate::capi::prelude::*;
use crate::dylib::Dll as DllInfo;
use crate::heap::altrep::{self, Method};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct R_altrep_class_t {
    pub ptr: SEXP,
}

macro_rules! classes {
    ($($name:ident $ty:ident)*) => {$(entry! {
        fn $name(rt, name: *const c_char, package: *const c_char, _dll: *mut DllInfo) -> R_altrep_class_t {
            let ptr = crate::package::register_altrep_class(rt, &name.c_text(), &package.c_text(), Type::$ty);
            Ok(R_altrep_class_t { ptr })
        }
    })*};
}

classes! {
    R_make_altlogical_class Logical R_make_altinteger_class Integer R_make_altreal_class Real
    R_make_altcomplex_class Complex R_make_altraw_class Raw R_make_altstring_class String R_make_altlist_class List
}

/// Each method's C type is declared in the header's template; here it is only an address.
macro_rules! setters {
    ($($method:ident: $($name:ident $ty:ident),*;)*) => {$($(
        pub type $ty = *const c_void;
        entry! {
            leaf fn $name(cls: R_altrep_class_t, method: $ty) {
                // SAFETY: the header gives the method its type.
                unsafe { altrep::set_method(cls.ptr, Method::$method, method as usize) };
                Ok(())
            }
        }
    )*)*};
}

setters! {
    Unserialize: R_set_altrep_Unserialize_method R_altrep_Unserialize_method_t;
    UnserializeEx: R_set_altrep_UnserializeEX_method R_altrep_UnserializeEX_method_t;
    SerializedState: R_set_altrep_Serialized_state_method R_altrep_Serialized_state_method_t;
    Duplicate: R_set_altrep_Duplicate_method R_altrep_Duplicate_method_t;
    DuplicateEx: R_set_altrep_DuplicateEX_method R_altrep_DuplicateEX_method_t;
    Coerce: R_set_altrep_Coerce_method R_altrep_Coerce_method_t;
    Inspect: R_set_altrep_Inspect_method R_altrep_Inspect_method_t;
    Length: R_set_altrep_Length_method R_altrep_Length_method_t;
    Dataptr: R_set_altvec_Dataptr_method R_altvec_Dataptr_method_t;
    DataptrOrNull: R_set_altvec_Dataptr_or_null_method R_altvec_Dataptr_or_null_method_t;
    ExtractSubset: R_set_altvec_Extract_subset_method R_altvec_Extract_subset_method_t;
    Elt: R_set_altlogical_Elt_method R_altlogical_Elt_method_t,
        R_set_altinteger_Elt_method R_altinteger_Elt_method_t,
        R_set_altreal_Elt_method R_altreal_Elt_method_t,
        R_set_altcomplex_Elt_method R_altcomplex_Elt_method_t,
        R_set_altraw_Elt_method R_altraw_Elt_method_t,
        R_set_altstring_Elt_method R_altstring_Elt_method_t,
        R_set_altlist_Elt_method R_altlist_Elt_method_t;
    SetElt: R_set_altstring_Set_elt_method R_altstring_Set_elt_method_t,
        R_set_altlist_Set_elt_method R_altlist_Set_elt_method_t;
    GetRegion: R_set_altlogical_Get_region_method R_altlogical_Get_region_method_t,
        R_set_altinteger_Get_region_method R_altinteger_Get_region_method_t,
        R_set_altreal_Get_region_method R_altreal_Get_region_method_t,
        R_set_altcomplex_Get_region_method R_altcomplex_Get_region_method_t,
        R_set_altraw_Get_region_method R_altraw_Get_region_method_t;
    IsSorted: R_set_altlogical_Is_sorted_method R_altlogical_Is_sorted_method_t,
        R_set_altinteger_Is_sorted_method R_altinteger_Is_sorted_method_t,
        R_set_altreal_Is_sorted_method R_altreal_Is_sorted_method_t,
        R_set_altstring_Is_sorted_method R_altstring_Is_sorted_method_t;
    NoNa: R_set_altlogical_No_NA_method R_altlogical_No_NA_method_t,
        R_set_altinteger_No_NA_method R_altinteger_No_NA_method_t,
        R_set_altreal_No_NA_method R_altreal_No_NA_method_t,
        R_set_altstring_No_NA_method R_altstring_No_NA_method_t;
    Sum: R_set_altlogical_Sum_method R_altlogical_Sum_method_t,
        R_set_altinteger_Sum_method R_altinteger_Sum_method_t,
        R_set_altreal_Sum_method R_altreal_Sum_method_t;
    Min: R_set_altinteger_Min_method R_altinteger_Min_method_t,
        R_set_altreal_Min_method R_altreal_Min_method_t;
    Max: R_set_altinteger_Max_method R_altinteger_Max_method_t,
        R_set_altreal_Max_method R_altreal_Max_method_t;
}

entry! {
    fn R_new_altrep(rt, cls: R_altrep_class_t, data1: SEXP, data2: SEXP) -> SEXP {
        Ok(altrep::new_object(&rt.heap, cls.ptr, data1, data2))
    }
    leaf fn R_altrep_inherits(x: SEXP, cls: R_altrep_class_t) -> Rboolean {
        Ok((x.flag(Flag::ALTREP) && altrep::class(x) == cls.ptr).into())
    }
    /// The data of a vector of any type, to read and write.
    leaf fn DATAPTR_RW(x: SEXP) -> *mut c_void {
        if !x.ty().has_data() {
            bail!("cannot get data pointer of '{}' objects", x.ty());
        }
        Ok(super::rinternals::vectors::data(x, true))
    }
}
