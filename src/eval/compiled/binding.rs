//! Making the frame of a compiled closure's call.

use super::{Unit, expect_to_run};
use crate::eval::matching::{Matched, match_into};
use crate::eval::{Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Env, Flag, Known, Sexp, Type};
use crate::object::Tagged;
use smallvec::SmallVec;

/// A closure with more formals is not compiled, and a call with more arguments is matched in the general way.
const MOST: usize = 63;

pub struct Formals {
    /// The pairlist, or `Sexp::UNBOUND` for code that is no closure's body.
    pub source: Sexp,
    /// Each name, with its default.
    pub all: SmallVec<[[Sexp; 2]; 4]>,
    /// The position of `...`, or else the number of formals.
    before_dots: usize,
    /// All their bits in the summary of a frame.
    bits: u64,
    /// A bit for the first letter of each formal that a partial name could match.
    initials: u64,
}

fn initial(name: Sexp) -> u64 {
    name.name_bytes().first().map_or(!0, |letter| 1 << (letter % 64))
}

impl Formals {
    pub fn none() -> Self {
        Self { source: Sexp::UNBOUND, all: SmallVec::new(), before_dots: 0, bits: 0, initials: 0 }
    }

    pub fn of(source: Sexp) -> Option<Self> {
        let names: Box<[Sexp]> = source.cells().take(MOST + 1).map(Sexp::tag).collect();
        let is_new = |(index, name): (usize, &Sexp)| name.ty() == Type::Symbol && !names[..index].contains(name);
        (names.len() <= MOST && names.iter().enumerate().all(is_new)).then_some(())?;
        source.frozen().cells().for_each(|cell| cell.set_flag(Flag::COMPILED, true));
        source.cars().for_each(expect_to_run);
        let before_dots = names.iter().take_while(|name| !name.is(Known::Dots)).count();
        let bits = names.iter().fold(0, |bits, name| bits | name.name_bit());
        let initials = names[..before_dots].iter().fold(0, |bits, &name| bits | initial(name));
        let all = source.tagged().map(|formal| [formal.tag, formal.value.frozen()]).collect();
        Some(Self { source, all, before_dots, bits, initials })
    }

    #[inline(always)]
    fn has_dots(&self) -> bool {
        self.before_dots < self.all.len()
    }

    /// Puts the arguments in their slots, unless a name may be partial or the call is at fault.
    #[inline(always)]
    fn place_named(&self, rt: &Runtime, args: &[Tagged], env: Env) -> Option<()> {
        let (mut filled, mut placed) = (1_u64 << self.before_dots, 0_u64);
        (args.len() <= MOST).then_some(())?;
        for (index, arg) in args.iter().enumerate().filter(|(_, arg)| !arg.tag.is_nil()) {
            if let Some(formal) = self.all.iter().position(|&[name, _]| name == arg.tag) {
                (filled >> formal & 1 == 0).then(|| env.set_slot(formal as u8, arg.value))?;
                (filled, placed) = (filled | 1 << formal, placed | 1 << index);
            } else if self.initials & initial(arg.tag) != 0 {
                let is_longer = |[name, _]: &[Sexp; 2]| name.name_bytes().starts_with(arg.tag.name_bytes());
                (!self.all[..self.before_dots].iter().any(is_longer)).then_some(())?;
            }
        }
        let dots = &mut TaggedList::new();
        for (_, &arg) in args.iter().enumerate().filter(|(index, _)| placed >> index & 1 == 0) {
            let formal = filled.trailing_ones() as usize;
            if arg.tag.is_nil() && formal < self.before_dots {
                env.set_slot(formal as u8, arg.value);
                filled |= 1 << formal;
            } else {
                dots.push(arg);
            }
        }
        self.place_dots(rt, dots, env)
    }

    #[inline(always)]
    fn place_dots(&self, rt: &Runtime, dots: &[Tagged], env: Env) -> Option<()> {
        if dots.is_empty() {
            Some(())
        } else {
            self.has_dots().then(|| env.set_slot(self.before_dots as u8, rt.dots_list(dots)))
        }
    }

    #[cold]
    fn place_matched(&self, rt: &Runtime, args: &[Tagged], env: Env) -> Result<()> {
        let matched = &mut Matched::default();
        (0..self.all.len()).for_each(|formal| env.set_slot(formal as u8, Sexp::MISSING));
        match_into(&rt.heap, self.source, args, matched)?;
        for formal in 0..self.all.len() {
            matched.source(formal).inspect(|&source| env.set_slot(formal as u8, args[source].value));
        }
        self.place_dots(rt, &matched.dots, env);
        Ok(())
    }
}

impl Runtime {
    /// A new frame that binds each formal to its argument, its default or the missing marker.
    #[inline(always)]
    pub(in crate::eval) fn bind_in_slots(&self, unit: &Unit, parent: Env, args: &[Tagged]) -> Result<Env> {
        let (h, formals) = (&self.heap, &unit.formals);
        let env = h.slotted_env(parent, unit.outline.number, unit.outline.slots);
        if args.len() > formals.before_dots || args.iter().any(|arg| !arg.tag.is_nil()) {
            return self.bind_by_name(formals, args, env).and(Ok(env));
        }
        let argument = |formal| args.get(formal).map_or(Sexp::MISSING, |arg: &Tagged| arg.value);
        h.bind_formals(env, &formals.all, formals.bits, argument, |code| self.default_value(code, env));
        Ok(env)
    }

    #[inline(never)]
    fn bind_by_name(&self, formals: &Formals, args: &[Tagged], env: Env) -> Result<()> {
        if formals.place_named(self, args, env).is_none() {
            formals.place_matched(self, args, env)?;
        }
        let argument = |formal| env.slot(formal as u8);
        self.heap.bind_formals(env, &formals.all, formals.bits, argument, |code| self.default_value(code, env));
        Ok(())
    }
}
