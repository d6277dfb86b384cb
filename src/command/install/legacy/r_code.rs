//! R code and descriptions from before R 1.9, which merged several packages and ended assignment with `_`.

use super::rewrite;
use crate::command::{Result, Session};
use std::fs;
use std::path::{Path, PathBuf};

/// The packages that came with R then, and where their functions went.
const MERGED: [(&str, &str); 9] = [
    ("ctest", "stats"),
    ("eda", "stats"),
    ("lqs", "MASS"),
    ("mle", "stats4"),
    ("modreg", "stats"),
    ("mva", "stats"),
    ("nls", "stats"),
    ("stepfun", "stats"),
    ("ts", "stats"),
];

/// `pages` are help pages, of which only the examples change.
pub fn update(description: &Path, scripts: &[PathBuf], pages: &[PathBuf]) -> Result<()> {
    rewrite(description, with_todays_dependencies)?;
    let session = Session::open()?;
    let texts = scripts.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let parses = |text: &[u8]| session.check_syntax(&String::from_utf8_lossy(text), "").is_ok();
    // `a_b` is also a name today, so only code that cannot be read otherwise shows what the package means by it.
    let assigns = texts.iter().any(|text| !parses(text) && parses(&with_arrows(text)));
    let updated = |text: &[u8]| with_todays_packages(if assigns { with_arrows(text) } else { text.to_vec() });
    for script in scripts {
        rewrite(script, updated)?;
    }
    for page in pages {
        rewrite(page, |text| {
            let (head, examples) = text.split_at(memchr::memmem::find(text, b"\\examples").unwrap_or(text.len()));
            [head, &updated(examples)].concat()
        })?;
    }
    Ok(())
}

fn successor(name: &str) -> &str {
    MERGED.iter().find(|merged| merged.0 == name).map_or(name, |merged| merged.1)
}

/// `Depends` was once free text, in which anything but a name and a version is a remark.
fn with_todays_dependencies(description: &[u8]) -> Vec<u8> {
    let mut fields: Vec<Vec<u8>> = Vec::new();
    for line in description.split_inclusive(|&byte| byte == b'\n') {
        match fields.last_mut() {
            Some(field) if line.starts_with(b" ") || line.starts_with(b"\t") => field.extend(line),
            _ => fields.push(line.to_vec()),
        }
    }
    for field in &mut fields {
        let Some(value) = field.strip_prefix(b"Depends:").map(String::from_utf8_lossy) else { continue };
        let mut kept = Vec::new();
        for entry in value.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            let name = entry.split('(').next().unwrap_or(entry).trim();
            if name.contains(char::is_whitespace) {
                eprintln!("warning: Depends has a remark in place of a package: {}", entry.replace('\n', " "));
            } else {
                kept.push(if successor(name) == name { entry } else { successor(name) });
            }
        }
        *field = format!("Depends: {}\n", kept.join(", ")).into_bytes();
    }
    fields.concat()
}

fn with_todays_packages(mut text: Vec<u8>) -> Vec<u8> {
    for (old, new) in MERGED {
        for start in ["library(", "library (", "require(", "require ("] {
            for (quote, end) in ["", "\"", "'"].into_iter().flat_map(|quote| [(quote, ')'), (quote, ',')]) {
                let call = |package| format!("{start}{quote}{package}{quote}{end}").into_bytes();
                text = super::replaced(&text, &call(old), &call(new));
            }
        }
    }
    text
}

/// Writes `<-` for each `_` outside strings, comments and `%` operators.
fn with_arrows(text: &[u8]) -> Vec<u8> {
    let (mut new, mut closer, mut is_escaped) = (Vec::new(), None, false);
    for &byte in text {
        match (closer, byte) {
            (None, b'_') => {
                new.extend(b" <- ");
                continue;
            }
            (None, b'"' | b'\'' | b'`' | b'%') => closer = Some(byte),
            (None, b'#') => closer = Some(b'\n'),
            (Some(end), _) if byte == end && !is_escaped => closer = None,
            _ => {}
        }
        is_escaped = !is_escaped && byte == b'\\' && matches!(closer, Some(b'"' | b'\''));
        new.push(byte);
    }
    new
}
