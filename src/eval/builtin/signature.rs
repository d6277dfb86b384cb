//! What a builtin's signature says, worked out when rsub is compiled.

pub const MOST_FORMALS: usize = 24;

#[derive(Clone, Copy)]
pub struct Signature {
    /// The formal arguments in R's syntax.
    pub text: &'static str,
    /// The `key` of each formal other than `...`.
    keys: [u16; MOST_FORMALS],
    /// How many of those there are.
    pub count: u8,
    /// How many of them come before `...`, if there is one.
    pub dots: Option<u8>,
}

/// Tells a builtin's formals apart, as `Signature::of` makes sure.
#[inline(always)]
const fn key(name: &[u8]) -> u16 {
    let (length, Some(first), Some(last)) = (name.len(), name.first(), name.last()) else { return 0 };
    (length * 4099 + *first as usize * 67 + name[length / 2] as usize * 521 + *last as usize) as u16
}

/// The name of the first formal in `text`, and the text of the others.
const fn split_first(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    let mut end = 0;
    while end < text.len() && !matches!(text[end], b',' | b' ' | b'=') {
        end += 1;
    }
    let (name, mut rest) = text.split_at(end);
    let (mut depth, mut quote) = (0, 0);
    while let [byte, others @ ..] = rest {
        rest = others;
        match *byte {
            b'\\' => rest = others.split_at(1).1,
            byte if quote != 0 => quote = if byte == quote { 0 } else { quote },
            b'\'' | b'"' => quote = *byte,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            b',' if depth == 0 => break,
            _ => {}
        }
    }
    (name, rest)
}

impl Signature {
    pub const fn of(text: &'static str) -> Self {
        let (mut signature, mut rest) = (Self { text, keys: [0; _], count: 0, dots: None }, text.as_bytes());
        while !rest.is_empty() {
            let name;
            (name, rest) = split_first(rest);
            if matches!(name, b"...") {
                signature.dots = Some(signature.count);
            } else {
                assert!(signature.find(key(name)).is_none(), "two formals have one key");
                signature.keys[signature.count as usize] = key(name);
                signature.count += 1;
            }
        }
        signature
    }

    #[inline(always)]
    const fn find(&self, key: u16) -> Option<usize> {
        let mut index = 0;
        while index < self.count as usize && index < MOST_FORMALS {
            if self.keys[index] == key {
                return Some(index);
            }
            index += 1;
        }
        None
    }

    /// Where a formal is among those other than `...`.
    #[inline(always)]
    pub fn position(&self, name: &str) -> usize {
        self.find(key(name.as_bytes())).unwrap_or_else(|| unknown(name))
    }

    /// The name of the formal at that position.
    pub fn name(&self, position: usize) -> &'static str {
        let formals = std::iter::successors(Some(split_first(self.text.as_bytes())), |(_, rest)| {
            (!rest.is_empty()).then(|| split_first(rest))
        });
        let name = formals.map(|formal| formal.0).filter(|name| name != b"...").nth(position);
        name.and_then(|name| str::from_utf8(name).ok()).unwrap_or_default()
    }

    #[inline(always)]
    pub fn has_only_dots(&self) -> bool {
        self.count == 0 && self.dots.is_some()
    }

    /// Whether `count` untagged arguments fill the formals, and leave nothing for `...`.
    #[inline(always)]
    pub fn is_filled_by(&self, count: usize) -> bool {
        usize::from(self.count) == count && self.dots.is_none_or(|before| before == self.count)
    }
}

#[cold]
fn unknown(name: &str) -> ! {
    panic!("no formal argument '{name}'")
}

#[cfg(test)]
mod tests {
    #[test]
    fn commas_within_defaults_part_nothing() {
        let signature = super::Signature::of(r"x, sep = ',', ..., quote = '\'', how = c('a', 'b'), last");
        assert_eq!((signature.count, signature.dots), (5, Some(2)));
        assert_eq!((signature.position("how"), signature.name(4)), (3, "last"));
    }
}
