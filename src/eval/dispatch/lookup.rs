//! Finding the S3 method for a generic and some classes, and remembering it.

use crate::eval::s4;
use crate::eval::{Group, Runtime};
use crate::guard::Result;
use crate::heap::{Env, Flag, Heap, Known, Sexp, Type};
use crate::object::{Binding, Tagged};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub(super) struct Query {
    pub generic: Sexp,
    pub group: Option<Group>,
    /// A character vector, of which those from `first` on are tried.
    pub classes: Sexp,
    pub first: usize,
    pub tries_default: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Method {
    pub function: Sexp,
    pub symbol: Sexp,
    /// `.Generic`, `.Class` and perhaps `.Group`, as a tagged pairlist that is shared.
    pub variables: Sexp,
    pub is_default: bool,
}

/// What a query found from a namespace or the global environment, in one epoch of the heap's lookups.
pub(super) struct Choice {
    generic: Sexp,
    group: Option<Group>,
    tries_default: bool,
    /// Those that were to be tried.
    classes: SmallVec<[Sexp; 4]>,
    anchor: Env,
    epoch: u64,
    /// The names that were tried and had never been bound outside base.
    unshadowed: SmallVec<[Sexp; 4]>,
    /// The others, which a frame between the caller and the anchor might bind.
    shadowed: SmallVec<[Sexp; 2]>,
    found: Option<(Binding, Method)>,
}

/// The classes that S3 dispatch tries for `x`.
#[inline]
pub fn classes(rt: &Runtime, x: Sexp) -> Result<Sexp> {
    match x.class().non_nil() {
        Some(class) if x.flag(Flag::S4) && !class.is_empty() => s4::s4_lineage(rt, class),
        Some(class) => Ok(rt.heap.hold(class)),
        None => Ok(rt.methods.implicit_class(&rt.heap, x)),
    }
}

/// The method `generic.class`, visible from `env` or registered.
pub fn find_method(rt: &Runtime, generic: &str, class: &[u8], env: Env) -> Result<Option<Sexp>> {
    let name = rt.heap.symbol_from_bytes(&[generic.as_bytes(), b".", class].concat());
    Ok(Search::new(rt, env).find(name)?.map(|(_, function)| function))
}

/// The variables that tell a method how it was chosen. `classes` start with the one that was matched.
pub(super) fn dispatch_variables(h: &Heap, generic: Sexp, classes: &[Sexp], group: Option<Group>) -> Sexp {
    let text = |symbol: Sexp| h.string_of(symbol.printname());
    let always = [(Known::Generic, text(generic)), (Known::DotClass, h.copy_vector(Type::String, classes))];
    let all = always.into_iter().chain(group.map(|group| (Known::Group, text(h.sym(group.name())))));
    h.pairlist(all.map(|(name, value)| Tagged::new(h.sym(name), value.frozen())))
}

/// The nearest environment that lasts, unless one on the way changes where methods are looked for.
#[inline(always)]
fn anchor(h: &Heap, mut env: Env) -> Option<Env> {
    while !env.is_lasting() {
        if env.has_attributes() {
            return (env.is_marked() && !env.attr(Known::OwnMethods).is_nil()).then_some(env);
        } else if !env.hash_table().is_nil() && h.binding(env, Known::Namespace).is_some() {
            return None;
        }
        env = env.parent()?;
    }
    Some(env)
}

impl Query {
    /// The first class that has a method for the generic or for its group, as seen from `env`.
    #[inline(always)]
    pub fn select(&self, rt: &Runtime, env: Env) -> Result<Option<Method>> {
        match self.recall(rt, env) {
            Some(method) => Ok(method.inspect(|method| _ = rt.heap.hold(method.variables))),
            None => self.search(rt, env),
        }
    }

    #[inline(always)]
    fn hash(&self, anchor: Env, classes: &[Sexp]) -> usize {
        let start = self.generic.address() ^ (anchor.address() << 1) ^ usize::from(self.tries_default);
        let mix = |hash: usize, class: &Sexp| hash.rotate_left(7) ^ class.address();
        classes.iter().fold(start, mix).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40
    }

    /// What `select` would give, if that is remembered. It runs no code.
    #[inline(never)]
    pub fn recall(&self, rt: &Runtime, env: Env) -> Option<Option<Method>> {
        let anchor = anchor(&rt.heap, env).filter(|_| self.classes.is_plain(Type::String))?;
        let all = self.classes.elts();
        let classes = all.get(self.first..)?;
        let entry = rt.methods.choice(self.hash(anchor, classes)).borrow();
        let choice = entry.as_ref().filter(|choice| choice.anchor == anchor && choice.answers(self, classes))?;
        choice.is_valid(&rt.heap, env).then_some(())?;
        let Some((binding, method)) = choice.found else { return Some(None) };
        let function = binding.value_at_hand().filter(|value| value.ty().is_function())?;
        Some(Some(Method { function, ..method }))
    }

    #[cold]
    fn search(&self, rt: &Runtime, env: Env) -> Result<Option<Method>> {
        let (h, mut search) = (&rt.heap, Search::new(rt, env));
        let epoch = h.lookups.epoch();
        let found = search.select(self)?;
        if let Some(anchor) = anchor(h, env).filter(|_| search.is_repeatable && self.classes.is_plain(Type::String)) {
            let (shadowed, unshadowed): (Vec<_>, Vec<_>) =
                search.tried.iter().partition(|name| name.flag(Flag::SHADOWED));
            let choice = Choice {
                generic: self.generic,
                group: self.group,
                tries_default: self.tries_default,
                classes: self.classes.elts().iter().skip(self.first).copied().collect(),
                anchor,
                epoch,
                unshadowed: unshadowed.into(),
                shadowed: shadowed.into(),
                found,
            };
            if choice.is_valid(h, env) {
                anchor.ancestors().chain([h.base_env, h.base_namespace]).for_each(Env::note_searched);
                rt.methods.choice(self.hash(anchor, &choice.classes)).replace(Some(Box::new(choice)));
            }
        }
        Ok(found.map(|(_, method)| method))
    }
}

impl Choice {
    #[inline(always)]
    fn answers(&self, query: &Query, classes: &[Sexp]) -> bool {
        (self.generic, self.group, self.tries_default) == (query.generic, query.group, query.tries_default)
            && self.classes[..] == *classes
    }

    #[inline(always)]
    fn is_valid(&self, h: &Heap, mut env: Env) -> bool {
        if self.epoch != h.lookups.epoch() || self.unshadowed.iter().any(|name| name.flag(Flag::SHADOWED)) {
            return false;
        }
        while env != self.anchor && !self.shadowed.is_empty() {
            match env.parent() {
                Some(parent) if self.shadowed.iter().all(|&name| h.binding(env, name).is_none()) => env = parent,
                _ => return false,
            }
        }
        true
    }

    pub fn visit(&self, visit: &mut dyn FnMut(Sexp)) {
        self.classes.iter().copied().for_each(&mut *visit);
        self.found.inspect(|(_, method)| visit(method.variables));
    }
}

/// A search for methods from one environment.
struct Search<'a> {
    rt: &'a Runtime,
    env: Env,
    tried: Vec<Sexp>,
    /// Whether only a new or a removed binding could change what it finds.
    is_repeatable: bool,
}

impl<'a> Search<'a> {
    fn new(rt: &'a Runtime, env: Env) -> Self {
        Self { rt, env, tried: Vec::new(), is_repeatable: true }
    }

    fn select(&mut self, query: &Query) -> Result<Option<(Binding, Method)>> {
        let (h, classes) = (&self.rt.heap, query.classes.elts());
        let name = |generic: Sexp, class: &[u8]| h.symbol_from_bytes(&[generic.name_bytes(), b".", class].concat());
        for position in query.first..classes.len() {
            for group in [None].into_iter().chain(query.group.map(Some)) {
                let symbol =
                    name(group.map_or(query.generic, |group| h.sym(group.name())), &classes[position].utf8_bytes());
                // That one only looks like a method.
                if let Some((binding, function)) = self.find(symbol)?.filter(|_| symbol.name_bytes() != b"sort.list") {
                    let variables = dispatch_variables(h, query.generic, &classes[position..], group);
                    return Ok(Some((binding, Method { function, symbol, variables, is_default: false })));
                }
            }
        }
        let symbol = name(query.generic, b"default");
        let default = if query.tries_default { self.find(symbol)? } else { None };
        Ok(default.map(|(binding, function)| {
            let variables = dispatch_variables(h, query.generic, &[], None);
            (binding, Method { function, symbol, variables, is_default: true })
        }))
    }

    fn find(&mut self, name: Sexp) -> Result<Option<(Binding, Sexp)>> {
        let (h, env) = (&self.rt.heap, self.env);
        self.tried.push(name);
        if !name.flag(Flag::SHADOWED) {
            return self.first_function(name, [h.base_env].into_iter());
        }
        // Registered methods come after the caller's own namespace, and before its imports.
        let top = h.top_env(env, Sexp::NIL);
        // A generic's own table has `NULL` for the methods of another generic of its name.
        let is_masked = !env.attr(Known::OwnMethods).is_nil() && h.binding(env, name).is_some();
        let registered = (!is_masked).then_some(self.rt.methods.s3_table);
        let local = env.ancestors().take_while(|&env| env != top).chain([top]).chain(registered);
        // Base comes straight after the global environment: a method that is only attached is not found.
        let next = |&env: &Env| if env == h.global_env { Some(h.base_env) } else { env.parent() };
        let outer = next(&top).filter(|env| env.reaches_base()).unwrap_or(h.base_env);
        self.first_function(name, local.chain(std::iter::successors(Some(outer), next)))
    }

    fn first_function(&mut self, name: Sexp, places: impl Iterator<Item = Env>) -> Result<Option<(Binding, Sexp)>> {
        for binding in places.filter_map(|env| self.rt.heap.binding(env, name)) {
            let value = self.rt.value(binding)?;
            if value.ty().is_function() {
                return Ok(Some((binding, value)));
            }
            self.is_repeatable = false;
        }
        Ok(None)
    }
}
