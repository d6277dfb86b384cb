//! Making names valid, distinct or short, and filling paragraphs.

use foldhash::HashMap;

use super::{map_strings, valid_text};
use crate::base::prelude::*;
use crate::syntax::{continues_name, display_width, is_syntactic_name};

pub const TABLE: &[Builtin] = &[
    pure_function("make.unique", "names, sep = '.'", make_unique),
    pure_function(".syntacticNames", "names, allow_", syntactic_names),
    pure_function(".shorten", "names, minlength, use.classes", |h, args| {
        let (length, by_class) = (args.size("minlength")?, args.flag("use.classes")?);
        map_strings(h, args.first()?, |index, chars| {
            Ok(h.chars(&shorten(&valid_text(chars, index)?, length, by_class)))
        })
    }),
    pure_function(".wrapText", "text, width, indent, exdent", wrap_text),
];

fn make_unique(h: &Heap, args: &Args) -> Result<Sexp> {
    let names = args.strings("names").map_err(|_| error!("'names' must be a character vector"))?;
    let separator = args.text("sep")?;
    // For each name in use, the last suffix tried, or nothing while its first use is still to come.
    // Strings are interned, so in one encoding equal texts are one object.
    let key = |name: Sexp| if name.is_ascii() || name.is_na_string() { name } else { h.chars(&name.text()) };
    let mut taken: HashMap<Sexp, Option<usize>> = names.iter().map(|&name| (key(name), None)).collect();
    let mut text = String::new();
    Ok(h.strings_of(names.iter().map(|&name| {
        let Some(mut suffix) = taken[&key(name)] else {
            taken.insert(key(name), Some(0));
            return name;
        };
        loop {
            suffix += 1;
            text.clear();
            text.extend([&*name.text(), &separator, itoa::Buffer::new().format(suffix)]);
            let unique = h.chars(&text);
            if !taken.contains_key(&unique) {
                taken.extend([(unique, Some(0)), (key(name), Some(suffix))]);
                return unique;
            }
        }
    })))
}

fn syntactic_names(h: &Heap, args: &Args) -> Result<Sexp> {
    let underscores = args.flag("allow_")?;
    Ok(h.strings(args.strings("names")?.iter().map(|name| {
        let text = name.text();
        let starts_well = match text.strip_prefix('.') {
            Some(rest) => !rest.starts_with(|c: char| c.is_ascii_digit()),
            None => text.starts_with(char::is_alphabetic),
        };
        let mut valid = String::from(if starts_well { "" } else { "X" });
        valid.extend(text.chars().map(|c| if continues_name(c) && (underscores || c != '_') { c } else { '.' }));
        if is_syntactic_name(&valid) { valid } else { valid + "." }
    })))
}

/// Drops letters from the right until `length` are left: lower-case vowels, then other lower-case letters, then any.
/// In the first two classes, letters that end a word go first. The first letter of a word always stays.
fn shorten(text: &str, length: usize, by_class: bool) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    let mut blanks = letters.iter().filter(|c| c.is_whitespace()).count();
    let vowel: fn(char) -> bool = |c| "aeiouàáâãäåèéêëìíîïòóôõöøùúûü".contains(c);
    let [lower, any]: [fn(char) -> bool; 2] = [char::is_lowercase, |c| !c.is_whitespace()];
    let passes = [(vowel, true), (vowel, false), (lower, true), (lower, false), (any, false)];
    for (droppable, only_last) in &passes[if by_class { 0 } else { 4 }..] {
        for at in (1..letters.len()).rev() {
            let is_last = letters.get(at + 1).is_none_or(|next| next.is_whitespace());
            if letters.len() - blanks > length
                && droppable(letters[at])
                && !letters[at - 1].is_whitespace()
                && (is_last || !only_last)
            {
                letters.remove(at);
            }
        }
    }
    while letters.len() > length && blanks > 0 {
        letters.remove(letters.iter().rposition(|c| c.is_whitespace()).unwrap_or(0));
        blanks -= 1;
    }
    letters.into_iter().collect()
}

fn ends_sentence(word: &str) -> bool {
    word.strip_suffix([')', '"', '\'']).unwrap_or(word).ends_with(['.', '?', '!'])
}

/// The lines of one string. A blank line separates paragraphs, and two blanks after a sentence are kept.
fn wrap_text(h: &Heap, args: &Args) -> Result<Sexp> {
    let (text, width) = (args.text("text")?, args.real("width")?);
    h.afford(args.size("indent")?.saturating_add(args.size("exdent")?))?;
    let (indent, exdent) = (" ".repeat(args.size("indent")?), " ".repeat(args.size("exdent")?));
    let is_blank = |c: char| " \t\n".contains(c);
    let (mut lines, mut rest, mut gap) = (Vec::<String>::new(), text.trim_start_matches(is_blank), None);
    while !rest.is_empty() {
        let (word, after) = rest.split_at(rest.find(is_blank).unwrap_or(rest.len()));
        match (gap, lines.last_mut()) {
            (Some(gap), Some(line)) if ((display_width(line) + gap + display_width(word)) as f64) < width => {
                line.extend([&"  "[..gap], word]);
            }
            (Some(_), _) => lines.push(exdent.clone() + word),
            (None, None) => lines.push(indent.clone() + word),
            (None, Some(_)) => lines.extend([String::new(), indent.clone() + word]),
        }
        rest = after.trim_start_matches(is_blank);
        let blanks = &after[..after.len() - rest.len()];
        gap = (blanks.matches('\n').count() < 2).then(|| 1 + usize::from(blanks.len() > 1 && ends_sentence(word)));
    }
    Ok(if lines.is_empty() { h.string("") } else { h.strings(lines) })
}
