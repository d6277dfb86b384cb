//! The kinds of finding, and the list that chooses among them.

use crate::guard::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    UnprotectedUse,
    ProtectImbalance,
    OutOfBounds,
    WrongType,
    SharedMutation,
    StalePointer,
    Uninitialised,
    Leak,
    Cxxr,
    /// Not a check that can be chosen: the log gets it when the process dies.
    Crash,
}

/// Each kind's name, and what to do about it.
const KINDS: [(&str, &str); 10] = [
    (
        "unprotected-use",
        "PROTECT the object before the call that collected it, or use R_PreserveObject if it outlives the routine.",
    ),
    ("protect-imbalance", "Make every path through the routine UNPROTECT exactly what it protected."),
    ("out-of-bounds", "Check the index against the length, and the size that was asked for."),
    ("wrong-type", "Test the object with TYPEOF, or convert it with coerceVector, before using this accessor."),
    ("shared-mutation", "Change a copy made with duplicate. If the change is meant, suppress the finding."),
    ("stale-pointer", "Keep the owner protected, or the block unreleased, for as long as the pointer is used."),
    ("uninitialised", "allocVector and R_alloc do not clear memory: store every element, or shorten the vector."),
    ("leak", "Take the memory from R_alloc, or free it on every path: R_UnwindProtect cleans up after an error."),
    ("cxxr", "CXXR does not allow this; docs/porting.md gives the alternative."),
    ("crash", "Mend any other finding of the same test first, since it may be the cause."),
];

impl Kind {
    pub fn name(self) -> &'static str {
        KINDS[self as usize].0
    }

    pub fn advice(self) -> &'static str {
        KINDS[self as usize].1
    }
}

#[derive(Clone, Copy, Default)]
pub struct Kinds(u16);

impl Kinds {
    pub fn has(self, kind: Kind) -> bool {
        self.0 >> kind as u8 & 1 != 0
    }

    pub fn is_any(self) -> bool {
        self.0 != 0
    }

    /// Whether every export that allocates should also collect.
    pub fn collect_always(self) -> bool {
        self.has(Kind::UnprotectedUse) || self.has(Kind::StalePointer)
    }

    fn named(name: &str) -> Result<Self> {
        let names = &KINDS.map(|kind| kind.0)[..Kind::Crash as usize];
        match names.iter().position(|known| *known == name) {
            Some(index) => Ok(Self(1 << index)),
            None if name == "all" => Ok(Self((1 << Kind::Cxxr as u8) - 1)),
            None => bail!("'{name}' is not a kind of check; the kinds are all, {}", names.join(", ")),
        }
    }
}

#[derive(Default)]
pub struct Settings {
    pub kinds: Kinds,
    /// Kinds that are off in a routine. A name that ends in `*` stands for all that start so.
    suppressions: Vec<(Kinds, String)>,
    /// The packages whose code is checked, unless all are.
    only: Vec<String>,
    /// Whether hot code too is checked every time.
    pub is_exhaustive: bool,
    /// Whether each call of a routine is checked as closely as a program's first.
    pub renews_allowance: bool,
    /// Whether data starts at a page's edge, and does not end at one.
    pub guards_front: bool,
}

impl Settings {
    /// Reads `KIND`, `-KIND`, `-KIND:ROUTINE`, `only:PACKAGE`, `each-call`, `exhaustive` and `front`, in a list.
    pub fn parse(list: &str) -> Result<Self> {
        let mut settings = Self::default();
        for item in list.split([',', ' ']).filter(|item| !item.is_empty()) {
            match item.strip_prefix('-').map(|off| off.split_once(':').ok_or(off)) {
                Some(Ok((kind, routine))) => settings.suppressions.push((Kinds::named(kind)?, routine.to_owned())),
                Some(Err(kind)) => settings.kinds.0 &= !Kinds::named(kind)?.0,
                None if item == "exhaustive" => settings.is_exhaustive = true,
                None if item == "each-call" => settings.renews_allowance = true,
                None if item == "front" => settings.guards_front = true,
                None if item.starts_with("only:") => settings.only.push(item["only:".len()..].to_owned()),
                None => settings.kinds.0 |= Kinds::named(item)?.0,
            }
        }
        Ok(settings)
    }

    pub fn includes_all(&self) -> bool {
        self.only.is_empty()
    }

    /// Whether the package or library of this name is checked. A library may have `_` for its package's `.`.
    pub fn includes(&self, name: &str) -> bool {
        let plain = |c| if c == '.' { '_' } else { c };
        self.includes_all() || self.only.iter().any(|own| own.chars().map(plain).eq(name.chars().map(plain)))
    }

    pub fn kinds_in(&self, routine: &str) -> Kinds {
        let applies = |name: &str| name.strip_suffix('*').map_or(name == routine, |start| routine.starts_with(start));
        let off = self.suppressions.iter().filter(|(_, name)| applies(name));
        Kinds(off.fold(self.kinds.0, |kinds, (off, _)| kinds & !off.0))
    }

    /// Pages also record where each object was made, which most findings tell.
    pub fn needs_pages(&self) -> bool {
        self.kinds.collect_always()
            || [Kind::OutOfBounds, Kind::Uninitialised, Kind::SharedMutation, Kind::Leak]
                .iter()
                .any(|&kind| self.kinds.has(kind))
    }
}
