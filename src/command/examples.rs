//! The code in a help page's `\examples`, by the rules in "Parsing Rd files". Each line keeps its number.

const GROUPS: [&[u8]; 5] = [b"dontrun", b"donttest", b"dontshow", b"testonly", b"dontdiff"];

struct Reader<'a> {
    rest: &'a [u8],
    code: Vec<u8>,
    /// The groups that are left out.
    hidden: &'a [&'a [u8]],
}

pub fn of(page: &[u8]) -> Option<Vec<u8>> {
    without(&GROUPS[..2], page)
}

/// With what is in `\donttest`.
pub fn with_slow_ones(page: &[u8]) -> Option<Vec<u8>> {
    without(&GROUPS[..1], page)
}

/// Where the code starts, if the line opens the section. It may close other sections first.
fn start_of_examples(line: &[u8]) -> Option<usize> {
    const START: &[u8] = b"\\examples{";
    let before = &line[..memchr::memmem::find(line, START)?];
    let is_comment = (0..before.len()).any(|at| before[at] == b'%' && !before[..at].ends_with(b"\\"));
    (!is_comment && matches!(before.trim_ascii().last(), None | Some(b'}'))).then_some(before.len() + START.len())
}

fn without(hidden: &[&[u8]], page: &[u8]) -> Option<Vec<u8>> {
    let mut reader = Reader { rest: page, code: Vec::new(), hidden };
    loop {
        match start_of_examples(&reader.rest[..reader.line_length()]) {
            Some(start) => break reader.skip(start),
            None if reader.rest.is_empty() => return None,
            None => reader.skip_line(),
        }
    }
    reader.group();
    Some(reader.code).filter(|code| !code.trim_ascii().is_empty())
}

/// The topics by which a page is known.
pub fn aliases(page: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(page);
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('%'));
    let names = lines.flat_map(|line| line.split("\\alias{").skip(1)).filter_map(|rest| rest.split_once('}'));
    names.map(|(name, _)| name.trim().replace("\\%", "%")).collect()
}

impl Reader<'_> {
    /// Drops text, but not its line breaks.
    fn skip(&mut self, length: usize) {
        let (skipped, rest) = self.rest.split_at(length.min(self.rest.len()));
        self.code.extend(skipped.iter().filter(|&&byte| byte == b'\n'));
        self.rest = rest;
    }

    fn line_length(&self) -> usize {
        self.rest.iter().take_while(|&&byte| byte != b'\n').count()
    }

    fn skip_line(&mut self) {
        self.skip(self.line_length() + 1);
    }

    /// Drops verbatim text up to the brace that closes it.
    fn skip_group(&mut self) {
        let mut depth = 1;
        while let Some(&byte) = self.rest.first().filter(|_| depth > 0) {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            self.skip(if byte == b'%' { self.line_length() } else { 1 + usize::from(byte == b'\\') });
        }
    }

    /// Drops the lines from `#ifdef windows` or `#ifndef unix` to `#endif`, and every such line itself.
    fn directive(&mut self) {
        let line = String::from_utf8_lossy(&self.rest[..self.line_length()]);
        let is_hidden = line.starts_with("#if") && line.starts_with("#ifdef") != line.contains("unix");
        while is_hidden && !self.rest.is_empty() && !self.rest.starts_with(b"#endif") {
            self.skip_line();
        }
        self.skip(self.line_length());
    }

    /// Deals with a backslash outside a string.
    fn markup(&mut self) {
        let name = &self.rest[1..][..self.rest[1..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
        let has_argument = self.rest.get(1 + name.len()) == Some(&b'{');
        if has_argument && GROUPS.contains(&name) {
            self.skip(name.len() + 2);
            if self.hidden.contains(&name) { self.skip_group() } else { self.group() }
        } else if name == b"dots" || name == b"ldots" {
            self.code.extend(b"...");
            self.skip(1 + name.len() + if self.rest[1 + name.len()..].starts_with(b"{}") { 2 } else { 0 });
        } else {
            self.code.push(b'\\');
            self.skip(1);
        }
    }

    /// Copies code up to the brace that closes it. Braces in strings do not count, and nor do quotes in comments.
    fn group(&mut self) {
        let (mut depth, mut quote, mut is_comment, mut is_escaped) = (0, None, false, false);
        while let Some(&first) = self.rest.first() {
            let at_line_start = self.code.last() == Some(&b'\n');
            let (byte, length) = match (first, self.rest.get(1)) {
                (b'\\', Some(&next @ (b'%' | b'\\'))) => (next, 2),
                (b'\\', Some(&next @ (b'{' | b'}'))) if quote.is_none() => (next, 2),
                (b'\\', _) if quote.is_none() => {
                    self.markup();
                    continue;
                }
                (b'%', _) => {
                    self.skip(self.line_length());
                    continue;
                }
                (b'#', _)
                    if at_line_start
                        && [&b"#ifdef "[..], b"#ifndef ", b"#endif"].iter().any(|word| self.rest.starts_with(word)) =>
                {
                    self.directive();
                    continue;
                }
                _ => (first, 1),
            };
            self.rest = &self.rest[length..];
            match byte {
                _ if quote.is_some() => quote = quote.filter(|&open| is_escaped || byte != open),
                b'{' if length == 1 => depth += 1,
                b'}' if length == 1 && depth == 0 => return,
                b'}' if length == 1 => depth -= 1,
                b'"' | b'\'' | b'`' if !is_comment => quote = Some(byte),
                b'#' | b'\n' => is_comment = byte == b'#',
                _ => {}
            }
            is_escaped = byte == b'\\' && !is_escaped;
            self.code.push(byte);
        }
    }
}

#[cfg(test)]
mod tests {
    fn code(page: &str) -> Option<String> {
        super::of(page.as_bytes()).map(|code| String::from_utf8(code).unwrap())
    }

    #[test]
    fn code_keeps_its_lines_and_loses_its_markup() {
        let page = r#"\name{a}
% \examples{no()}
\examples{
f <- function(\dots) { 5 \%\% 2 } % a remark
cat("}\\"", '\\\\', "\n") # it's {fine}
\dontrun{
  stop("\}") }
\dontshow{if (TRUE) \{}g(\(x) x)\dontshow{\}}
#ifdef windows
shell()
#endif
}
\keyword{b}"#;
        let lines = [
            "\n\n\nf <- function(...) { 5 %% 2 } ",
            r#"cat("}\"", '\\', "\n") # it's {fine}"#,
            "\n",
            r"if (TRUE) {g(\(x) x)}",
            "\n\n\n",
        ];
        assert_eq!(code(page).unwrap(), lines.join("\n"));
    }

    #[test]
    fn a_page_with_nothing_to_run_has_no_example() {
        assert_eq!(
            [code("\\name{a}\n\n"), code("\\examples{\n\\dontrun{a}\n}"), code("\\examples{\\dontrun{")],
            [None, None, None]
        );
    }
}
