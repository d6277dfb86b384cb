//! The lines that `gcinfo` asks for. Benchmarks count collections by reading them.

use super::{Runtime, Stream};
use crate::guard::Result;
use std::cell::Cell;

/// How many collections of each extent have been reported, while reports are wanted.
#[derive(Default)]
pub struct CollectionReports(Cell<Option<[usize; 3]>>);

/// Starts or stops the reports, or with `None` only asks. Says whether they were on.
pub fn switch(rt: &Runtime, on: Option<bool>) -> Result<bool> {
    write_pending(rt)?;
    let was_on = rt.collection_reports.0.get().is_some();
    rt.collection_reports.0.set(on.unwrap_or(was_on).then_some(rt.heap.usage().by_extent));
    Ok(was_on)
}

/// Reports the collections since the last time. Writing may run R code, so they cannot do that themselves.
pub fn write_pending(rt: &Runtime) -> Result<()> {
    let Some(mut counts) = rt.collection_reports.0.get() else { return Ok(()) };
    let usage = rt.heap.usage();
    rt.collection_reports.0.set(Some(usage.by_extent));
    let megabytes = usage.bytes as f64 / f64::from(1 << 20);
    for level in 0..counts.len() {
        while counts[level] < usage.by_extent[level] {
            counts[level] += 1;
            let [young, middle, full] = counts;
            let count = format!("{} = {young}+{middle}+{full}", young + middle + full);
            let use_of_memory = format!("{} objects use {megabytes:.1} Mbytes", usage.objects);
            rt.write(Stream::Messages, format!("Garbage collection {count} (level {level}) ... \n{use_of_memory}\n"))?;
        }
    }
    Ok(())
}
