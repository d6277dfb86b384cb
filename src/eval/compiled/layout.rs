//! What all the code of one closure agrees on: which variable is in which slot, and which syntax means what it says.

use crate::eval::Runtime;
use crate::heap::{Env, Flag, Known, MOST_FORMALS, MOST_SLOTS, SYNTAX_BIT, Sexp, Type};
use std::cell::Cell;

/// Code that nests more deeply is left to the tree walker.
pub(super) const DEEPEST: usize = 100;

#[derive(Default)]
pub struct Layout {
    /// What its frames say of themselves, or 0 for code that runs in environments with no slots.
    pub number: u64,
    /// The formals, and then the variables that the code assigns to.
    pub names: Vec<Sexp>,
    /// A bit for each of `Known::SYNTAX` that the code's surroundings redefine.
    pub redefined_outside: u64,
    /// The same for what the code itself may redefine.
    redefined_inside: u64,
    formal_count: usize,
    may_change_formals: bool,
    passes_arguments_on: bool,
}

/// The known symbol that a call starts with.
pub(super) fn head_of(code: Sexp) -> Option<Known> {
    (code.ty() == Type::Language).then(|| code.car().known())?
}

/// Whether code is a name that can be bound, other than `...` and its elements.
pub(super) fn is_variable(code: Sexp) -> bool {
    code.ty() == Type::Symbol && !code.flag(Flag::DOT_DOT) && !code.is(Known::Dots) && !code.is_constant()
}

fn binds_by_name(head: Sexp) -> bool {
    head.ty() == Type::Symbol && matches!(head.name(), "assign" | "delayedAssign" | "makeActiveBinding")
}

impl Layout {
    /// `None` if the formals are too many, or are not distinct names.
    pub fn of_closure(number: u64, formals: Sexp, body: Sexp, redefined_outside: u64) -> Option<Self> {
        let mut layout = Self { number, redefined_outside, ..Self::default() };
        for (index, name) in formals.cells().map(Sexp::tag).enumerate() {
            (index < MOST_FORMALS && name.ty() == Type::Symbol && layout.slot(name).is_none())
                .then(|| layout.add(name))?;
        }
        layout.formal_count = layout.names.len();
        formals.cars().chain([body]).for_each(|code| layout.scan(code, 0));
        layout.names.iter().for_each(|name| name.set_flag(Flag::SHADOWED, true));
        Some(layout)
    }

    /// Whether dispatch may ask for the arguments after the slots have stopped holding them.
    pub fn keeps_arguments(&self) -> bool {
        self.may_change_formals && self.passes_arguments_on
    }

    pub fn without_slots(code: Sexp, redefined_outside: u64) -> Self {
        let mut layout = Self { redefined_outside, ..Self::default() };
        layout.scan(code, 0);
        layout
    }

    fn add(&mut self, name: Sexp) {
        self.may_change_formals |= self.names[..self.formal_count].contains(&name);
        if let Some(syntax) = name.known().filter(|known| Known::SYNTAX.contains(known)) {
            self.redefined_inside |= 1 << syntax as u64;
        }
        if self.number != 0 && self.names.len() < MOST_SLOTS && !self.names.contains(&name) {
            self.names.push(name);
        }
    }

    fn add_quoted(&mut self, name: Sexp) {
        self.may_change_formals = true;
        if name.is_bare_scalar(Type::String) {
            let syntax = Known::SYNTAX.iter().find(|known| name.elt(0).has_bytes(known.name().as_bytes()));
            self.redefined_inside |= syntax.map_or(0, |&syntax| 1 << syntax as u64);
        }
    }

    fn scan(&mut self, code: Sexp, depth: usize) {
        match head_of(code) {
            _ if code.ty() != Type::Language || depth >= DEEPEST => return,
            Some(Known::Function | Known::Quote) => return,
            Some(Known::Assign | Known::AssignEquals | Known::For) => {
                let target =
                    std::iter::successors(Some(code.cadr()), |part| (part.ty() == Type::Language).then(|| part.cadr()));
                match target.take(DEEPEST).last() {
                    Some(name) if is_variable(name) => self.add(name),
                    Some(name) => self.add_quoted(name),
                    None => {}
                }
            }
            _ if binds_by_name(code.car()) => self.add_quoted(code.cadr()),
            _ => match code.car().name_bytes() {
                b"UseMethod" | b"NextMethod" | b"standardGeneric" | b".Internal" => self.passes_arguments_on = true,
                b"rm" | b"remove" | b"eval" | b"environment" => self.may_change_formals = true,
                _ => {}
            },
        }
        code.cars().for_each(|part| self.scan(part, depth + 1));
    }

    pub fn slot(&self, name: Sexp) -> Option<u8> {
        self.names.iter().position(|&known| known == name).map(|slot| slot as u8)
    }

    /// The syntax that a symbol is, unless it may have been redefined.
    pub fn syntax(&self, name: Sexp) -> Option<Known> {
        let redefined = self.redefined_outside | self.redefined_inside;
        name.known().filter(|known| Known::SYNTAX.contains(known) && redefined >> *known as u64 & 1 == 0)
    }
}

/// A bit for each of `Known::SYNTAX` that does not lead from `start` to base's own function.
#[inline(always)]
pub(super) fn redefined_syntax(rt: &Runtime, start: Env) -> u64 {
    let env = syntax_holder(start);
    recalled_syntax(rt, env).map_or_else(|| remember_syntax(rt, env), |known| known.redefined)
}

/// The nearest environment that may bind any syntax.
#[inline(always)]
fn syntax_holder(mut env: Env) -> Env {
    while !env.flag(Flag::OUTERMOST) && env.lacks(SYNTAX_BIT) {
        let Some(parent) = env.parent() else { break };
        env = parent;
    }
    env
}

#[inline(always)]
fn recalled_syntax(rt: &Runtime, env: Env) -> Option<SyntaxSeen> {
    let is_current = |known: &SyntaxSeen| known.env == env && known.epoch == rt.heap.lookups.epoch();
    rt.compiled.known_syntax.set(env).iter().find_map(|known| known.get().filter(is_current))
}

/// The syntax that a closure's code takes to be redefined, and where that was last seen to be so.
pub(super) struct ExpectedSyntax {
    holder: Cell<Sexp>,
    epoch: Cell<u64>,
    pub redefined: u64,
}

impl ExpectedSyntax {
    pub fn new(redefined: u64) -> Self {
        Self { holder: Cell::new(Sexp::NIL), epoch: Cell::new(0), redefined }
    }

    #[inline(always)]
    pub fn holds_from(&self, rt: &Runtime, start: Env) -> bool {
        let holder = syntax_holder(start);
        (holder == self.holder.get() && self.epoch.get() == rt.heap.lookups.epoch()) || self.holds_anew(rt, holder)
    }

    #[inline(never)]
    fn holds_anew(&self, rt: &Runtime, holder: Env) -> bool {
        let Some(known) = recalled_syntax(rt, holder) else { return remember_syntax(rt, holder) == self.redefined };
        if known.redefined == self.redefined {
            self.holder.set(holder.sexp());
            self.epoch.set(known.epoch);
        }
        known.redefined == self.redefined
    }
}

#[derive(Clone, Copy)]
struct SyntaxSeen {
    env: Env,
    epoch: u64,
    redefined: u64,
}

/// The syntax that is redefined as seen from a few lasting environments, such as the imports of a user of S7.
#[derive(Default)]
pub struct KnownSyntax([[Cell<Option<SyntaxSeen>>; 4]; 16]);

impl KnownSyntax {
    /// A few entries, the newest first. With one, two busy environments could keep pushing each other out.
    #[inline(always)]
    fn set(&self, env: Env) -> &[Cell<Option<SyntaxSeen>>; 4] {
        &self.0[env.scattered() % self.0.len()]
    }
}

#[cold]
fn remember_syntax(rt: &Runtime, env: Env) -> u64 {
    let (epoch, redefined) = (rt.heap.lookups.epoch(), search_syntax(rt, env));
    if env.is_lasting() {
        env.ancestors().for_each(Env::note_searched);
        let mut newer = Some(SyntaxSeen { env, epoch, redefined });
        rt.compiled.known_syntax.set(env).iter().for_each(|entry| newer = entry.replace(newer));
    }
    redefined
}

#[cold]
fn search_syntax(rt: &Runtime, env: Env) -> u64 {
    let is_redefined = |known: &&Known| match rt.heap.sym(**known) {
        name if !name.flag(Flag::SHADOWED) && !name.flag(Flag::BASE_LOADED) => false,
        name => !rt.heap.find_binding(env, name).is_some_and(|binding| {
            binding.is_locked() && rt.builtin(binding.stored()).is_some_and(|own| own.name == known.name())
        }),
    };
    let redefined = Known::SYNTAX.iter().filter(is_redefined).fold(0, |bits, &known| bits | 1 << known as u64);
    if env.reaches_base() { redefined } else { !0 }
}
