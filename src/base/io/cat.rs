//! `cat`.

use super::table::with_open;
use crate::base::prelude::*;
use crate::base::print::Settings;
use crate::eval::Stream;

pub const TABLE: &[Builtin] =
    &[function("cat", "..., file = '', sep = ' ', fill = FALSE, labels = NULL, append = FALSE", cat).invisible()];

type Word = smallvec::SmallVec<[u8; 24]>;

/// Bytes that are in no encoding show as escapes.
fn spelt(chars: Sexp) -> Word {
    match chars.encoding() {
        crate::heap::Encoding::Bytes => crate::syntax::spelt_bytes(&chars.bytes()).into(),
        _ => Word::from_slice(&chars.utf8_bytes()),
    }
}

/// Adds the text of each element of `x`, the `position`th argument.
fn add_words(rt: &Runtime, x: Sexp, position: usize, in_list: bool, words: &mut Vec<Word>) -> Result<()> {
    rt.heap.afford_texts(x, 0..x.len())?;
    match x.ty() {
        Type::Nil if !in_list => words.extend(words.is_empty().then(Word::new)),
        ty if ty.is_vector() && x.is_empty() && !in_list => words.push(Word::new()),
        Type::Symbol => words.push(x.name_bytes().into()),
        Type::String if !in_list || x.len() == 1 => words.extend(x.elts().iter().map(|chars| spelt(*chars))),
        ty if ty.is_atomic() && (!in_list || x.len() == 1) => {
            let settings = Settings::current(rt);
            words
                .extend((0..x.len()).map(|index| settings.cells(x, index..index + 1).texts.concat().as_bytes().into()));
        }
        Type::List | Type::Pairlist | Type::Expression if !in_list => {
            rt.heap
                .coerce(x, Type::List)?
                .elts()
                .iter()
                .try_for_each(|&element| add_words(rt, element, position, true, words))?;
        }
        _ if in_list => bail!("argument {position} (type 'list') cannot be handled by 'cat'"),
        ty => bail!("argument {position} (type '{ty}') cannot be handled by 'cat'"),
    }
    Ok(())
}

/// The width at which lines are broken, if they are.
fn fill_width(rt: &Runtime, args: &Args) -> Result<Option<usize>> {
    if args.get("fill")?.ty() == Type::Logical {
        return Ok(args.flag("fill")?.then(|| Settings::current(rt).width));
    }
    Ok(usize::try_from(args.int("fill")?).ok().filter(|&width| width > 0))
}

fn cat(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let mut words = Vec::new();
    args.dot_values().enumerate().try_for_each(|(index, x)| add_words(rt, x, index + 1, false, &mut words))?;
    let separators = args.strings("sep").map_err(|_| error!("invalid 'sep' specification"))?;
    let (fill, labels) = (fill_width(rt, args)?, rt.heap.coerce(args.get("labels")?, Type::String)?.elts());
    let (mut out, mut line_start, mut labels) = (Vec::new(), 0, labels.iter().cycle());
    let gaps: Vec<Word> = separators.iter().map(|separator| Word::from_slice(&separator.utf8_bytes())).collect();
    let separator = |index: usize| match &gaps[..] {
        [] => &[][..],
        [only] => only,
        several => &several[index % several.len()],
    };
    for (index, word) in words.iter().enumerate() {
        let gap = index.checked_sub(1).map(separator).unwrap_or_default();
        let overflows = |width| out.len() - line_start + gap.len() + word.len() + separator(index).len() > width;
        let breaks = index > 0 && fill.is_some_and(overflows);
        rt.heap.reserve(&mut out, gap.len() + word.len() + 1)?;
        out.extend_from_slice(gap);
        out.extend(breaks.then_some(b'\n'));
        if breaks || index == 0 && fill.is_some() {
            line_start = out.len();
            out.extend(labels.next().map(|label| [&label.utf8_bytes()[..], b" "].concat()).unwrap_or_default());
        }
        out.extend_from_slice(word);
    }
    if fill.is_some() || separators.iter().any(|separator| separator.bytes().contains(&b'\n')) {
        out.push(b'\n');
    }
    match args.get("file")? {
        file if file.ty() == Type::String && args.text("file")?.is_empty() => rt.write(Stream::Output, out),
        file => {
            with_open(rt, file, if args.flag("append")? { "a" } else { "w" }, |connection| connection.write_text(&out))
        }
    }?;
    Ok(Sexp::NIL)
}
