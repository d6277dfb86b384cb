//! Environments: frames of bindings, as a pairlist or as a hash table of pairlists.
//!
//! Nothing here forces a promise or runs an active binding; the evaluator's `variables` does.

use super::{Binding, Name};
use crate::guard::Result;
use crate::heap::{Env, Flag, HIDDEN_BIT, Heap, Sexp, Symbol, Type};
use crate::object;

const DEFAULT_BUCKETS: usize = 29;

#[inline(always)]
fn bucket(table: Sexp, symbol: Sexp) -> usize {
    (symbol.symbol_hash() % table.plain_len() as u32) as usize
}

#[inline(always)]
fn find_cell(cells: Sexp, symbol: Sexp) -> Option<Binding> {
    cells.entries().find(|&(_, tag, _)| tag == symbol).map(|(cell, ..)| Binding::of(cell))
}

/// The binding in an environment that has no hash table.
#[inline(never)]
fn find_in_frame(env: Env, symbol: Sexp) -> Option<Binding> {
    if let Some(slot) = env.slot_of(symbol) {
        return env.is_bound(slot).then(|| Binding::in_slot(env, slot));
    } else if env.lacks_unslotted(symbol.name_bit()) {
        return None;
    } else if symbol.name_bit() == HIDDEN_BIT && env.hidden(symbol).is_some() {
        env.reveal();
    }
    find_cell(env.unslotted(), symbol)
}

impl Env {
    /// This environment and those that enclose it, short of the empty one.
    #[inline]
    pub fn ancestors(self) -> impl Iterator<Item = Env> + Clone {
        std::iter::successors(Some(self), |env| env.parent()).take_while(|env| env.parent().is_some())
    }

    /// Installs a frame and a hash table built elsewhere, as unserializing and `SET_FRAME` do.
    pub fn set_bindings(self, frame: Sexp, table: Sexp) {
        let table = if table.is_empty() { Sexp::NIL } else { table };
        self.note_rebuilt();
        self.link_frame(frame);
        self.link_hash_table(table);
        let names = table.elts().into_iter().chain([frame]).flat_map(Sexp::cells).map(Sexp::tag);
        let names = names.inspect(|name| name.set_flag(Flag::SHADOWED, true));
        self.summarise(names.fold(0, |bits, name| bits | name.name_bit()));
        if !table.is_nil() {
            rehash_if_foreign(table);
            count_used_buckets(table);
        }
    }
}

impl Heap {
    /// A hashed environment.
    pub fn new_env(&self, parent: Env) -> Env {
        self.sized_env(parent, DEFAULT_BUCKETS)
    }

    /// The binding of `name` in `env` itself.
    #[inline(always)]
    pub fn binding(&self, env: Env, name: impl Name) -> Option<Binding> {
        let (symbol, table) = (name.symbol(self), env.hash_table());
        if !table.is_nil() {
            find_cell(table.elt(bucket(table, symbol)), symbol)
        } else if env.flag(Flag::BASE_FRAME) {
            self.base_binding(symbol)
        } else if env.lacks(symbol.name_bit()) {
            None
        } else {
            find_in_frame(env, symbol)
        }
    }

    #[inline(always)]
    pub fn base_binding(&self, symbol: Sexp) -> Option<Binding> {
        if !symbol.flag(Flag::BASE_LOADED) {
            self.load_base(symbol);
        }
        (Symbol::of(symbol).base_value() != Sexp::UNBOUND).then_some(Binding::of(symbol))
    }

    /// Binds a variable of the runtime's own in base, unlocked.
    pub fn define_in_base(&self, name: &str, value: Sexp) -> Symbol {
        let symbol = Symbol::of(self.symbol(name));
        symbol.set_flag(Flag::BASE_LOADED, true);
        symbol.set_base_value(value);
        self.base_listing.take();
        symbol
    }

    #[cold]
    fn load_base(&self, symbol: Sexp) {
        let made = self.beyond_memory_limit(|| self.services.load_base(self, symbol.name()));
        // Only now, so that a failure to make it does not lose it.
        symbol.set_flag(Flag::BASE_LOADED, true);
        if let Some(value) = made {
            Symbol::of(symbol).set_base_value(value.frozen());
            symbol.set_flag(Flag::LOCKED, true);
            self.loaded_base.borrow_mut().push(symbol);
        }
    }

    /// The public name that the base library has for `value`.
    pub fn name_in_base(&self, value: Sexp) -> Option<Sexp> {
        let is_name = |&name: &Sexp| Symbol::of(name).base_value() == value && !self.services.is_private(name.name());
        self.loaded_base.borrow().iter().copied().find(is_name)
    }

    /// The nearest binding of `symbol` in `env` or an enclosure.
    #[inline(always)]
    pub fn find_binding(&self, mut env: Env, symbol: Sexp) -> Option<Binding> {
        if !symbol.flag(Flag::SHADOWED) {
            return env.reaches_base().then(|| self.base_binding(symbol))?;
        }
        let bit = symbol.name_bit();
        loop {
            if !env.lacks(bit) {
                if !env.hash_table().is_nil() || env.flag(Flag::BASE_FRAME) {
                    break;
                } else if let Some(binding) = find_in_frame(env, symbol) {
                    return Some(binding);
                }
            }
            env = env.parent()?;
        }
        match self.lookups.recall(symbol, env) {
            Some(found) => found.non_nil().map(Binding::of),
            None => self.search(env, symbol),
        }
    }

    /// The same from a hashed environment. A search from one that is meant to last is remembered.
    #[inline(never)]
    pub fn search(&self, mut start: Env, symbol: Sexp) -> Option<Binding> {
        while !start.is_lasting() {
            if let Some(binding) = self.binding(start, symbol) {
                return Some(binding);
            }
            start = start.parent()?;
        }
        if let Some(found) = self.lookups.recall(symbol, start) {
            return found.non_nil().map(Binding::of);
        }
        let mut passed = start.ancestors().inspect(|env| env.note_searched());
        let found = passed.find_map(|env| self.binding(env, symbol));
        let found = found.map_or(Sexp::NIL, Binding::cell);
        self.lookups.remember(symbol, start, found);
        found.non_nil().map(Binding::of)
    }

    /// The stored value of `name` in `env` itself.
    #[inline]
    pub fn stored(&self, env: Env, name: impl Name) -> Option<Sexp> {
        self.binding(env, name).map(Binding::stored)
    }

    /// Binds `name` in `env`, replacing an active binding's function rather than calling it.
    pub fn bind(&self, env: Env, name: impl Name, value: Sexp) -> Result<Binding> {
        let symbol = name.symbol(self);
        match self.binding(env, symbol) {
            Some(binding) if binding.is_locked() => {
                bail!("cannot change value of locked binding for '{}'", symbol.name())
            }
            Some(binding) => {
                binding.store(value);
                Ok(binding)
            }
            None => self.add_binding(env, symbol, value),
        }
    }

    /// Changes one of the base library's variables, which R code may not.
    pub fn update_base(&self, name: &str, value: Sexp) {
        if value.ty().is_function() {
            self.lookups.advance();
        }
        self.base_binding(self.symbol(name)).inspect(|binding| binding.store(value));
    }

    /// Binds a symbol that has no binding in `env`.
    pub fn add_binding(&self, env: Env, symbol: Sexp, value: Sexp) -> Result<Binding> {
        if env.flag(Flag::LOCKED) {
            bail!("cannot add bindings to a locked environment");
        } else if env == self.empty_env {
            bail!("cannot assign values in the empty environment");
        }
        self.lookups.forget(env, symbol);
        if env.flag(Flag::BASE_FRAME) {
            Symbol::of(symbol).set_base_value(value);
            self.base_listing.take();
            return Ok(Binding::of(symbol));
        } else if let Some(slot) = env.slot_of(symbol) {
            if env.bind_slot(slot, value) {
                return Ok(Binding::in_slot(env, slot));
            }
            env.spill();
        }
        let cell = self.binding_cell(symbol, value, false);
        if env.hash_table().is_nil() {
            env.push_cell(cell)
        } else {
            insert(self.table_with_room(env), cell)
        }
        env.note_unslotted(symbol.name_bit());
        Ok(Binding::of(cell))
    }

    /// The table grows as GNU R's does, since the order of an environment's names is visible.
    /// Its true length is the number of buckets in use when it was made, plus the bindings added since.
    fn table_with_room(&self, env: Env) -> Sexp {
        let table = env.hash_table();
        let (used, size) = (table.true_len() as f64, table.plain_len() as f64);
        if used <= size * 0.85 {
            return table;
        }
        let larger = self.vector(Type::List, (size * 1.2).max(size + 1.0) as usize);
        table.elts().iter().flat_map(|chain| chain.cells()).for_each(|cell| insert(larger, cell));
        env.link_hash_table(larger);
        count_used_buckets(larger);
        larger
    }

    /// Removes a binding, and says whether there was one.
    pub fn unbind(&self, env: Env, symbol: Sexp) -> Result<bool> {
        if env.flag(Flag::BASE_FRAME) {
            bail!("cannot remove variables from the base environment");
        } else if env.flag(Flag::LOCKED) {
            bail!("cannot remove bindings from a locked environment");
        }
        let Some(binding) = self.binding(env, symbol) else { return Ok(false) };
        self.lookups.forget(env, symbol);
        if env.slot_of(symbol).is_some_and(|slot| env.unbind_slot(slot)) {
            return Ok(true);
        }
        let (cell, table) = (binding.cell(), env.hash_table());
        let chain = if table.is_nil() { env.unslotted() } else { table.elt(bucket(table, symbol)) };
        match chain.cells().find(|previous| previous.cdr() == cell) {
            Some(previous) => previous.link_cdr(cell.cdr()),
            None if table.is_nil() => env.link_frame(cell.cdr()),
            None => {
                table.link_elt(bucket(table, symbol), cell.cdr());
                table.set_true_len(table.true_len() - isize::from(cell.cdr().is_nil()));
            }
        }
        cell.set_car(Sexp::UNBOUND);
        Ok(true)
    }

    /// The bindings of `env`, in the order of `names(env)`.
    pub fn bindings(&self, env: Env) -> Vec<Binding> {
        if env.flag(Flag::BASE_FRAME) {
            return self.base_symbols().into_iter().filter_map(|symbol| self.base_binding(symbol)).collect();
        }
        let hashed = env.hash_table().elts().into_iter().flat_map(Sexp::cells).map(Binding::of);
        hashed.chain(env.variables().into_iter().map(|variable| Binding::of_variable(env, variable))).collect()
    }

    /// The public names of base in the order of their bytes, found without making any of its functions.
    fn base_symbols(&self) -> Vec<Sexp> {
        if self.base_listing.borrow().is_empty() {
            let mut all = self.all_symbols();
            all.retain(|&symbol| Symbol::of(symbol).base_value() != Sexp::UNBOUND);
            all.extend(self.services.base_names().into_iter().map(|name| self.symbol(name)));
            all.retain(|symbol| !self.services.is_private(symbol.name()));
            all.sort_unstable_by(|a, b| a.name_bytes().cmp(b.name_bytes()));
            all.dedup();
            self.base_listing.replace(all);
        }
        self.base_listing.borrow().clone()
    }

    /// The symbols that `ls` names.
    pub fn bound_symbols(&self, env: Env, with_hidden: bool, sorted: bool) -> Vec<Sexp> {
        let mut symbols = match env.flag(Flag::BASE_FRAME) {
            true => self.base_symbols(),
            false => self.bindings(env).into_iter().map(Binding::symbol).collect(),
        };
        symbols.retain(|symbol| with_hidden || !symbol.name_bytes().starts_with(b"."));
        if sorted {
            symbols.sort_by_cached_key(|symbol| object::collation_key(self, symbol.printname()));
        }
        symbols
    }

    /// `ls`.
    pub fn binding_names(&self, env: Env, with_hidden: bool, sorted: bool) -> Sexp {
        self.strings_of(self.bound_symbols(env, with_hidden, sorted).into_iter().map(Sexp::printname))
    }

    pub fn lock_environment(&self, env: Env, with_bindings: bool) {
        env.set_flag(Flag::LOCKED, true);
        if with_bindings {
            self.bindings(env).into_iter().for_each(|binding| binding.set_locked(true));
        }
    }

    pub fn make_active_binding(&self, env: Env, symbol: Sexp, function: Sexp) -> Result<()> {
        if !function.ty().is_function() {
            bail!("not a function");
        } else if self.binding(env, symbol).is_some_and(|binding| !binding.is_active()) {
            bail!("symbol already has a regular binding");
        }
        self.bind(env, symbol, function)?.cell().set_flag(Flag::ACTIVE, true);
        Ok(())
    }

    /// The binding of `symbol` in `env` itself, which must have one.
    pub fn existing_binding(&self, env: Env, symbol: Sexp) -> Result<Binding> {
        self.binding(env, symbol).ok_or_else(|| error!("no binding for \"{}\"", symbol.name()))
    }

    pub fn active_function(&self, env: Env, symbol: Sexp) -> Result<Sexp> {
        let binding = Some(self.existing_binding(env, symbol)?).filter(|binding| binding.is_active());
        binding.map(Binding::stored).ok_or_else(|| error!("no active binding for \"{}\"", symbol.name()))
    }
}

fn insert(table: Sexp, cell: Sexp) {
    let bucket = bucket(table, cell.tag());
    table.set_true_len(table.true_len() + 1);
    cell.link_cdr(table.elt(bucket));
    table.link_elt(bucket, cell);
}

/// The hash of a name that is not ASCII depends on whether C's `char` has a sign, so on where the table was saved.
fn rehash_if_foreign(table: Sexp) {
    let is_in_place = |index| table.elt(index).cells().all(|cell| bucket(table, cell.tag()) == index);
    if !(0..table.plain_len()).all(is_in_place) {
        let cells: Vec<_> = table.elts().into_iter().flat_map(Sexp::cells).collect();
        (0..table.plain_len()).for_each(|index| table.link_elt(index, Sexp::NIL));
        cells.into_iter().for_each(|cell| insert(table, cell));
    }
}

fn count_used_buckets(table: Sexp) {
    table.set_true_len(table.elts().iter().filter(|chain| !chain.is_nil()).count() as isize);
}
