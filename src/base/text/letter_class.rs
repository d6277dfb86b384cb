//! Patterns that are one class of letters, such as `[a-z]` or `\s+`. In short texts a loop finds those sooner than a
//! library starts.

use std::ops::Range;

pub struct LetterClass {
    /// Whether each byte is a member. It is right for texts in ASCII.
    members: Box<[bool; 256]>,
    repeats: bool,
}

impl LetterClass {
    /// The class that `pattern` is, if it is one. `matches` says whether the pattern matches a text.
    pub fn of(pattern: &[u8], mut matches: impl FnMut(&[u8]) -> Option<bool>) -> Option<Self> {
        let (class, repeats) = pattern.strip_suffix(b"+").map_or((pattern, false), |class| (class, true));
        let is_class = match class {
            [b'\\', letter] => b"dDsSwW".contains(letter),
            [b'[', b'[', b':', name @ .., b':', b']', b']'] | [b'[', b'^', b'[', b':', name @ .., b':', b']', b']'] => {
                name.iter().all(u8::is_ascii_lowercase)
            }
            [b'[', inside @ .., b']'] => {
                !matches!(inside, [] | [b'^']) && !inside.iter().any(|byte| br"[]\".contains(byte))
            }
            _ => false,
        };
        let mut members = is_class.then(|| Box::new([false; 256]))?;
        (1..128).try_for_each(|letter| matches(&[letter]).map(|is_member| members[usize::from(letter)] = is_member))?;
        Some(Self { members, repeats })
    }

    /// The first match at or after `from`, in a text in ASCII.
    #[inline]
    pub fn find(&self, text: &[u8], from: usize) -> Option<Range<usize>> {
        let is_member = |byte: &&u8| self.members[usize::from(**byte)];
        let start = from + text[from..].iter().position(|byte| is_member(&byte))?;
        Some(start..start + if self.repeats { text[start..].iter().take_while(is_member).count() } else { 1 })
    }
}
