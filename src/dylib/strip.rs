//! Taking the debugging information out of an ELF file, on machines that have no `strip`.

use object::NativeEndian as Native;
use object::elf::{FileHeader64, PT_LOAD, ProgramHeader64, SHF_ALLOC, SHT_NULL, SectionHeader64};
use object::pod::{from_bytes_mut, slice_from_bytes_mut};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};
use std::ops::Range;

/// Gives nothing for a file of another kind. No address changes: later parts of the file only move by whole pages.
pub fn without_debugging(bytes: &[u8]) -> Option<Vec<u8>> {
    let header = FileHeader64::<Native>::parse(bytes).ok()?;
    let (segments, sections) = (header.program_headers(Native, bytes).ok()?, header.sections(Native, bytes).ok()?);
    let loaded = segments.iter().filter(|segment| segment.p_type(Native) == PT_LOAD);
    let (mut dropped, mut cuts) = (Vec::new(), Vec::<Range<u64>>::new());
    for (index, section) in sections.iter().enumerate() {
        let (start, size) = section.file_range(Native).unwrap_or_default();
        let is_debugging = sections.section_name(Native, section).ok()?.starts_with(b".debug_");
        if is_debugging && section.sh_flags(Native) & u64::from(SHF_ALLOC) == 0 {
            let later = loaded.clone().filter(|segment| segment.p_offset(Native) >= start);
            let step = later.map(|segment| segment.p_align(Native)).fold(4096, u64::max);
            dropped.push(index);
            cuts.push(start..start.checked_add(size - size % step)?);
        }
    }
    cuts.sort_by_key(|cut| cut.start);
    let (mut kept, mut from) = (Vec::new(), 0);
    for cut in &cuts {
        kept.extend(bytes.get(from..cut.start as usize)?);
        from = cut.end as usize;
    }
    kept.extend(bytes.get(from..)?);

    let shift = |offset: &mut object::U64<Native>| {
        let before = cuts.iter().filter(|cut| cut.end <= offset.get(Native)).map(|cut| cut.end - cut.start);
        offset.set(Native, offset.get(Native) - before.sum::<u64>());
        offset.get(Native) as usize
    };
    let (header, _) = from_bytes_mut::<FileHeader64<Native>>(&mut kept).ok()?;
    let (of_segments, of_sections) = (shift(&mut header.e_phoff), shift(&mut header.e_shoff));
    let (table, _) =
        slice_from_bytes_mut::<ProgramHeader64<Native>>(kept.get_mut(of_segments..)?, segments.len()).ok()?;
    table.iter_mut().for_each(|segment| _ = shift(&mut segment.p_offset));
    let (table, _) =
        slice_from_bytes_mut::<SectionHeader64<Native>>(kept.get_mut(of_sections..)?, sections.len()).ok()?;
    table.iter_mut().for_each(|section| _ = shift(&mut section.sh_offset));
    for index in dropped {
        table[index].sh_type.set(Native, SHT_NULL);
        table[index].sh_size.set(Native, 0);
    }
    Some(kept)
}
