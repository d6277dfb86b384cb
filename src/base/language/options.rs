//! `options`.

use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[
    function("options", "...", options).own_visibility(),
    function("getOption", "x, default = NULL", get_option).lazy(),
];

pub fn set_default_options(rt: &Runtime) {
    let numbers = [
        ("digits", 7),
        ("width", 80),
        ("scipen", 0),
        ("warn", 0),
        ("max.print", 99999),
        ("expressions", 5000),
        ("warning.length", 1000),
        ("nwarnings", 50),
    ];
    let flags = [
        ("keep.source", false),
        ("verbose", false),
        ("echo", false),
        ("useFancyQuotes", true),
        ("check.bounds", false),
        ("warnPartialMatchArgs", false),
        ("warnPartialMatchAttr", false),
        ("warnPartialMatchDollar", false),
        ("show.error.messages", true),
        ("showErrorCalls", true),
    ];
    let texts =
        [("OutDec", "."), ("encoding", "native.enc"), ("prompt", "> "), ("continue", "+ "), ("matprod", "default")];
    numbers.into_iter().for_each(|(name, value)| _ = rt.options.set(&rt.heap, name, rt.heap.int(value)));
    let defaults = ["datasets", "utils", "grDevices", "graphics", "stats", "methods"];
    rt.options.set(&rt.heap, "defaultPackages", rt.heap.strings(defaults));
    // Other packages read these, and `stats`, which would set them, may not have been loaded.
    rt.options.set(&rt.heap, "ts.eps", rt.heap.real(1e-5));
    rt.options.set(&rt.heap, "na.action", rt.heap.string("na.omit"));
    let contrasts = rt.heap.strings(["contr.treatment", "contr.poly"]);
    rt.options.set(
        &rt.heap,
        "contrasts",
        rt.heap.store_attr(contrasts, Known::Names, rt.heap.strings(["unordered", "ordered"])),
    );
    for name in ["show.signif.stars", "show.coef.Pvalues", "show.nls.convergence", "add.smooth"] {
        rt.options.set(&rt.heap, name, rt.heap.logical(true));
    }
    let paper = std::env::var("R_PAPERSIZE").ok().filter(|size| !size.is_empty());
    rt.options.set(&rt.heap, "papersize", rt.heap.string(paper.as_deref().unwrap_or("a4")));
    let timeout = std::env::var("R_DEFAULT_INTERNET_TIMEOUT").ok().and_then(|seconds| seconds.parse().ok());
    rt.options.set(&rt.heap, "timeout", rt.heap.int(timeout.filter(|&seconds| seconds > 0).unwrap_or(60)));
    flags.into_iter().for_each(|(name, value)| _ = rt.options.set(&rt.heap, name, rt.heap.logical(value)));
    texts.into_iter().for_each(|(name, value)| _ = rt.options.set(&rt.heap, name, rt.heap.string(value)));
}

fn get_option(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let name = rt.force(args.first()?)?;
    if name.ty() != Type::String || name.len() != 1 {
        bail!("'x' must be a character string");
    }
    match rt.options.get(&*name.elt(0).text()).non_nil() {
        Some(value) => Ok(value),
        None if rt.leads_to_missing(args.get("default")?) => Ok(Sexp::NIL),
        None => rt.force(args.get("default")?),
    }
}

fn options(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let requests = match *args.dots {
        [] => {
            let mut all: Vec<Tagged> = rt.options.all().tagged().collect();
            all.sort_by(|a, b| a.tag.name().cmp(b.tag.name()));
            rt.visible.set(true);
            return Ok(rt.heap.tagged_list(all.into_iter()));
        }
        [Tagged { tag, value }] if tag.is_nil() && matches!(value.ty(), Type::List | Type::Pairlist | Type::Nil) => {
            let requests = rt.heap.tagged_elements(value);
            if !requests.is_empty() && requests.iter().all(|request| request.tag.is_nil()) {
                bail!("list argument has no valid names");
            }
            requests
        }
        _ => args.dots.to_vec(),
    };
    rt.visible.set(requests.iter().any(|request| request.tag.is_nil()));
    let mut previous = Vec::new();
    for Tagged { tag, value } in requests {
        previous.push(match tag.non_nil() {
            Some(name) => Tagged::new(name, rt.options.set(&rt.heap, name, checked(rt, name.name(), value)?)),
            None if value.ty() == Type::String && !value.is_empty() => {
                let name = rt.heap.symbol_from_chars(value.elt(0));
                Tagged::new(name, rt.options.get(name))
            }
            None => bail!("invalid argument"),
        });
    }
    Ok(rt.heap.tagged_list(previous.into_iter()))
}

/// The value to store for an option that the runtime itself reads.
fn checked(rt: &Runtime, name: &str, value: Sexp) -> Result<Sexp> {
    let (least, most) = match name {
        "digits" => (1, 22),
        "width" => (10, 10_000),
        "expressions" => (25, 500_000),
        "warn" => (-i32::MAX, i32::MAX),
        "error" if value.ty().is_function() => return Ok(rt.heap.lcons(value, Sexp::NIL)),
        "error" if !matches!(value.ty(), Type::Nil | Type::Language | Type::Expression) => {
            bail!("invalid value for 'error'")
        }
        "max.print" | "nwarnings" | "warning.length" => {
            let allowed = if name == "warning.length" { 100..=8170 } else { 1..=i32::MAX };
            let number = rt.heap.coerce(value, Type::Integer)?.ints().first().copied();
            let number = number.filter(|number| allowed.contains(number));
            return number.map(|number| rt.heap.int(number)).ok_or_else(|| error!("invalid value for '{name}'"));
        }
        "keep.source" | "verbose" | "echo" | "check.bounds" if value.ty() != Type::Logical || value.len() != 1 => {
            bail!("invalid value for '{name}'")
        }
        "OutDec" if value.ty() != Type::String || value.len() != 1 => bail!("invalid value for 'OutDec'"),
        "OutDec" if value.elt(0).text().chars().count() != 1 => {
            rt.warning("'OutDec' must be a string of one character", rt.stack.current_call())?;
            return Ok(value);
        }
        _ => return Ok(value),
    };
    let number = rt.heap.as_int(value);
    if !(least..=most).contains(&number) {
        bail!("invalid '{name}' parameter, allowed {least}...{most}");
    } else if name == "expressions" {
        rt.stack.depth_limit.set(number as usize);
    }
    Ok(rt.heap.int(number))
}
