//! Seeded properties of the parser and the deparser.

use super::{Control, Parser, deparse, parse};
use crate::guard::contain;
use crate::heap::{Heap, Sexp, Type};
use crate::object;
use crate::object::Tagged;
use crate::object::samples::Dice;

const BINARY: [&str; 20] =
    ["+", "-", "*", "/", "^", "<", "==", "&", "||", "~", "<-", "<<-", "=", ":", "%%", "%in%", "?", "[", "[[", "while"];

fn expression(h: &Heap, dice: &mut Dice, depth: usize) -> Sexp {
    let call = |name: &str, count: usize, dice: &mut Dice| {
        h.language(h.symbol(name), (0..count).map(|_| expression(h, dice, depth - 1)).collect::<Vec<_>>())
    };
    match dice.below(if depth == 0 { 4 } else { 13 }) {
        0 => h.symbol(dice.pick(&["x", "a b", "if", ".1", "é", "`", "..."])),
        1 => h.string(dice.pick(&["", "\"'\\", "\n\t\u{1}", "中"])),
        2 => h.real(dice.below(1000) as f64 / 8.0),
        3 => h.int(dice.below(200_000) as i32),
        4..=7 => call(dice.pick(&BINARY), 2, dice),
        8 => call(dice.pick(&["-", "!", "~", "repeat"]), 1, dice),
        9 => call("if", 2 + dice.below(2), dice),
        10 => call(dice.pick(&["{", "f", "+", "a b"]), dice.below(4), dice),
        11 => h.language(h.symbol("$"), [call("-", 1 + dice.below(2), dice), h.symbol("name")]),
        _ => {
            let formals = h.pairlist([
                Tagged::new(h.symbol("a b"), call("=", 2, dice)),
                Tagged::new(h.symbol("b"), Sexp::MISSING),
            ]);
            let function = h.language(h.symbol("function"), [formals, expression(h, dice, depth - 1), Sexp::NIL]);
            if dice.below(2) == 0 { function } else { h.language(function, [Tagged::new(h.symbol("b"), h.int(1))]) }
        }
    }
}

fn without_parentheses(h: &Heap, x: Sexp) -> Sexp {
    let cells =
        |list: Sexp| h.pairlist(list.tagged().map(|cell| Tagged::new(cell.tag, without_parentheses(h, cell.value))));
    match x.ty() {
        Type::Language if x.car().name() == "(" => without_parentheses(h, x.cadr()),
        Type::Language => h.lcons(without_parentheses(h, x.car()), cells(x.cdr())),
        Type::Pairlist => cells(x),
        _ => x,
    }
}

#[test]
fn deparsed_code_parses_to_the_same_code() {
    let (h, mut dice) = (Heap::bare(), Dice::new(1));
    for _ in 0..3000 {
        let code = expression(&h, &mut dice, 4);
        let text = deparse(&h, code, 20 + dice.below(60), Control::DEFAULT, true).join("\n");
        for text in [text.clone(), format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))] {
            let parsed = parse(&h, &text).unwrap_or_else(|error| panic!("{text}\n{error}"));
            assert!(parsed.len() == 1 && object::identical(&h, without_parentheses(&h, parsed[0]), code), "{text}");
        }
    }
}

#[test]
fn damaged_code_parses_or_gives_a_syntax_error() {
    let (h, mut dice) = (Heap::bare(), Dice::new(2));
    let mut refused = 0;
    for _ in 0..5000 {
        let mut text = super::deparse_line(&h, expression(&h, &mut dice, 3)).into_bytes();
        dice.damage(&mut text);
        let text = String::from_utf8_lossy(&text);
        if let Err(error) = contain(|| parse(&h, &text)) {
            assert!(!error.to_string().contains("internal error"), "{text}\n{error}");
            refused += 1;
        }
    }
    assert!(refused > 1000);
}

#[test]
fn unfinished_code_differs_from_wrong_code() {
    let h = Heap::bare();
    for (text, incomplete) in
        [("f(1,", true), ("{\n", true), ("'a", true), ("1 +", true), ("f(1))", false), ("a b", false)]
    {
        assert_eq!(Parser::new(&h, text).find_map(Result::err).unwrap().incomplete, incomplete, "{text}");
    }
}

#[test]
fn nesting_is_limited() {
    let run = || {
        let h = Heap::bare();
        for opener in ["(", "-", "f(", "{", "a^", "if (a) ", "function(x = "] {
            assert!(parse(&h, &opener.repeat(100_000)).unwrap_err().to_string().contains("nested more than 1000 deep"));
        }
        let long_sum = parse(&h, &("1+".repeat(100_000) + "1")).unwrap()[0];
        assert!(
            contain(|| Ok(super::deparse_line(&h, long_sum))).unwrap_err().to_string().contains("nested more than")
        );
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(run).unwrap().join().unwrap();
}
