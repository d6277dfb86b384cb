//! Reading and writing lines of text.

use super::connection::BYTE_ORDER_MARK;
use super::table::{lookup, with_open};
use crate::base::prelude::*;
use crate::base::text::choice;
use crate::base::text::encodings::mark_named;

pub const TABLE: &[Builtin] = &[
    function(
        "readLines",
        "con = stdin(), n = -1L, ok = TRUE, warn = TRUE, encoding = 'unknown', skipNul = FALSE",
        read_lines,
    ),
    function("writeLines", "text, con = stdout(), sep = '\\n', useBytes = FALSE", write_lines).invisible(),
    function("pushBack", "data, connection, newLine = TRUE, encoding = ''", push_back).invisible(),
    function("pushBackLength", "connection", |rt, args| {
        Ok(rt.heap.count(lookup(rt, args.first()?)?.get()?.pushed_back.len()))
    }),
    function("clearPushBack", "connection", |rt, args| {
        lookup(rt, args.first()?)?.get()?.pushed_back.clear();
        Ok(Sexp::NIL)
    })
    .invisible(),
];

fn read_lines(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let wanted = Some(args.real("n")?).filter(|&count| count >= 0.0).map(|count| count as usize);
    let (warn, skip_nul, encoding) = (args.flag("warn")?, args.flag("skipNul")?, mark_named(&args.text("encoding")?));
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    with_open(rt, args.first()?, "r", |connection| {
        while Some(lines.len()) != wanted {
            rt.check_interrupt()?;
            let Some(complete) = connection.next_line(&mut line)? else { break };
            if !complete && !connection.blocking {
                connection.pushed_back.push_front(std::mem::take(&mut line));
                break;
            }
            match memchr::memchr(0, &line) {
                Some(_) if skip_nul => line.retain(|&byte| byte != 0),
                Some(end) => {
                    line.truncate(end);
                    if warn {
                        rt.heap.warn(format!("line {} appears to contain an embedded nul", lines.len() + 1));
                    }
                }
                None => {}
            }
            if !complete && warn {
                rt.heap.warn(format!("incomplete final line found on '{}'", connection.description));
            }
            let text = line.strip_prefix(BYTE_ORDER_MARK).filter(|_| lines.is_empty()).unwrap_or(&line);
            lines.push(rt.heap.encoded_chars(text, encoding));
        }
        Ok(())
    })?;
    if wanted.is_some_and(|wanted| lines.len() < wanted) && !args.flag("ok")? {
        bail!("too few lines read in readLines");
    }
    Ok(rt.heap.strings_of(lines))
}

fn write_lines(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let lines = args.strings("text").map_err(|_| error!("can only write character objects"))?;
    let (ending, as_stored, mut text) = (args.text("sep")?, args.flag("useBytes")?, Vec::new());
    for line in lines {
        rt.heap.reserve(&mut text, line.len() + ending.len())?;
        text.extend(&*if as_stored { line.bytes().into() } else { line.utf8_bytes() });
        text.extend(ending.as_bytes());
    }
    with_open(rt, args.get("con")?, "w", |connection| {
        // A compressor is slow, so it gets blocks.
        let mut rest = &text[..];
        while !rest.is_empty() {
            let end = rest.get(1 << 16..).and_then(|tail| memchr::memchr(b'\n', tail));
            let block;
            (block, rest) = rest.split_at(end.map_or(rest.len(), |end| end + (1 << 16)));
            connection.write_text(block).and_then(|()| rt.check_interrupt())?;
        }
        Ok(())
    })
    .and(Ok(Sexp::NIL))
}

fn push_back(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (handle, ending) = (lookup(rt, args.get("connection")?)?, if args.flag("newLine")? { "\n" } else { "" });
    let mut connection = handle.get()?;
    if !connection.is_open || !connection.access().read {
        bail!("can only push back on open readable connections");
    }
    let as_stored = choice(args, "encoding", &["", "bytes", "UTF-8"])? == 1;
    let bytes = |line: &Sexp| if as_stored { line.bytes().into() } else { line.utf8_bytes() };
    let lines = args.strings("data")?.into_iter().rev().map(|line| [&bytes(&line), ending.as_bytes()].concat());
    lines.filter(|line| !line.is_empty()).for_each(|line| connection.pushed_back.push_front(line));
    Ok(Sexp::NIL)
}
