//! A temporary folder that looks enough like `R_HOME` for packages to be built.

use super::{Language, headers, is_plain};
use crate::command::scratch::Scratch;
use crate::command::{Result, Session};
use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

pub struct Home {
    /// Holds nothing that make or a shell would interpret.
    path: PathBuf,
    /// The release of R that is followed, such as `4.5.3`.
    release: String,
    _owner: Option<Scratch>,
}

impl Home {
    pub fn new() -> Result<Self> {
        Self::with_release(Session::open()?.release()?)
    }

    pub fn with_release(release: String) -> Result<Self> {
        let parent = Some(std::path::absolute(env::temp_dir())?).filter(|path| is_plain_path(path));
        let parent = parent.unwrap_or("/tmp".into());
        let owner = Scratch::new(&parent, "rsub-")?;
        let path = owner.path().to_owned();
        headers::write(&path.join("include"))?;
        for folder in ["bin", "etc", "lib"] {
            fs::create_dir(path.join(folder))?;
        }
        fs::write(path.join("etc/shlib.mk"), include_str!("shlib.mk"))?;
        symlink(env::current_exe()?, path.join("bin/rsub"))?;
        for program in ["R", "Rscript"] {
            let mut script =
                fs::File::options().create_new(true).write(true).mode(0o755).open(path.join("bin").join(program))?;
            write!(
                script,
                "#!/bin/sh\nexport R_HOME={}\nexec $R_HOME/bin/rsub r-front -- {program} \"$@\"\n",
                path.display()
            )?;
        }
        let home = Self { path, release, _owner: Some(owner) };
        headers::set_release(&home.path.join("include"), &home.release)?;
        let standard = match home.minor_release() {
            ..=2 => 14,
            3..=5 => 17,
            6.. => 20,
        };
        let makeconf = include_str!("Makeconf").replace("@CXX_STD@", &format!("CXX{standard}"));
        fs::write(home.path.join("etc/Makeconf"), makeconf)?;
        Ok(home)
    }

    fn inherited_path() -> Option<PathBuf> {
        env::var_os("R_HOME").map(PathBuf::from).filter(|path| path.join("etc/shlib.mk").exists())
    }

    /// The one that an outer rsub made, or else a new one.
    pub fn inherited() -> Result<Self> {
        let Some(path) = Self::inherited_path() else { return Self::new() };
        Ok(Self { path, release: Session::open()?.release()?, _owner: None })
    }

    pub fn release(&self) -> &str {
        &self.release
    }

    pub fn minor_release(&self) -> u8 {
        self.release.split('.').nth(1).and_then(|minor| minor.parse().ok()).expect("a release has three numbers")
    }

    /// The values of some of `Makeconf`'s variables, given `settings` in the environment.
    pub fn variables(&self, names: &[&str], settings: &[(&str, String)]) -> Result<Vec<String>> {
        let mut make = self.make(&self.path)?;
        make.env_remove("MAKEFLAGS").envs(settings.iter().cloned()).stderr(Stdio::inherit());
        make.args(["-s", "--no-print-directory", "rsub-print", &format!("RSUB_VARIABLES={}", names.join(" "))]);
        let output = crate::command::about("make", make.output())?;
        if !output.status.success() {
            return Err("reading the variable failed".into());
        }
        Ok(String::from_utf8(output.stdout)?.lines().map(|value| value.trim().to_owned()).collect())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A program that runs in `folder` and finds this home.
    pub fn command(&self, program: impl AsRef<OsStr>, folder: &Path) -> Result<Command> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let search = env::join_paths([self.path.join("bin")].into_iter().chain(env::split_paths(&inherited)))?;
        let mut command = Command::new(program);
        command.current_dir(folder).env("PATH", search).env("R_HOME", &self.path).env("R_ARCH", "");
        command.env("R_INCLUDE_DIR", self.path.join("include")).env("R_SHARE_DIR", self.path.join("share"));
        // A copy of rsub with no librsub.so builds packages all the same.
        command.env("RSUB_LIBRARY_FLAGS", crate::command::config::library_flags().unwrap_or_default());
        Ok(command)
    }

    /// Make, having read the folder's `Makevars` and R's variables.
    pub fn make(&self, folder: &Path) -> Result<Command> {
        let mut make = self.command("make", folder)?;
        if folder.join("Makevars").exists() {
            make.args(["-f", "Makevars"]);
        }
        make.arg("-f").arg(self.path.join("etc/Makeconf"));
        if env::var_os("MAKEFLAGS").is_none() {
            make.arg(format!("-j{}", thread::available_parallelism()?));
        }
        Ok(make)
    }

    /// Make, set to build `output` from `sources` within `folder`, or whatever its `Makevars` has in mind instead.
    pub fn make_library(&self, folder: &Path, output: &Path, sources: &[PathBuf]) -> Result<Command> {
        if let Some(odd) = sources.iter().map(PathBuf::as_path).chain([output]).find(|path| !is_plain_path(path)) {
            return Err(format!("make cannot handle the file name '{}'", odd.display()).into());
        }
        let objects = Language::objects(sources);
        let languages: Vec<_> = sources.iter().filter_map(|source| Language::of(source)).collect();
        let mut make = self.make(folder)?;
        // From the environment, so that `Makevars` can use it in a rule or replace it.
        make.env("OBJECTS", objects.join(" ")).args(Language::link_settings(&languages));
        make.arg("-f").arg(self.path.join("etc/shlib.mk")).arg(format!("SHLIB={}", output.display()));
        Ok(make)
    }

    /// Has make declare only what this release of R does, for code that supplies later functions itself.
    pub fn hide_later_api(&self, make: &mut Command) {
        make.env("RSUB_API", format!("4{:02}", self.minor_release()));
    }

    /// Whether a compiler's message may be of a clash with what `hide_later_api` hides.
    pub fn may_clash(&self, message: &str) -> bool {
        let is_named = |header: &&str| message.contains(&format!("{}/include/{header}", self.path.display()));
        self.minor_release() < 6 && ["Rinternals.h", "R_ext/Altrep.h"].iter().any(is_named)
    }

    /// Tells an outer rsub of a call to `R` or `Rscript` that did not work.
    pub fn note_failure(text: &str) {
        let Some(path) = Self::inherited_path() else { return };
        let log = fs::File::options().create(true).append(true).open(path.join("failures"));
        // The caller reports the failure itself as well.
        log.and_then(|mut log| writeln!(log, "{}", text.replace('\n', " "))).ok();
    }

    pub fn failures(&self) -> String {
        fs::read_to_string(self.path.join("failures")).unwrap_or_default()
    }
}

fn is_plain_path(path: &Path) -> bool {
    path.to_str().is_some_and(|text| text.chars().all(is_plain))
}
