//! The names that stand for characters of the Symbol font, with their bytes there.

const GREEK: [&str; 26] = [
    "alpha", "beta", "chi", "delta", "epsilon", "phi", "gamma", "eta", "iota", "phi1", "kappa", "lambda", "mu", "nu",
    "omicron", "pi", "theta", "rho", "sigma", "tau", "upsilon", "omega1", "omega", "xi", "psi", "zeta",
];

#[rustfmt::skip]
const OTHERS: &[(&str, u8)] = &[
    ("space", 32), ("exclam", 33), ("universal", 34), ("numbersign", 35), ("existential", 36), ("percent", 37),
    ("ampersand", 38), ("suchthat", 39), ("parenleft", 40), ("parenright", 41), ("asteriskmath", 42), ("plus", 43),
    ("comma", 44), ("minus", 45), ("period", 46), ("slash", 47), ("colon", 58), ("semicolon", 59), ("less", 60),
    ("equal", 61), ("greater", 62), ("question", 63), ("congruent", 64), ("theta1", 74), ("vartheta", 74),
    ("sigma1", 86), ("varsigma", 86), ("stigma", 86), ("bracketleft", 91), ("therefore", 92), ("bracketright", 93),
    ("perpendicular", 94), ("underscore", 95), ("radicalex", 96), ("varphi", 106), ("braceleft", 123), ("bar", 124),
    ("braceright", 125), ("similar", 126), ("Upsilon1", 161), ("minute", 162), ("lessequal", 163), ("fraction", 164),
    ("infinity", 165), ("florin", 166), ("club", 167), ("diamond", 168), ("heart", 169), ("spade", 170),
    ("arrowboth", 171), ("arrowleft", 172), ("arrowup", 173), ("arrowright", 174), ("arrowdown", 175), ("degree", 176),
    ("plusminus", 177), ("second", 178), ("greaterequal", 179), ("multiply", 180), ("proportional", 181),
    ("partialdiff", 182), ("bullet", 183), ("divide", 184), ("notequal", 185), ("equivalence", 186),
    ("approxequal", 187), ("ellipsis", 188), ("aleph", 192), ("Ifraktur", 193), ("Rfraktur", 194),
    ("weierstrass", 195), ("circlemultiply", 196), ("circleplus", 197), ("emptyset", 198), ("angle", 208),
    ("nabla", 209), ("gradient", 209),
];

pub fn character(name: &str) -> Option<u8> {
    if let Some(&(_, byte)) = OTHERS.iter().find(|(other, _)| *other == name) {
        return Some(byte);
    }
    let (initial, rest) = name.split_at_checked(1)?;
    let index = GREEK.iter().position(|greek| greek[..1].eq_ignore_ascii_case(initial) && greek[1..] == *rest)? as u8;
    match initial.as_bytes()[0].is_ascii_lowercase() {
        true => Some(b'a' + index),
        false => (!rest.ends_with('1')).then_some(b'A' + index),
    }
}

pub fn operator(name: &str) -> Option<u8> {
    Some(match name {
        "+" | "-" | ":" | "!" => name.as_bytes()[0],
        "%+-%" => 177,
        "%*%" => 180,
        "%/%" => 184,
        "%intersection%" => 199,
        "%union%" => 200,
        "%.%" => 215,
        _ => return None,
    })
}

#[rustfmt::skip]
const RELATIONS: &[(&str, u8)] = &[
    ("<", 60), ("==", 61), (">", 62), ("%=~%", 64), ("%~%", 126), ("<=", 163), ("%<->%", 171), ("%<-%", 172),
    ("%up%", 173), ("%->%", 174), ("%down%", 175), (">=", 179), ("%prop%", 181), ("!=", 185), ("%==%", 186),
    ("%~~%", 187), ("%supset%", 201), ("%supseteq%", 202), ("%notsubset%", 203), ("%subset%", 204),
    ("%subseteq%", 205), ("%in%", 206), ("%notin%", 207), ("%<=>%", 219), ("%<=%", 220), ("%dblup%", 221),
    ("%=>%", 222), ("%dbldown%", 223),
];

pub fn relation(name: &str) -> Option<u8> {
    RELATIONS.iter().find(|(other, _)| *other == name).map(|&(_, byte)| byte)
}

pub fn delimiter(name: &str) -> Option<u8> {
    Some(match name {
        "(" | ")" | "[" | "]" | "{" | "}" | "|" | "." => name.as_bytes()[0],
        "||" => b'|',
        "" => b'.',
        "lceil" => 233,
        "lfloor" => 235,
        "rceil" => 249,
        "rfloor" => 251,
        "langle" => 225,
        "rangle" => 241,
        _ => return None,
    })
}
