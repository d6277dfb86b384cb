//! The structure of a connection as C code sees it.

use std::ffi::CString;

use crate::capi::prelude::*;

const NOTHING_SAVED: c_int = -1000;

pub type Rconnection = *mut Rconn;

#[repr(C)]
pub struct Rconn {
    pub class: *mut c_char,
    pub description: *mut c_char,
    pub enc: c_int,
    pub mode: [c_char; 5],
    pub text: Rboolean,
    pub isopen: Rboolean,
    pub incomplete: Rboolean,
    pub canread: Rboolean,
    pub canwrite: Rboolean,
    pub canseek: Rboolean,
    pub blocking: Rboolean,
    pub isGzcon: Rboolean,
    pub open: Option<unsafe extern "C-unwind" fn(Rconnection) -> Rboolean>,
    pub close: Option<unsafe extern "C-unwind" fn(Rconnection)>,
    pub destroy: Option<unsafe extern "C-unwind" fn(Rconnection)>,
    pub vfprintf: Option<unsafe extern "C-unwind" fn(Rconnection, *const c_char, *mut c_void) -> c_int>,
    pub fgetc: Option<unsafe extern "C-unwind" fn(Rconnection) -> c_int>,
    pub fgetc_internal: Option<unsafe extern "C-unwind" fn(Rconnection) -> c_int>,
    pub seek: Option<unsafe extern "C-unwind" fn(Rconnection, f64, c_int, c_int) -> f64>,
    pub truncate: Option<unsafe extern "C-unwind" fn(Rconnection)>,
    pub fflush: Option<unsafe extern "C-unwind" fn(Rconnection) -> c_int>,
    pub read: Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, Rconnection) -> usize>,
    pub write: Option<unsafe extern "C-unwind" fn(*const c_void, usize, usize, Rconnection) -> usize>,
    pub nPushBack: c_int,
    pub posPushBack: c_int,
    pub PushBack: *mut *mut c_char,
    pub save: c_int,
    pub save2: c_int,
    pub encname: [c_char; 101],
    pub inconv: *mut c_void,
    pub outconv: *mut c_void,
    pub iconvbuff: [c_char; 25],
    pub oconvbuff: [c_char; 50],
    pub next: *mut c_char,
    pub init_out: [c_char; 25],
    pub navail: i16,
    pub inavail: i16,
    pub EOF_signalled: Rboolean,
    pub UTF8out: Rboolean,
    pub id: *mut c_void,
    pub ex_ptr: SEXP,
    pub private: *mut c_void,
    pub status: c_int,
    pub buff: *mut u8,
    pub buff_len: usize,
    pub buff_stored_len: usize,
    pub buff_pos: usize,
}

/// The fields of `con`. Do not keep them across a call of one of its functions.
pub fn fields(con: InOut<'_, Rconn>) -> &mut Rconn {
    &mut con.elements_mut(1)[0]
}

/// What is allocated. C sees only the start.
#[repr(C)]
struct Numbered {
    con: Rconn,
    /// Binaries built against earlier headers of rsub take the structure to be a word longer.
    spare: usize,
    number: usize,
}

/// The number of the connection that `con` belongs to.
pub fn number(con: InOut<Rconn>) -> usize {
    whole(con).number
}

fn whole(con: InOut<'_, Rconn>) -> &mut Numbered {
    // SAFETY: every structure that C is given is the start of one of these.
    &mut unsafe { Given::new(con.raw().cast::<Numbered>()) }.elements_mut(1)[0]
}

pub fn set_number(con: InOut<Rconn>, number: usize) {
    whole(con).number = number;
}

impl crate::capi::pointers::Data for Rconn {}
impl crate::capi::pointers::Data for Rconnection {}

impl Rconn {
    /// The description, the class and the mode.
    pub fn names(&self) -> [String; 3] {
        // SAFETY: each is a C string that lasts as long as the structure.
        [self.description, self.class, self.mode.as_ptr().cast_mut()]
            .map(|text| unsafe { Given::new(text) }.read_only().c_text().into_owned())
    }

    pub fn set_mode(&mut self, mode: &str) {
        self.mode = std::array::from_fn(|index| {
            mode.as_bytes().get(index).filter(|_| index < 4).map_or(0, |&byte| byte as c_char)
        });
    }
}

/// A structure with its names, in C's heap because packages may replace them.
pub struct Owned(Rconnection);

impl Owned {
    pub fn new(description: &str, class: &str, mode: &str) -> Self {
        // SAFETY: the text is a C string.
        let copy = |text: &str| unsafe { libc::strdup(CString::new(text).unwrap_or_default().as_ptr()) };
        // SAFETY: all zeros is a valid structure.
        let mut whole: Box<Numbered> = Box::new(unsafe { std::mem::zeroed() });
        let con = &mut whole.con;
        (con.description, con.class, con.status, con.save) =
            (copy(description), copy(class), NA_INTEGER, NOTHING_SAVED);
        (con.text, con.canread, con.canwrite) = (1, 1, 1);
        con.set_mode(mode);
        Self(Box::into_raw(whole).cast())
    }

    pub fn pointer(&self) -> InOut<'_, Rconn> {
        // SAFETY: it lasts until this is dropped.
        unsafe { Given::new(self.0) }
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: `new` made all three, and they are freed once.
        unsafe {
            let con = Box::from_raw(self.0.cast::<Numbered>()).con;
            crate::check::free_block(con.description.cast());
            crate::check::free_block(con.class.cast());
        }
    }
}
