//! The languages that packages are written in.

use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cxx,
    FixedFortran,
    FreeFortran,
}

impl Language {
    pub fn of(source: &Path) -> Option<Self> {
        match source.extension()?.to_str()? {
            "c" => Some(Self::C),
            "cc" | "cpp" => Some(Self::Cxx),
            "f" => Some(Self::FixedFortran),
            "f90" | "f95" => Some(Self::FreeFortran),
            _ => None,
        }
    }

    /// The object file for each source. Sources that differ only in their extensions keep those.
    pub fn objects(sources: &[PathBuf]) -> Vec<String> {
        let object = |source: &PathBuf| {
            let namesakes = sources.iter().filter(|other| other.with_extension("") == source.with_extension(""));
            if namesakes.count() > 1 { source.with_added_extension("o") } else { source.with_extension("o") }
        };
        sources.iter().map(|source| object(source).display().to_string()).collect()
    }

    pub fn is_fortran(self) -> bool {
        matches!(self, Self::FixedFortran | Self::FreeFortran)
    }

    /// The start of a recipe that compiles it.
    pub fn compiler(self) -> &'static str {
        match self {
            Self::C => "$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS)",
            Self::Cxx => "$(CXX) $(ALL_CPPFLAGS) $(ALL_CXXFLAGS)",
            Self::FixedFortran => "$(FC) $(ALL_FFLAGS)",
            Self::FreeFortran => "$(FC) $(ALL_FCFLAGS)",
        }
    }

    /// The arguments that tell make which runtime libraries a mix of languages needs.
    pub fn link_settings(languages: &[Self]) -> impl Iterator<Item = &'static str> {
        let cxx = languages.contains(&Self::Cxx).then_some("RSUB_HAS_CXX=yes");
        cxx.into_iter().chain(languages.iter().any(|language| language.is_fortran()).then_some("RSUB_HAS_FORTRAN=yes"))
    }
}
