//! `rsub call`.

use super::data::{Input, Output};
use crate::command::Session;
use crate::embed::packages::Loaded;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Sexp, Type};
use crate::native::Convention;
use crate::object::Tagged;

pub struct CallRequest {
    /// A package, or `PACKAGE::FUNCTION`.
    pub target: String,
    /// The routine unless `target` names a function, and then the arguments.
    pub words: Vec<String>,
    pub interface: Option<String>,
    pub input: Input,
    pub output: Output,
}

impl Session {
    /// Makes the call and prints its result. Gives the exit status.
    pub fn call(&self, request: &CallRequest) -> i32 {
        self.conclude("", |rt| request.output.write(rt, result(rt, request)?))
    }
}

fn result(rt: &Runtime, request: &CallRequest) -> Result<Sexp> {
    let arguments =
        |words: &[String]| words.iter().map(|word| argument(rt, word, &request.input)).collect::<Result<Vec<_>>>();
    if let Some((package, name)) = request.target.rsplit_once("::") {
        let (package, head) = (package.trim_end_matches(':'), rt.heap.symbol(name));
        let function =
            if package == "base" { rt.base_function(name)? } else { Loaded::get(rt, package)?.function(rt, name)? };
        let (code, values): (Vec<_>, Vec<_>) = arguments(&request.words)?.into_iter().unzip();
        let promise = |(code, value): (&Tagged, Sexp)| Tagged::new(code.tag, rt.heap.forced_promise(code.value, value));
        let promises: Vec<_> = code.iter().zip(values).map(promise).collect();
        return rt.apply(function, rt.heap.language(head, code), &promises, rt.heap.global_env);
    }
    let loaded = Loaded::get(rt, &request.target)?;
    let Some((name, words)) = request.words.split_first() else {
        bail!("name a routine to call; `rsub routines {}` lists them", request.target)
    };
    let convention = Convention::ALL.into_iter().find(|known| Some(known.name()) == request.interface.as_deref());
    let routine = loaded.routine(name, convention)?;
    routine
        .call(rt, &arguments(words)?.into_iter().map(|(code, value)| Tagged::new(code.tag, value)).collect::<Vec<_>>())
}

/// The name and code in `[name=]expression` or `[name=]@FILE`, and its value.
fn argument(rt: &Runtime, word: &str, input: &Input) -> Result<(Tagged, Sexp)> {
    let named_file = word.split_once("=@").filter(|(name, _)| crate::syntax::is_syntactic_name(name));
    if let Some((name, reference)) = word.strip_prefix('@').map(|reference| ("", reference)).or(named_file) {
        let code = Tagged::new(rt.heap.tag_from_chars(rt.heap.chars(name)), rt.heap.symbol(&format!("@{reference}")));
        return Ok((code, input.read(rt, reference)?.retain()));
    }
    let [code] = crate::syntax::parse_file(&rt.heap, word.trim(), "argument")?[..] else {
        bail!("the argument '{word}' must be one R expression")
    };
    let is_named = code.ty() == Type::Language
        && code.car() == rt.heap.symbol("=")
        && matches!(code.cadr().ty(), Type::Symbol | Type::String);
    let code = if is_named {
        Tagged::new(rt.heap.symbol_from_chars(rt.heap.as_chars(code.cadr())), code.caddr())
    } else {
        code.into()
    };
    Ok((code, rt.eval(code.value, rt.heap.global_env)?.retain()))
}
