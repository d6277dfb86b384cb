//! S3 dispatch: finding methods and calling them, as `UseMethod` does.

use super::{Group, Runtime, TaggedList, match_arguments};
use crate::guard::Result;
use crate::heap::{Closure, Env, Flag, Known, Sexp, Type};
use crate::object::Binding;
use crate::object::Tagged;
use crate::release::Change;

/// A method, and how it was found.
#[derive(Clone, Copy)]
pub(super) struct Method {
    pub function: Sexp,
    pub symbol: Sexp,
    /// The classes that were tried, or `NULL`. From `position` on they are `.Class`: the one that was matched, and
    /// those that are left for `NextMethod`.
    pub classes: Sexp,
    pub position: usize,
    pub group: Option<Group>,
}

impl Runtime {
    /// The classes that S3 dispatch tries for `x`.
    #[inline]
    pub fn dispatch_classes(&self, x: Sexp) -> Result<Sexp> {
        match x.class().non_nil() {
            Some(class) if x.flag(Flag::S4) && !class.is_empty() => self.s4_lineage(class),
            Some(class) => Ok(self.heap.hold(class)),
            None => Ok(self.methods.implicit_class(&self.heap, x)),
        }
    }

    /// The method `generic.class`, visible from `env` or registered.
    pub fn find_method(&self, generic: &str, class: &[u8], env: Env) -> Result<Option<(Sexp, Sexp)>> {
        self.method_named(self.heap.symbol_from_bytes(&[generic.as_bytes(), b".", class].concat()), env)
    }

    #[inline(always)]
    fn method_named(&self, symbol: Sexp, env: Env) -> Result<Option<(Sexp, Sexp)>> {
        let binding = match symbol.flag(Flag::SHADOWED) {
            false => self.heap.base_binding(symbol),
            true => return self.shadowed_method(symbol, env),
        };
        let base = binding.map(|binding| self.value(binding)).transpose()?;
        Ok(base.filter(|method| method.ty().is_function()).map(|method| (symbol, method)))
    }

    #[inline(never)]
    fn shadowed_method(&self, symbol: Sexp, env: Env) -> Result<Option<(Sexp, Sexp)>> {
        let (h, mut top) = (&self.heap, env);
        while !top.is_lasting() && !top.has_attributes() && h.binding(top, symbol).is_none() {
            let Some(parent) = top.parent() else { break };
            top = parent;
        }
        let binding = match self.methods.recall(h, symbol, top) {
            Some(binding) => binding,
            None if top.is_lasting() && h.top_env(env, Sexp::NIL) == top => {
                let (visible, own) = (h.search(top, symbol), h.binding(top, symbol));
                let found = own.or_else(|| h.binding(self.methods.s3_table, symbol)).or(visible);
                let found = found.or_else(|| h.base_binding(symbol)).map_or(Sexp::NIL, |binding| binding.0);
                self.methods.remember(h, symbol, top, found);
                found
            }
            None => return self.search_method(symbol, env),
        };
        match binding.non_nil().map(|binding| self.value(Binding(binding))).transpose()? {
            Some(value) if !value.ty().is_function() => self.search_method(symbol, env),
            method => Ok(method.map(|method| (symbol, method))),
        }
    }

    #[cold]
    fn search_method(&self, symbol: Sexp, env: Env) -> Result<Option<(Sexp, Sexp)>> {
        // Registered methods come after the caller's own namespace, and before the search path.
        let top = self.heap.top_env(env, Sexp::NIL);
        // A generic's own table has `NULL` for the methods of another generic of its name.
        let is_masked = !env.attr(Known::OwnMethods).is_nil() && self.heap.binding(env, symbol).is_some();
        let registered = (!is_masked).then_some(self.methods.s3_table);
        let local = env.ancestors().take_while(|&env| env != top).chain([top]).chain(registered);
        for env in local {
            if let Some(method) = self.get_local(env, symbol)?.filter(|method| method.ty().is_function()) {
                return Ok(Some((symbol, method)));
            }
        }
        let outer = top.parent().filter(|env| env.reaches_base()).unwrap_or(self.heap.base_env);
        Ok(self.function_binding(outer, symbol)?.map(|method| (symbol, method)))
    }

    /// The first of `classes`, from position `first` on, that has a method for `generic` or for its group.
    pub(super) fn select_method(
        &self,
        generic: Sexp,
        group: Option<Group>,
        (classes, first): (Sexp, usize),
        env: Env,
    ) -> Result<Option<Method>> {
        let h = &self.heap;
        for position in first..classes.len() {
            let class = classes.elt(position);
            if let Some((symbol, function)) = self.method_named(self.methods.method_name(h, generic, class), env)?
                // It only looks like a method.
                && symbol.name_bytes() != b"sort.list"
            {
                return Ok(Some(Method { function, symbol, classes, position, group: None }));
            } else if let Some(name) = group.map(|group| h.sym(group.name()))
                && let Some((symbol, function)) = self.method_named(self.methods.method_name(h, name, class), env)?
            {
                return Ok(Some(Method { function, symbol, classes, position, group }));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    pub(super) fn default_name(&self, generic: Sexp) -> Sexp {
        self.methods.method_name(&self.heap, generic, self.heap.sym(Known::Default).printname())
    }

    pub(super) fn default_method(&self, generic: Sexp, env: Env) -> Result<Option<Method>> {
        let found = self.method_named(self.default_name(generic), env)?;
        Ok(found.map(|(symbol, function)| Method { function, symbol, classes: Sexp::NIL, position: 0, group: None }))
    }

    /// Calls a method with the variables that say how it was chosen. `extra` are further ones, such as `.Method`.
    pub(super) fn call_method(
        &self,
        generic: Sexp,
        method: Method,
        extra: &[Tagged],
        call: Sexp,
        args: &[Tagged],
        env: Env,
    ) -> Result<Sexp> {
        if let Some(observer) = self.observer.get() {
            observer.method(self, generic.name(), method.symbol, method.function);
        }
        if method.function.ty() == Type::Builtin {
            let is_generic_itself =
                self.builtin(method.function).is_some_and(|builtin| builtin.generic == Some(generic.name()));
            return self.apply_primitive(method.function, call, args, env, !is_generic_itself);
        } else if method.function.ty() != Type::Closure {
            return self.apply(method.function, call, args, env);
        }
        self.heap.scoped(|| {
            let (h, variables) = (&self.heap, &mut TaggedList::new());
            let remaining = match method.classes {
                all if method.position == 0 && all.ty() == Type::String && !all.has_attributes() => all,
                all => h.copy_vector(Type::String, &all.elts()[method.position..]),
            };
            variables.push(Tagged::new(h.sym(Known::Generic), h.string_of(generic.printname())));
            variables.push(Tagged::new(h.sym(Known::DotClass), remaining));
            extra.iter().for_each(|&variable| variables.push(variable));
            if let Some(group) = method.group {
                variables.push(Tagged::new(h.sym(Known::Group), h.string_of(h.sym(group.name()).printname())));
            }
            self.apply_closure(
                Closure::of(method.function),
                self.heap.lcons(method.symbol, call.cdr()),
                args,
                env,
                variables,
            )
        })
    }

    /// `UseMethod(generic, object)` in the frame `env`. Gives the method's value, which that is to return.
    pub fn use_method(&self, generic: Sexp, object: Option<Sexp>, env: Env) -> Result<Sexp> {
        let Some(frame) = self.stack.frame_of(env) else { bail!("UseMethod called from outside a function") };
        let args = self.stack.arguments(&frame);
        let object = match object {
            Some(object) => object,
            None => self.force(self.first_argument(frame.function.formals(), &args)?)?,
        };
        let classes = self.dispatch_classes(object)?;
        // Methods are found from the call's environment, and then from the generic's own if that is a local one.
        let home = frame.function.env();
        let info = self.heap.stored(home, Known::Namespace).and_then(Sexp::as_env);
        let own_methods = info.and_then(|info| self.heap.stored(info, Known::OwnMethods));
        let from = own_methods
            .and_then(|generics| self.heap.stored(generics.as_env()?, generic)?.as_env())
            .unwrap_or(frame.caller);
        let places = [from].into_iter().chain((info.is_none() && !home.flag(Flag::BASE_FRAME)).then_some(home));
        let mut method = None;
        for env in places.clone() {
            method = if method.is_some() { method } else { self.select_method(generic, None, (classes, 0), env)? };
        }
        // The default packages have methods too, which are registered when they are attached.
        if method.is_none() && object.is_object() && self.library.autoload(self, Sexp::NIL, self.heap.global_env)? {
            method = self.select_method(generic, None, (classes, 0), from)?;
        }
        for env in places.chain([home]) {
            method = if method.is_some() { method } else { self.default_method(generic, env)? };
        }
        if method.is_none() && self.library.autoload(self, Sexp::NIL, self.heap.global_env)? {
            return self.use_method(generic, Some(object), env);
        }
        let Some(method) = method else {
            let quoted: Vec<_> = classes.elts().iter().map(|class| format!("'{}'", class.text())).collect();
            let class =
                if quoted.len() == 1 { classes.elt(0).text() } else { format!("c({})", quoted.join(", ")).into() };
            bail!("no applicable method for '{}' applied to an object of class \"{class}\"", generic.name());
        };
        // The generic's local variables are the method's too.
        let is_formal =
            |function: Sexp, name| Closure::of(function).formals().cells().any(|formal| formal.tag() == name);
        let mut locals = TaggedList::new();
        if method.function.ty() == Type::Closure
            && env.frame().len() > frame.function.formals().len()
            && !self.heap.follows(Change::MethodsGetNoLocals)
        {
            let is_local = |variable: &Tagged| {
                !is_formal(frame.function.sexp(), variable.tag) && !is_formal(method.function, variable.tag)
            };
            locals.extend(env.frame().tagged().filter(is_local).filter(|variable| !is_dispatch_variable(variable.tag)));
        }
        locals.extend((from != frame.caller).then(|| Tagged::new(self.heap.sym(Known::GenericEnv), from.sexp())));
        self.call_method(generic, method, &locals, frame.call, &args, frame.caller)
    }

    /// The argument that a closure dispatches on: the one for its first formal, or else the first one.
    pub(super) fn first_argument(&self, formals: Sexp, args: &[Tagged]) -> Result<Sexp> {
        let may_name_first =
            |arg: &Tagged| !arg.tag.is_nil() && formals.tag().name_bytes().starts_with(arg.tag.name_bytes());
        let index = match args.first() {
            None => return Ok(Sexp::NIL),
            Some(first) if first.tag == formals.tag() || formals.is_nil() => 0,
            Some(first) if first.tag.is_nil() && !args.iter().any(may_name_first) => 0,
            Some(_) => match_arguments(&self.heap, formals, args)?.source(0).unwrap_or(0),
        };
        Ok(Some(args[index].value).filter(|&value| value != Sexp::MISSING).unwrap_or(Sexp::NIL))
    }
}

fn is_dispatch_variable(name: Sexp) -> bool {
    matches!(name.name(), ".Generic" | ".Class" | ".Method" | ".Group" | ".GenericDefEnv" | ".S4_later")
}
