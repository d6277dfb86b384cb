//! Matching strings by their beginnings: `pmatch` and `charmatch`.

use super::matching::canonical_strings;
use crate::base::prelude::*;
use std::collections::BTreeSet;

pub const TABLE: &[Builtin] = &[
    function("pmatch", "x, table, nomatch = NA_integer_, duplicates.ok = FALSE", partial_match),
    function("charmatch", "x, table, nomatch = NA_integer_", character_match),
];

/// Texts with their positions, in an order that keeps together those that begin alike.
type Index = BTreeSet<(Vec<u8>, usize)>;

fn index(h: &Heap, table: &[Sexp], positions: impl Iterator<Item = usize>) -> Result<Index> {
    h.afford(table.iter().map(|text| text.len() + 64).sum())?;
    Ok(positions.map(|position| (table[position].bytes().to_vec(), position)).collect())
}

fn beginning_with<'a>(index: &'a Index, prefix: &'a [u8]) -> impl Iterator<Item = &'a (Vec<u8>, usize)> {
    index.range((prefix.to_vec(), 0)..).take_while(move |(text, _)| text.starts_with(prefix))
}

fn partial_match(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (inputs, table) = (canonical_strings(rt, args, "x")?, canonical_strings(rt, args, "table")?);
    let (reuse, absent) = (args.flag("duplicates.ok")?, rt.heap.as_int(args.get("nomatch")?));
    // The first free position of each text, and for each position the next with the same text.
    rt.heap.afford(table.len() * 48)?;
    let mut first = hashbrown::HashMap::with_capacity_and_hasher(table.len(), foldhash::fast::FixedState::default());
    let mut next = rt.heap.scratch_of(None, table.len())?;
    for (position, &text) in table.iter().enumerate().rev() {
        next[position] = first.insert(text, Some(position)).flatten();
    }
    let mut used = rt.heap.scratch_of(false, table.len())?;
    let mut found = rt.heap.buffer(inputs.iter().map(|input| {
        let free = first.get_mut(input).filter(|_| !input.is_empty())?;
        let position = (*free)?;
        if !reuse {
            (*free, used[position]) = (next[position], true);
        }
        Some(position)
    }));
    let mut left =
        found.iter_mut().zip(&inputs).filter(|(found, input)| found.is_none() && !input.is_empty()).peekable();
    if left.peek().is_some() {
        let mut free = index(&rt.heap, &table, (0..table.len()).filter(|&position| !used[position]))?;
        for (found, input) in left {
            rt.check_interrupt()?;
            if let [only] = &beginning_with(&free, &input.bytes()).take(2).cloned().collect::<Vec<_>>()[..] {
                *found = Some(only.1);
                if !reuse {
                    free.remove(only);
                }
            }
        }
    }
    Ok(rt.heap.ints(found.into_iter().map(|at| at.map_or(absent, |at| at as i32 + 1))))
}

fn character_match(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (inputs, table) = (canonical_strings(rt, args, "x")?, canonical_strings(rt, args, "table")?);
    let (index, absent) = (index(&rt.heap, &table, 0..table.len())?, rt.heap.as_int(args.get("nomatch")?));
    Ok(rt.heap.ints(inputs.iter().map(|input| {
        let input = input.bytes();
        let mut candidates = beginning_with(&index, &input);
        match (candidates.next(), candidates.next()) {
            (None, _) => absent,
            (Some(first), second) if second.is_none_or(|second| first.0 == *input && second.0 != *input) => {
                first.1 as i32 + 1
            }
            _ => 0,
        }
    })))
}
