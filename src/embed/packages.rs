//! Packages as hosts name them, and their routines under both of their names.

use crate::dylib::{Dll, Interface, Routine};
use crate::embed::EmbedState;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Sexp, Type};
use crate::native;
use crate::native::{Convention, NativeCall, SymbolInfos, Target, dll_address};
use crate::object::Tagged;
use crate::package;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A routine with all that is needed to call it.
#[derive(Clone)]
pub struct Callable {
    pub routine: Rc<Routine>,
    /// The variable that holds it in its package's namespace.
    pub r_name: Option<String>,
    pub convention: Convention,
    dll: Rc<Dll>,
    /// Where it is called from, which `.External2` routines see.
    env: Env,
}

pub struct Loaded {
    name: String,
    /// `None` for a lone library.
    pub namespace: Option<Sexp>,
    /// Where its routines are called from.
    env: Env,
    libraries: Vec<Rc<Dll>>,
    pub routines: Vec<Callable>,
}

/// What a host means by the text that names a package.
pub enum Source {
    Library(PathBuf),
    Folder(PathBuf),
}

pub type Packages = RefCell<BTreeMap<String, Rc<Loaded>>>;

impl Source {
    pub fn of(rt: &Runtime, text: &str) -> Result<Self> {
        let path = Path::new(text);
        if text.ends_with(".so") || (text.contains('/') && path.is_file()) {
            return Ok(Self::Library(path.into()));
        }
        let libraries = if text.contains('/') { Vec::new() } else { package::library_folders(rt) };
        let mut folders = libraries.iter().map(|library| library.join(text)).chain([path.to_owned()]);
        if let Some(folder) = folders.find(|folder| folder.join("DESCRIPTION").is_file()) {
            return Ok(Self::Folder(std::path::absolute(&folder).unwrap_or(folder).components().collect()));
        } else if libraries.is_empty() && path.is_dir() {
            bail!("the folder {text} is not a package: it has no DESCRIPTION file");
        }
        let installed = libraries.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let hint = nearest(text, installed.map(|entry| entry.file_name().to_string_lossy().into_owned()));
        bail!(
            "there is no package called '{text}'{}",
            hint.unwrap_or(format!("; `rsub get {text}` fetches it, and R_LIBS names other folders to search"))
        )
    }
}

/// The end of a message that offers the names most like `wanted`.
fn nearest(wanted: &str, names: impl Iterator<Item = String>) -> Option<String> {
    let distance = |name: &str| strsim::damerau_levenshtein(&wanted.to_lowercase(), &name.to_lowercase());
    let mut near: Vec<_> = names.map(|name| (distance(&name), name)).collect();
    near.retain(|(distance, name)| *distance <= 1 + wanted.len() / 3 || name.contains(wanted));
    near.sort();
    near.dedup();
    let names: Vec<_> = near.iter().take(4).map(|(_, name)| name.as_str()).collect();
    (!names.is_empty()).then(|| format!("; did you mean {}?", names.join(", ")))
}

impl Loaded {
    /// Loads the package that `text` names, once.
    pub fn get(rt: &Runtime, text: &str) -> Result<Rc<Self>> {
        let known = &EmbedState::of(rt).packages;
        if let Some(loaded) = known.borrow().get(text) {
            return Ok(loaded.clone());
        }
        let (namespace, libraries) = match rt.libraries.linked(text) {
            Some(dll) => {
                let namespace = package::linked_folder(rt, text).map(|package| package::load(rt, &package));
                (namespace.transpose()?.map(|namespace| rt.heap.preserve(namespace.sexp())), vec![dll])
            }
            None => match Source::of(rt, text)? {
                Source::Library(file) => (None, vec![native::load_library(rt, &file, false)?]),
                Source::Folder(folder) => {
                    let part = |part: Option<&Path>| rt.heap.string(&part.unwrap_or(&folder).to_string_lossy());
                    let place = Tagged::new(rt.heap.symbol("lib.loc"), part(folder.parent()));
                    let arguments = [part(folder.file_name().map(Path::new)).into(), place];
                    let namespace = rt.heap.preserve(rt.call_base("loadNamespace", arguments, rt.heap.global_env)?);
                    (Some(namespace), libraries_of(rt, Env::of(namespace))?)
                }
            },
        };
        let loaded = Rc::new(Self::new(rt, text, namespace, libraries)?);
        known.borrow_mut().insert(text.to_owned(), loaded.clone());
        Ok(loaded)
    }

    fn new(rt: &Runtime, name: &str, namespace: Option<Sexp>, libraries: Vec<Rc<Dll>>) -> Result<Self> {
        let mut r_names = HashMap::new();
        for binding in namespace.map(|namespace| rt.heap.bindings(Env::of(namespace))).unwrap_or_default() {
            if binding.stored().inherits("NativeSymbolInfo")
                && let Ok(Target::Routine(routine)) = Target::of(binding.stored())
            {
                r_names.insert(std::ptr::from_ref(routine), binding.symbol().name().to_owned());
            }
        }
        let env = namespace.unwrap_or(rt.heap.global_env.sexp());
        let callable = |dll: &Rc<Dll>, routine: Rc<Routine>| Callable {
            r_name: r_names.get(&Rc::as_ptr(&routine)).cloned(),
            convention: Convention::ALL[routine.interface.unwrap_or(Interface::Call) as usize],
            routine,
            dll: dll.clone(),
            env: Env::of(env),
        };
        let routines =
            libraries.iter().flat_map(|dll| dll.routines().into_iter().map(|routine| callable(dll, routine)));
        Ok(Self { name: name.to_owned(), namespace, env: Env::of(env), routines: routines.collect(), libraries })
    }

    /// One of the package's R functions.
    pub fn function(&self, rt: &Runtime, name: &str) -> Result<Sexp> {
        let namespace = self.namespace.ok_or_else(|| error!("{} is a library, and has no R functions", self.name))?;
        let found = rt.get_local(Env::of(namespace), name)?.filter(|value| value.ty().is_function());
        found.ok_or_else(|| {
            let names =
                rt.heap.bindings(Env::of(namespace)).into_iter().map(|binding| binding.symbol().name().to_owned());
            error!("{} has no function '{name}'{}", self.name, nearest(name, names).unwrap_or_default())
        })
    }

    /// A routine by either name. With no `convention`, one that is not registered is taken to be for `.Call`, or for
    /// `.Fortran` if its symbol is a Fortran one.
    pub fn routine(&self, name: &str, convention: Option<Convention>) -> Result<Callable> {
        let suits =
            |known: &&Callable| convention.is_none_or(|wanted| wanted.interface() == known.convention.interface());
        let mut by_r_name = self.routines.iter().filter(|known| known.r_name.as_deref() == Some(name));
        let by_own_name = || self.routines.iter().filter(|known| known.routine.name == name);
        if let Some(known) = by_r_name.next().or_else(|| by_own_name().find(suits)).or_else(|| by_own_name().next()) {
            return Ok(Callable { convention: convention.unwrap_or(known.convention), ..known.clone() });
        }
        let guesses = convention.map_or(vec![Convention::Call, Convention::Fortran], |stated| vec![stated]);
        for (dll, &convention) in self.libraries.iter().flat_map(|dll| guesses.iter().map(move |guess| (dll, guess))) {
            if let Some(routine) = dll.find(name, Some(convention.interface())) {
                return Ok(Callable { routine, r_name: None, convention, dll: dll.clone(), env: self.env });
            }
        }
        let names = self.routines.iter().flat_map(|known| known.r_name.iter().chain([&known.routine.name])).cloned();
        bail!("{} has no routine '{name}'{}", self.name, nearest(name, names).unwrap_or_default())
    }
}

/// The libraries that a namespace has loaded.
fn libraries_of(rt: &Runtime, namespace: Env) -> Result<Vec<Rc<Dll>>> {
    let about = rt.get_local(namespace, ".__NAMESPACE__.")?.filter(|about| about.ty() == Type::Environment);
    let infos = about.map(|about| rt.get_local(Env::of(about), "DLLs")).transpose()?.flatten().unwrap_or(Sexp::NIL);
    let addresses: Vec<_> = infos.elts().iter().filter_map(|&info| dll_address(info)).collect();
    Ok(rt.libraries.all().into_iter().filter(|dll| addresses.contains(&Rc::as_ptr(dll))).collect())
}

impl Callable {
    /// Calls it. Missing values are let through to `.C` and `.Fortran` only by an argument `NAOK = TRUE`.
    #[inline(always)]
    pub fn call(&self, rt: &Runtime, args: &[Tagged]) -> Result<Sexp> {
        let (convention, routine, env) =
            (self.convention, &*self.routine, self.env.non_nil().unwrap_or(rt.heap.global_env.sexp()));
        if convention == Convention::Call {
            let (address, nil) = (routine.address.get(), Sexp::NIL);
            let call = NativeCall {
                convention,
                routine: Some(routine),
                address,
                symbol: nil,
                args,
                allows_na: false,
                call: nil,
                env: Env::of(env),
            };
            return native::run_native(rt, &call);
        }
        self.call_through_symbol(rt, args, Env::of(env))
    }

    #[inline(never)]
    fn call_through_symbol(&self, rt: &Runtime, args: &[Tagged], env: Env) -> Result<Sexp> {
        let (convention, routine) = (self.convention, &*self.routine);
        let all: Vec<_> = [SymbolInfos::new(&rt.heap, &self.dll).make(routine, true).into()]
            .into_iter()
            .chain(args.iter().copied())
            .collect();
        native::call_native(rt, convention, &all, rt.heap.lcons(rt.heap.symbol(convention.name()), Sexp::NIL), env)
    }
}
