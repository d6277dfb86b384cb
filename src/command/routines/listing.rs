//! `rsub routines`: what a package registers, and where its R code uses it.

use crate::command::Session;
use crate::embed::Error;
use crate::embed::packages::{Callable, Loaded};
use crate::heap::{Closure, Env, Sexp, Type};
use crate::native::{Convention, SINGLE};

pub struct Listed {
    pub interface: &'static str,
    pub name: String,
    pub r_name: Option<String>,
    pub arity: Option<usize>,
    pub types: Option<Vec<&'static str>>,
}

/// A call of a routine in a package's R code.
pub struct Usage {
    pub function: String,
    pub call: String,
}

impl From<&Callable> for Listed {
    fn from(callable: &Callable) -> Self {
        let type_name =
            |&code: &u32| if code == SINGLE { "single" } else { Type::from_code(code).map_or("unknown", Type::name) };
        Self {
            interface: callable.convention.name(),
            name: callable.routine.name.clone(),
            r_name: callable.r_name.clone(),
            arity: callable.routine.arity,
            types: callable.routine.types.as_ref().map(|types| types.iter().map(type_name).collect()),
        }
    }
}

impl Session {
    pub fn routines(&self, package: &str) -> Result<Vec<Listed>, Error> {
        self.run(|rt| Ok(Loaded::get(rt, package)?.routines.iter().map(Listed::from).collect()))
    }

    /// A routine, and each call that passes it on, by the name of the function that the call is in.
    pub fn explain(&self, package: &str, name: &str) -> Result<(Listed, Vec<Usage>), Error> {
        self.run(|rt| {
            let loaded = Loaded::get(rt, package)?;
            let (routine, mut usages) = (loaded.routine(name, None)?, Vec::new());
            let namespace = loaded.namespace.ok_or_else(|| error!("{package} is a library, and has no R code"))?;
            for name in rt.heap.binding_names(Env::of(namespace), true, true).elts() {
                // Something that cannot be loaded, such as an S4 table, is not a function.
                let value = rt.catching_errors(|| rt.get_local(Env::of(namespace), rt.heap.symbol_from_chars(name)))?;
                let functions = value.ok().flatten().filter(|value| value.ty() == Type::Closure);
                let mut pending: Vec<_> = functions
                    .into_iter()
                    .flat_map(|f| [Closure::of(f).body().expression(), Closure::of(f).formals()])
                    .collect();
                while let Some(code) = pending.pop() {
                    if code.ty() == Type::Language && uses(code, &routine) {
                        let call = crate::syntax::deparse(&rt.heap, code, 100, crate::syntax::Control::DEFAULT, true)
                            .join("\n");
                        usages.push(Usage { function: name.text().into_owned(), call });
                    } else if code.ty().is_cons() {
                        pending.extend(code.cars().collect::<Vec<_>>().into_iter().rev());
                    }
                }
            }
            Ok((Listed::from(&routine), usages))
        })
    }
}

fn uses(call: Sexp, routine: &Callable) -> bool {
    let is_variable = |x: Sexp| x.ty() == Type::Symbol && routine.r_name.as_deref() == Some(x.name());
    let is_interface =
        call.car().ty() == Type::Symbol && Convention::ALL.iter().any(|known| known.name() == call.car().name());
    let is_name =
        |x: Sexp| x.ty() == Type::String && x.len() == 1 && x.elt(0).text().eq_ignore_ascii_case(&routine.routine.name);
    call.cdr().cars().any(is_variable) || (is_interface && is_name(call.cadr()))
}
