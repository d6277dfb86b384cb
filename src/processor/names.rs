//! What ELF files, the system and GNU R call this processor.

pub use own::*;

#[cfg(target_arch = "x86_64")]
mod own {
    pub const ELF_MACHINE: u16 = object::elf::EM_X86_64;
    /// The relocation for which the loader runs a function of the library.
    pub const COMPUTED_RELOCATION: u32 = object::elf::R_X86_64_IRELATIVE;
    /// The path that programs have for the dynamic loader.
    pub const LOADER: &str = "/lib64/ld-linux-x86-64.so.2";
    /// Where Debian and its kin keep libraries.
    pub const MULTIARCH_FOLDER: &str = "/usr/lib/x86_64-linux-gnu";
    /// The second word of `R.version$platform`.
    pub const VENDOR: &str = "pc";
}

#[cfg(target_arch = "aarch64")]
mod own {
    pub const ELF_MACHINE: u16 = object::elf::EM_AARCH64;
    pub const COMPUTED_RELOCATION: u32 = object::elf::R_AARCH64_IRELATIVE;
    pub const LOADER: &str = "/lib/ld-linux-aarch64.so.1";
    pub const MULTIARCH_FOLDER: &str = "/usr/lib/aarch64-linux-gnu";
    pub const VENDOR: &str = "unknown";
}

/// Such as `x86_64-pc-linux-gnu`.
pub fn platform(vendor: &str) -> String {
    format!("{}-{vendor}-linux-gnu", std::env::consts::ARCH)
}
