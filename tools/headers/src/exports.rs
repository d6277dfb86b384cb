//! Finds the exported functions, and the C types beside them, in the crate's macro-expanded source.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::process::{Command, Stdio};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    Variable,
    Type,
}

pub struct Item {
    /// The module below `capi`, which stands for one header.
    pub module: String,
    pub name: String,
    pub kind: Kind,
    /// The item as plain Rust that cbindgen can read. A function has an empty body.
    pub source: String,
}

pub fn read() -> Vec<Item> {
    let output = Command::new("cargo")
        .args([
            "rustc",
            "--quiet",
            "--package=rsub",
            "--lib",
            "--profile",
            "check",
            "--",
            "-Awarnings",
            "-Zunpretty=expanded",
        ])
        .env("RUSTC_WORKSPACE_WRAPPER", concat!(env!("CARGO_MANIFEST_DIR"), "/expand"))
        .current_dir(crate::project())
        .stderr(Stdio::inherit())
        .output()
        .expect("cannot run cargo");
    assert!(output.status.success(), "cannot expand the crate's macros");
    let mut items = Vec::new();
    walk(String::from_utf8_lossy(&output.stdout).parse().expect("rustc prints Rust tokens"), &[], &mut items);
    items
}

/// Works on tokens, because expanded code holds syntax that only the compiler accepts.
fn walk(tokens: TokenStream, path: &[String], items: &mut Vec<Item>) {
    let mut head = Vec::new();
    for token in tokens {
        let body = match &token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.stream()),
            TokenTree::Punct(mark) if mark.as_char() == ';' => None,
            _ => {
                head.push(token);
                continue;
            }
        };
        let head = std::mem::take(&mut head);
        let after = |word| name_after(&head, word);
        let attributes: String = head.iter().filter(|token| is_attribute(token)).map(ToString::to_string).collect();
        let found = if let Some(name) = after("mod") {
            walk(body.unwrap_or_default(), &[path, &[name]].concat(), items);
            None
        } else if let Some(name) = after("fn").filter(|_| attributes.contains("no_mangle")) {
            Some((name, Kind::Function, "{}".to_owned()))
        } else if let Some(name) = after("mut").filter(|_| attributes.contains("no_mangle")) {
            Some((name, Kind::Variable, ";".to_owned()))
        } else {
            let structure = after("struct").filter(|_| attributes.contains("repr"));
            structure.or(after("type")).map(|name| (name, Kind::Type, token.to_string()))
        };
        if let (Some((name, kind, end)), [layer, module, ..]) = (found, path)
            && layer == "capi"
            && !name.starts_with("rsub_internal")
        {
            let source = format!("{} {end}\n", plain(head.into_iter().collect()));
            items.push(Item { module: module.clone(), name, kind, source });
        }
    }
}

fn name_after(tokens: &[TokenTree], word: &str) -> Option<String> {
    tokens.windows(2).find_map(|pair| match pair {
        [TokenTree::Ident(first), TokenTree::Ident(name)] if first == word => Some(name.to_string()),
        _ => None,
    })
}

fn is_attribute(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket)
}

/// Drops the module's own attributes, and gives Rust's fixed-width types the names that C code expects.
fn plain(tokens: TokenStream) -> String {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    while matches!(&tokens[..], [_, TokenTree::Punct(mark), _, ..] if mark.as_char() == '!') {
        tokens.drain(..3);
    }
    let mut text = tokens.into_iter().collect::<TokenStream>().to_string();
    for (rust, c) in [("i32", "c_int"), ("u32", "c_uint"), ("u8", "c_uchar"), ("-> Never", "-> !")] {
        text = text.replace(&format!(" {rust}"), &format!(" {c}"));
    }
    text
}
