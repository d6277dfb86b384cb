//! The directives of a `NAMESPACE` file. Names are kept as symbols, which are never collected.

use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Known, Sexp, Type};
use crate::object::Tagged;

/// A name in one place and what it is called in another.
#[derive(Clone, Copy)]
pub struct Alias {
    pub variable: Sexp,
    pub source: Sexp,
}

pub struct Import {
    pub package: Sexp,
    /// `None` for all that the package exports.
    pub names: Option<Vec<Alias>>,
    pub except: Vec<Sexp>,
}

pub struct S3Method {
    pub generic: Sexp,
    pub class: Sexp,
    /// The function's name, where the directive gives one.
    pub function: Option<Sexp>,
    /// The generic's package, where the directive gives one.
    pub package: Option<Sexp>,
}

impl S3Method {
    pub fn full_name(&self, rt: &Runtime) -> Sexp {
        rt.heap.symbol(&[self.generic.name(), self.class.name()].join("."))
    }
}

/// All the `useDynLib` directives for one library.
pub struct DynLib {
    pub name: Sexp,
    /// The variable for its `DLLInfo`, or `NULL`.
    pub variable: Sexp,
    pub uses_registration: bool,
    /// The prefix and suffix for the variables of registered routines.
    pub fixes: [String; 2],
    pub routines: Vec<Alias>,
}

#[derive(Default)]
pub struct Directives {
    pub exports: Vec<Alias>,
    pub export_patterns: Vec<String>,
    pub export_classes: Vec<Sexp>,
    pub export_class_patterns: Vec<String>,
    pub export_methods: Vec<Sexp>,
    pub imports: Vec<Import>,
    pub import_classes: Vec<Import>,
    pub import_methods: Vec<Import>,
    pub s3_methods: Vec<S3Method>,
    pub libraries: Vec<DynLib>,
}

/// A name, written bare or quoted.
fn name(rt: &Runtime, code: Sexp) -> Result<Sexp> {
    match code.ty() {
        Type::Symbol if code != Sexp::MISSING => Ok(code),
        Type::String if code.len() == 1 => Ok(rt.heap.symbol_from_chars(code.elt(0))),
        Type::Nil | Type::Logical => Ok(rt.heap.symbol(&crate::syntax::deparse_line(&rt.heap, code))),
        _ => bail!("a name is needed in place of '{}'", crate::syntax::deparse_line(&rt.heap, code)),
    }
}

fn aliases(rt: &Runtime, arguments: impl Iterator<Item = Tagged>) -> Result<Vec<Alias>> {
    let alias = |Tagged { tag, value }| {
        name(rt, value).map(|source| Alias { variable: tag.non_nil().unwrap_or(source), source })
    };
    arguments.filter(|argument| argument.value != Sexp::MISSING).map(alias).collect()
}

fn names(rt: &Runtime, cells: Sexp) -> Result<Vec<Sexp>> {
    Ok(aliases(rt, cells.tagged())?.into_iter().map(|alias| alias.source).collect())
}

fn patterns(cells: Sexp) -> impl Iterator<Item = String> {
    cells
        .cars()
        .map(|code| if code.ty() == Type::String { code.elt(0).text().into_owned() } else { code.name().to_owned() })
}

/// The strings of `"a"`, `a` or `c("a", b)`.
fn listed(code: Sexp) -> Vec<String> {
    match code.ty() {
        Type::Language => patterns(code.cdr()).collect(),
        Type::String => vec![code.elt(0).text().into_owned()],
        _ => vec![code.name().to_owned()],
    }
}

/// GNU R evaluates conditions at installation, with `utils` attached whatever the default packages are later.
fn condition_env(rt: &Runtime) -> Result<Env> {
    let names = ["packageVersion", "packageDescription", "compareVersion"].map(|name| rt.heap.symbol(name));
    let env = rt.heap.new_env(rt.heap.global_env);
    super::imports::promise_variables(rt, "utils", names.map(|name| Alias { variable: name, source: name }), env)?;
    Ok(env)
}

impl Directives {
    pub fn parse(rt: &Runtime, text: &str, file: &str) -> Result<Self> {
        let mut directives = Self::default();
        for directive in crate::syntax::parse_file(&rt.heap, text, file)? {
            directives.add(rt, directive)?;
        }
        Ok(directives)
    }

    fn add(&mut self, rt: &Runtime, code: Sexp) -> Result<()> {
        let (head, arguments) =
            if code.ty() == Type::Language { (code.car(), code.cdr()) } else { (Sexp::NIL, Sexp::NIL) };
        let kind = head.name();
        let import_from = || {
            Result::<_>::Ok(Import {
                package: name(rt, arguments.car())?,
                names: Some(aliases(rt, arguments.cdr().tagged())?),
                except: Vec::new(),
            })
        };
        match kind {
            "{" => arguments.cars().try_for_each(|directive| self.add(rt, directive))?,
            "if" => {
                let holds = rt.heap.as_logical(rt.eval(arguments.car(), condition_env(rt)?)?) == 1;
                let branch = if holds { arguments.cdr() } else { arguments.cddr() };
                branch.non_nil().map_or(Ok(()), |branch| self.add(rt, branch.car()))?;
            }
            "<-" | "=" if arguments.cadr().ty() == Type::Language && arguments.cadr().car().name() == "useDynLib" => {
                self.use_dyn_lib(rt, arguments.cadr().cdr())?.variable = name(rt, arguments.car())?;
            }
            "export" => self.exports.extend(aliases(rt, arguments.tagged())?),
            "exportPattern" => self.export_patterns.extend(patterns(arguments)),
            "exportClass" | "exportClasses" => self.export_classes.extend(names(rt, arguments)?),
            "exportClassPattern" => self.export_class_patterns.extend(patterns(arguments)),
            "exportMethods" => self.export_methods.extend(names(rt, arguments)?),
            "import" => {
                let (except, packages): (Vec<_>, Vec<_>) =
                    arguments.tagged().partition(|argument| argument.tag.name() == "except");
                let except: Vec<_> =
                    except.iter().flat_map(|except| listed(except.value)).map(|name| rt.heap.symbol(&name)).collect();
                let import = |package: Alias| Import { package: package.source, names: None, except: except.clone() };
                self.imports.extend(aliases(rt, packages.into_iter())?.into_iter().map(import));
            }
            "importFrom" => self.imports.push(import_from()?),
            "importClassFrom" | "importClassesFrom" => self.import_classes.push(import_from()?),
            "importMethodsFrom" => self.import_methods.push(import_from()?),
            "useDynLib" => _ = self.use_dyn_lib(rt, arguments)?,
            "S3method" if (2..=3).contains(&arguments.len()) => {
                let generic = arguments.car();
                let is_qualified = generic.ty() == Type::Language && generic.car().is(Known::DoubleColon);
                self.s3_methods.push(S3Method {
                    generic: name(rt, if is_qualified { generic.caddr() } else { generic })?,
                    class: name(rt, arguments.cadr())?,
                    function: arguments.cddr().non_nil().map(|cell| name(rt, cell.car())).transpose()?,
                    package: is_qualified.then(|| name(rt, generic.cadr())).transpose()?,
                });
            }
            _ => bail!("unknown namespace directive: {}", crate::syntax::deparse_line(&rt.heap, code)),
        }
        Ok(())
    }

    fn use_dyn_lib(&mut self, rt: &Runtime, arguments: Sexp) -> Result<&mut DynLib> {
        let library = name(rt, arguments.car())?;
        let index = self.libraries.iter().position(|known| known.name == library).unwrap_or_else(|| {
            let fixes = Default::default();
            self.libraries.push(DynLib {
                name: library,
                variable: Sexp::NIL,
                uses_registration: false,
                fixes,
                routines: Vec::new(),
            });
            self.libraries.len() - 1
        });
        let (options, routines): (Vec<_>, Vec<_>) =
            arguments.cdr().tagged().partition(|argument| matches!(argument.tag.name(), ".registration" | ".fixes"));
        let option = |name| options.iter().find(|option| option.tag.name() == name).map(|option| option.value);
        let mut given = option(".fixes").map(listed).unwrap_or_default().into_iter();
        let fixes = [(); 2].map(|()| given.next().unwrap_or_default());
        let fixed = |alias: Alias| Alias {
            variable: rt.heap.symbol(&[&fixes[0], alias.variable.name(), &fixes[1]].concat()),
            ..alias
        };
        let entry = &mut self.libraries[index];
        entry.routines.extend(aliases(rt, routines.into_iter())?.into_iter().map(fixed));
        if option(".registration").is_some_and(|flag| flag.name() == "T" || rt.heap.as_logical(flag) == 1) {
            (entry.uses_registration, entry.fixes) = (true, fixes);
        }
        Ok(entry)
    }
}
