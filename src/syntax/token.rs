//! The tokens of R, and the precedence of its operators.

use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    End,
    Newline,
    Semicolon,
    Comma,
    Real(f64),
    Integer(i32),
    Imaginary(f64),
    Logical(i32),
    MissingString,
    MissingComplex,
    Null,
    /// `bytewise` says that octal or hexadecimal escapes made the text, so its encoding is not known.
    Text {
        bytes: Cow<'a, [u8]>,
        bytewise: bool,
    },
    Name(Cow<'a, str>),
    Placeholder,
    Keyword(Keyword),
    Operator(&'a str),
    /// One of `(`, `{`, `[`, or `D` for the double bracket.
    Open(u8),
    Close(u8),
    Invalid,
}

pub const DOUBLE_BRACKET: u8 = b'D';

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keyword {
    If,
    Else,
    For,
    In,
    While,
    Repeat,
    Function,
    Break,
    Next,
}

impl Token<'_> {
    /// The token that a reserved word stands for.
    pub fn reserved(word: &str) -> Option<Token<'static>> {
        use crate::heap::{NA_INTEGER, NA_REAL};
        Some(match word {
            "if" => Token::Keyword(Keyword::If),
            "else" => Token::Keyword(Keyword::Else),
            "for" => Token::Keyword(Keyword::For),
            "in" => Token::Keyword(Keyword::In),
            "while" => Token::Keyword(Keyword::While),
            "repeat" => Token::Keyword(Keyword::Repeat),
            "function" => Token::Keyword(Keyword::Function),
            "break" => Token::Keyword(Keyword::Break),
            "next" => Token::Keyword(Keyword::Next),
            "NULL" => Token::Null,
            "TRUE" => Token::Logical(1),
            "FALSE" => Token::Logical(0),
            "NA" => Token::Logical(NA_INTEGER),
            "NA_integer_" => Token::Integer(NA_INTEGER),
            "NA_real_" => Token::Real(NA_REAL),
            "NA_character_" => Token::MissingString,
            "NA_complex_" => Token::MissingComplex,
            "Inf" => Token::Real(f64::INFINITY),
            "NaN" => Token::Real(f64::NAN),
            _ => return None,
        })
    }

    /// What a syntax error calls the token, whose source text is `spelling`.
    pub fn description(&self, spelling: &str) -> String {
        let name = match self {
            Self::End => "end of input",
            Self::Newline => "end of line",
            Self::Real(_) | Self::Integer(_) | Self::Imaginary(_) | Self::Logical(_) => "numeric constant",
            Self::MissingString | Self::MissingComplex => "numeric constant",
            Self::Text { .. } => "string constant",
            Self::Name(_) => "symbol",
            Self::Invalid | Self::Placeholder => "input",
            Self::Operator("<-" | "<<-" | ":=") => "assignment",
            Self::Operator(operator) if operator.starts_with('%') => "SPECIAL",
            _ => return format!("'{spelling}'"),
        };
        name.to_owned()
    }
}

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Precedence {
    Help,
    Equals,
    Assign,
    RightAssign,
    Tilde,
    Or,
    And,
    Not,
    Compare,
    Sum,
    Product,
    Special,
    Range,
    Sign,
    Power,
    Postfix,
    Namespace,
}

impl Precedence {
    pub fn of_binary(operator: &str) -> Option<Self> {
        Some(match operator {
            "?" => Self::Help,
            "=" => Self::Equals,
            "<-" | "<<-" | ":=" => Self::Assign,
            "->" | "->>" => Self::RightAssign,
            "~" => Self::Tilde,
            "|" | "||" => Self::Or,
            "&" | "&&" => Self::And,
            "==" | "!=" | "<" | ">" | "<=" | ">=" => Self::Compare,
            "+" | "-" => Self::Sum,
            "*" | "/" => Self::Product,
            "|>" => Self::Special,
            ":" => Self::Range,
            "^" => Self::Power,
            "$" | "@" => Self::Postfix,
            "::" | ":::" => Self::Namespace,
            _ if operator.len() >= 2 && operator.starts_with('%') && operator.ends_with('%') => Self::Special,
            _ => return None,
        })
    }

    pub fn of_unary(operator: &str) -> Option<Self> {
        Some(match operator {
            "?" => Self::Help,
            "~" => Self::Tilde,
            "!" => Self::Not,
            "+" | "-" => Self::Sign,
            _ => return None,
        })
    }

    pub fn groups_right(self) -> bool {
        matches!(self, Self::Equals | Self::Assign | Self::Power)
    }
}

pub fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || c == '.' || c == '_'
}

/// Whether `name` can be written without backticks.
pub fn is_syntactic_name(name: &str) -> bool {
    let mut chars = name.chars();
    let starts = match chars.next() {
        Some('.') => !chars.clone().next().is_some_and(|c| c.is_ascii_digit()),
        first => first.is_some_and(char::is_alphabetic),
    };
    starts && chars.all(continues_name) && Token::reserved(name).is_none()
}
