//! From R's expressions to boxes, and the forms that only put things in a row.

use super::boxes::Formula;
use super::names;
use super::setter::{PLAIN, Setter, Style};
use crate::graphics::text::SYMBOL_FACE;
use crate::guard::Result;
use crate::heap::{Sexp, Type};

const ELLIPSIS: u8 = 188;

pub(super) fn is_named(x: Sexp, name: &str) -> bool {
    x.ty() == Type::Symbol && x.name() == name
}

impl Setter<'_> {
    pub fn element(self, x: Sexp) -> Result<Formula> {
        self.device.rt.check_stack(0)?;
        match x.ty() {
            Type::Language => self.call(x.car(), &x.cdr().cars().collect::<Vec<_>>()),
            Type::Symbol => self.variable(x.name()),
            Type::String if !x.is_empty() && self.face == SYMBOL_FACE => self.symbols(&x.elt(0).bytes()),
            Type::String if !x.is_empty() => self.string(&x.elt(0).checked_text()?),
            Type::Integer | Type::Real | Type::Complex if !x.is_empty() => self.in_face(PLAIN).string(&self.number(x)?),
            _ => Ok(Formula::default()),
        }
    }

    fn number(self, x: Sexp) -> Result<String> {
        let rt = self.device.rt;
        Ok(rt.call_base("format", [rt.heap.element(x, 0)], rt.heap.base_env)?.elt(0).text().to_string())
    }

    fn variable(self, name: &str) -> Result<Formula> {
        match name {
            "ldots" => self.symbol(ELLIPSIS),
            "cdots" | "..." => {
                let dots = self.symbol(ELLIPSIS)?;
                let rise = self.axis()? - dots.height / 2.0;
                Ok(dots.raised(rise))
            }
            _ => names::character(name).map_or_else(|| self.name(name), |byte| self.symbol(byte)),
        }
    }

    fn call(self, head: Sexp, args: &[Sexp]) -> Result<Formula> {
        if head.ty() != Type::Symbol {
            return self.application(self.element(head)?, args);
        }
        let name = head.name();
        let invalid = || Err(error!("invalid mathematical annotation"));
        if let Some(byte) = names::relation(name) {
            let &[left, right] = args else { return invalid() };
            return self.infix(left, self.symbol(byte)?, self.spacing(5.0)?, right);
        }
        if let Some(byte) = names::operator(name) {
            return match *args {
                [left, right] => self.infix(left, self.symbol(byte)?, self.spacing(4.0)?, right),
                [operand] => Ok(self.symbol(byte)?.gap(self.spacing(3.0)?).then(self.element(operand)?)),
                _ => invalid(),
            };
        }
        let in_style = |style, body| Ok(Formula { is_simple: false, ..Self::element(self.restyled(style), body)? });
        match (name, args) {
            ("*", &[left, right]) => self.infix(left, Formula::default(), 0.0, right),
            ("/", &[left, right]) => self.infix(left, self.slash()?, 0.0, right),
            ("~", &[left, right]) => self.infix(left, self.symbol(b' ')?, 0.0, right),
            ("~", &[body]) => Ok(self.symbol(b' ')?.then(self.element(body)?)),
            ("^", &[body, script]) => self.with_superscript(body, script),
            ("[", &[body, script, ..]) => self.with_subscript(body, script),
            ("(", &[body]) => self.in_parentheses(self.element(body)?),
            ("{", _) => self.element(args.first().copied().unwrap_or(Sexp::NIL)),
            ("paste", _) => {
                args.iter().try_fold(Formula::default(), |row, &x| Ok(row.corrected().then(self.element(x)?)))
            }
            ("list", _) => self.list(args),
            ("plain", &[body, ..]) => self.in_face(1).element(body),
            ("bold", &[body, ..]) => self.in_face(2).element(body),
            ("italic" | "math", &[body, ..]) => self.in_face(3).element(body),
            ("bolditalic", &[body, ..]) => self.in_face(4).element(body),
            ("symbol", &[body, ..]) => self.in_face(5).element(body),
            ("displaystyle", &[body, ..]) => in_style(Style::Display, body),
            ("textstyle", &[body, ..]) => in_style(Style::Text, body),
            ("scriptstyle", &[body, ..]) => in_style(Style::Script, body),
            ("scriptscriptstyle", &[body, ..]) => in_style(Style::ScriptScript, body),
            ("phantom", &[body, ..]) => Ok(Formula { marks: Vec::new(), ..self.element(body)? }),
            ("vphantom", &[body, ..]) => {
                Ok(Formula { marks: Vec::new(), width: 0.0, lean: 0.0, ..self.element(body)? })
            }
            ("frac" | "over" | "atop", &[top, bottom, ..]) => self.fraction(top, bottom, name != "atop"),
            ("sqrt" | "root", &[body, ref order @ ..]) => self.radical(body, order.first().copied()),
            ("hat" | "ring" | "tilde" | "dot", &[body]) => self.accented(name, body),
            ("hat" | "ring" | "tilde" | "dot", _) => bail!("invalid accent"),
            ("widehat" | "widetilde" | "bar", &[body, ..]) => self.overlined(name, body),
            ("underline", &[body, ..]) => self.underlined(body),
            ("abs", &[body, ..]) => self.absolute(body),
            ("group" | "bgroup", &[left, body, right]) => self.group(left, body, right, name == "bgroup"),
            ("group" | "bgroup", _) => bail!("invalid group specification"),
            ("integral", _) => self.integral(args),
            (
                "sum" | "prod" | "union" | "intersect" | "lim" | "liminf" | "limsup" | "inf" | "sup" | "min" | "max",
                _,
            ) => self.large_operator(name, args),
            ("*" | "/" | "~" | "^" | "[" | "(", _) => invalid(),
            _ => self
                .application(names::character(name).map_or_else(|| self.string(name), |byte| self.symbol(byte))?, args),
        }
    }

    fn restyled(mut self, style: Style) -> Self {
        (self.style, self.is_cramped) = (style, false);
        self
    }

    fn infix(self, left: Sexp, operator: Formula, gap: f64, right: Sexp) -> Result<Formula> {
        Ok(self.element(left)?.corrected().gap(gap).then(operator).gap(gap).then(self.element(right)?))
    }

    fn in_parentheses(self, body: Formula) -> Result<Formula> {
        Ok(self.enlarged().symbol(b'(')?.then(body).corrected().then(self.enlarged().symbol(b')')?))
    }

    fn application(self, function: Formula, args: &[Sexp]) -> Result<Formula> {
        Ok(function.corrected().then(self.in_parentheses(self.list(args)?)?))
    }

    fn list(self, items: &[Sexp]) -> Result<Formula> {
        let mut row = Formula::default();
        for (index, &item) in items.iter().enumerate() {
            if index > 0 {
                row = row.then(self.symbol(b',')?).then(self.symbol(b' ')?);
            }
            row = match is_named(item, "...") {
                true => row.then(self.symbol(ELLIPSIS)?).gap(self.mu(1.2)?),
                false => row.then(self.element(item)?),
            };
        }
        Ok(row)
    }
}
