//! Blocks that outlive their routine, and that nothing in the process points to at the end.

use super::Checker;
use super::findings::Occasion;
use super::records::Record;
use super::settings::Kind;
use crate::dylib::Loaded;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

/// A larger mapping is a sanitizer's shadow.
const LARGEST_MAPPING: usize = 1 << 36;
const CHUNK: usize = 1 << 16;

/// The checker knows a block by the start of its lead, which the search does not take for a pointer to it.
#[derive(Default)]
pub struct Orphans {
    /// The blocks that were live when their routine ended, and whether an error ended it.
    left: RefCell<BTreeMap<usize, (Occasion, bool)>>,
    /// Those that an external pointer has held.
    owned: RefCell<BTreeSet<usize>>,
}

impl Orphans {
    pub fn own(&self, block: &Record) {
        self.owned.borrow_mut().insert(block.object.start);
    }

    pub fn forget(&self, block: &Record) {
        self.left.borrow_mut().remove(&block.object.start);
        self.owned.borrow_mut().remove(&block.object.start);
    }
}

/// The process's own writable memory, but for the parts of the stacks that hold only what is stale.
fn writable_memory(stack: usize) -> io::Result<Vec<Range<usize>>> {
    let parse = |line: &str| {
        let (start, end) = line.split_once(" rw-p ")?.0.split_once('-')?;
        Some(usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?)
    };
    let (mut parts, signals) = (Vec::new(), super::signals::signal_stack());
    let maps = std::fs::read("/proc/self/maps")?;
    for part in String::from_utf8_lossy(&maps).lines().filter_map(parse).filter(|part| part.len() < LARGEST_MAPPING) {
        if part.contains(&stack) {
            parts.push(stack..part.end);
        } else if part.contains(&signals.start) {
            parts.extend([part.start..signals.start, signals.end..part.end]);
        } else {
            parts.push(part);
        }
    }
    Ok(parts)
}

/// Takes out of `lost` each block that `roots` lead to. Old code points just before an array, to count from 1.
fn rescue(lost: &mut BTreeMap<usize, Record>, mut roots: Vec<(Range<usize>, usize)>) -> io::Result<()> {
    // Through the file, memory that another thread has unmapped is an error and not a fault.
    let (memory, mut buffer, zeros) = (File::open("/proc/self/mem")?, vec![0; CHUNK], vec![0; CHUNK]);
    while let Some((part, start)) = roots.pop() {
        let (Some(first), Some(last)) = (lost.values().next(), lost.values().next_back()) else { break };
        let (low, high) = (first.object.start, last.object.end);
        let length = part.end.saturating_sub(start).min(CHUNK);
        if length == 0 || memory.read_exact_at(&mut buffer[..length], start as u64).is_err() {
            continue;
        }
        roots.push((part, start + length));
        let words = if buffer[..length] == zeros[..length] { &[] } else { buffer[..length].as_chunks().0 };
        for word in words.iter().map(|word| usize::from_ne_bytes(*word)).filter(|&word| word > low && word < high) {
            let held = lost.range(..word).next_back().filter(|(_, block)| word < block.object.end);
            if let Some(block) = held.map(|(&key, _)| key).and_then(|key| lost.remove(&key)) {
                roots.push((block.object.clone(), block.object.start));
            }
        }
    }
    Ok(())
}

impl Checker {
    /// Told that a routine ends, whose blocks lie from the address `start` on.
    pub(super) fn leave_blocks(&self, start: usize, is_error: bool) {
        let blocks = self.pages.blocks_from(start);
        if !blocks.is_empty() && self.wants(Kind::Leak) && !self.findings.is_pending() {
            let (left, occasion) = (&mut *self.orphans.left.borrow_mut(), self.occasion());
            for block in blocks {
                left.entry(block.object.start).or_insert_with(|| (occasion.clone(), is_error));
            }
        }
    }

    /// The blocks that nothing leads to. `stack` is where the frames of the checker's caller start.
    fn lost_blocks(&self, stack: usize) -> io::Result<BTreeMap<usize, Record>> {
        let is_suspect = |block: &Record| {
            self.orphans.left.borrow().contains_key(&block.object.start)
                && !self.orphans.owned.borrow().contains(&block.object.start)
                && block.has_live_bytes()
                // A library's variables go with it.
                && Loaded::holding(block.born.0[0]).is_some()
        };
        let (suspects, kept): (Vec<_>, Vec<_>) = self.pages.blocks_from(0).into_iter().partition(is_suspect);
        let mut lost: BTreeMap<_, _> = suspects.into_iter().map(|block| (block.object.start, block)).collect();
        let aligned = |part: Range<usize>| (part.clone(), part.start.next_multiple_of(size_of::<usize>()));
        // The likely places come first, which mostly spares the search of everything.
        let mut roots: Vec<_> = kept.iter().map(|block| (block.object.clone(), block.object.start)).collect();
        for library in self.libraries.all() {
            roots.extend(library.loaded.variables().iter().cloned().map(aligned));
        }
        rescue(&mut lost, roots)?;
        if !lost.is_empty() {
            let mut parts = writable_memory(stack)?;
            parts.retain(|part| lost.range(part.clone()).next().is_none() || !self.pages.contains(part.start));
            rescue(&mut lost, parts.into_iter().map(aligned).collect())?;
        }
        Ok(lost)
    }

    #[inline(never)]
    pub(super) fn report_leaks(&self, stack: usize) {
        if self.orphans.left.borrow().is_empty() {
            return;
        }
        self.host.collect_and_finalize();
        let lost = self.lost_blocks(stack).unwrap_or_else(|cause| {
            self.host.print(&format!("rsub: leaks were not looked for, since /proc cannot be read: {cause}\n"));
            BTreeMap::new()
        });
        let (left, mut reported) = (self.orphans.left.take(), BTreeSet::new());
        for (key, block) in lost.iter().filter(|(_, block)| self.findings.is_logged() || reported.insert(block.born.0))
        {
            let (occasion, is_error) = &left[key];
            let ending = if *is_error { "when an error left the routine" } else { "and never freed" };
            let problem = format!("{} was lost {ending}", block.describe());
            self.report_on(occasion, Kind::Leak, &problem, &[("allocated at", block.born)]);
            self.findings.forget_pending();
        }
    }
}
