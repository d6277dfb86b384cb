//! Text files: their bytes as text, and the records of Debian's control format.

use crate::guard::Result;
use crate::os::iconv::Converter;
use std::borrow::Cow;
use std::str::Utf8Error;

/// The text of a file in `encoding`, or else in UTF-8, with no byte-order mark and with plain line ends.
/// `advice` tells the user how to name another encoding.
pub fn decode_text(bytes: &[u8], encoding: Option<&str>, advice: &str) -> Result<String> {
    let name = match encoding.unwrap_or("UTF-8") {
        // The C library has no such spelling.
        name if name.eq_ignore_ascii_case("latin-1") => "latin1",
        name => name,
    };
    // A NUL stands for what cannot be converted. Text has none of its own.
    let text = if name == "UTF-8" {
        let cut_short = |cause: Utf8Error| String::from_utf8_lossy(&bytes[..cause.valid_up_to()]) + "\0";
        str::from_utf8(bytes).map_or_else(cut_short, Cow::Borrowed)
    } else {
        let mut converter = Converter::new(name, "UTF-8").ok_or_else(|| error!("'{name}' is not a known encoding"))?;
        let converted = converter.convert(bytes, |rest| Some((vec![0], rest.len()))).unwrap_or_default();
        String::from_utf8_lossy(&converted).into_owned().into()
    };
    if let Some((before, _)) = text.split_once('\0') {
        bail!("line {} is not valid {name}; {advice}", before.split('\n').count());
    }
    let text = text.trim_start_matches('\u{feff}');
    Ok(if text.contains('\r') { text.replace("\r\n", "\n") } else { text.to_owned() })
}

/// A field of a control file, as it is written.
pub struct Field<'a> {
    /// Counted from 0.
    pub record: usize,
    pub tag: &'a [u8],
    /// What follows the colon, and then each line that continues it.
    pub lines: smallvec::SmallVec<[&'a [u8]; 1]>,
}

impl Field<'_> {
    /// The lines joined by newlines. A full stop alone stands for an empty line.
    pub fn value(&self, keep_white: bool) -> Vec<u8> {
        let first = self.lines[0].trim_ascii_start();
        let mut value = if keep_white { first } else { first.trim_ascii_end() }.to_vec();
        for &line in &self.lines[1..] {
            if keep_white || !value.is_empty() {
                value.push(b'\n');
            }
            match line.trim_ascii() {
                b"." => {}
                trimmed => value.extend(if keep_white { line } else { trimmed }),
            }
        }
        value
    }
}

/// The fields in the lines of a control file, in order.
pub fn control_fields<'a>(lines: impl IntoIterator<Item = &'a [u8]>) -> Result<Vec<Field<'a>>> {
    let (mut fields, mut record) = (Vec::<Field>::new(), 0);
    for line in lines.into_iter().filter(|line| !line.starts_with(b"#")) {
        let open = fields.last_mut().filter(|field| field.record == record);
        let start = || String::from_utf8_lossy(&line[..line.len().min(20)]);
        if line.trim_ascii().is_empty() {
            record += usize::from(open.is_some());
        } else if matches!(line[0], b' ' | b'\t') {
            let stray = || error!("Found continuation line starting '{} ...' at begin of record.", start());
            open.ok_or_else(stray)?.lines.push(line);
        } else if let Some(colon @ 1..) = memchr::memchr(b':', line) {
            fields.push(Field { record, tag: &line[..colon], lines: [&line[colon + 1..]].into() });
        } else {
            bail!("Line starting '{} ...' is malformed!", start());
        }
    }
    Ok(fields)
}
