//! Running a library's static initialisers in place of the loader.

use super::elf::Tables;
use super::private_copy::PrivateCopy;
use crate::guard::{self, Result};
use object::elf::{DT_INIT, DT_INIT_ARRAY, DT_INIT_ARRAYSZ};
use std::ffi::{c_char, c_int};
use std::sync::OnceLock;

type Words = *const *const c_char;
type Initialiser = unsafe extern "C-unwind" fn(c_int, Words, Words);

unsafe extern "C" {
    static mut environ: Words;
}

/// The count and the address of the program's arguments. Some runtimes, such as Go's, read past them.
static PROGRAM_ARGUMENTS: OnceLock<(c_int, usize)> = OnceLock::new();

/// glibc tells only initialisers where the arguments are.
#[used]
#[unsafe(link_section = ".init_array")]
static NOTE_ARGUMENTS: extern "C" fn(c_int, Words) = {
    extern "C" fn note(count: c_int, arguments: Words) {
        PROGRAM_ARGUMENTS.get_or_init(|| (count, arguments as usize));
    }
    note
};

/// Those that the loader was not shown, by their offsets in the library.
#[derive(Default)]
pub struct Initialisers {
    first: Option<usize>,
    table: usize,
    count: usize,
}

/// Whether there are more than the one that compilers always add, so that one may raise an error.
pub fn are_risky(tables: &Tables) -> bool {
    count(tables) > 1
}

fn count(tables: &Tables) -> usize {
    tables.value(DT_INIT_ARRAY).and(tables.value(DT_INIT_ARRAYSZ)).unwrap_or(0) as usize / size_of::<usize>()
}

impl Initialisers {
    pub fn hold_back(copy: &mut PrivateCopy, tables: &Tables) -> Self {
        [DT_INIT, DT_INIT_ARRAY].into_iter().for_each(|kind| copy.drop_tags(tables, kind));
        let offset = |kind| tables.value(kind).map(|offset| offset as usize);
        Self { first: offset(DT_INIT), table: offset(DT_INIT_ARRAY).unwrap_or(0), count: count(tables) }
    }

    /// # Safety
    /// The library must be loaded at `base`.
    pub unsafe fn run(&self, base: usize) -> Result<()> {
        let table = (base + self.table) as *const usize;
        // SAFETY: the library's own dynamic section gave this table, and the loader has relocated it.
        let listed = (0..self.count).map(|index| unsafe { *table.add(index) });
        let &(count, arguments) = PROGRAM_ARGUMENTS.get().expect("glibc has run rsub's own initialisers");
        self.first.map(|first| base + first).into_iter().chain(listed).try_for_each(|address| {
            // SAFETY: it is an initialiser, and gets what the loader would give it.
            guard::call(|| unsafe {
                std::mem::transmute::<usize, Initialiser>(address)(count, arguments as Words, environ)
            })
        })
    }
}
