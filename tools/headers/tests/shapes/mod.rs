//! Declarations reduced to what the ABI sees, such as `(word, int32) -> f64`.

use std::collections::HashMap;
use syn::{Expr, FnArg, ForeignItem, Item, Lit, ReturnType, Signature, Type};

#[derive(Default)]
pub struct Declarations {
    aliases: HashMap<String, Type>,
    structures: HashMap<String, Vec<Type>>,
    functions: HashMap<String, Signature>,
}

impl Declarations {
    pub fn parse(source: &str) -> Self {
        let mut all = Self::default();
        let mut signatures = Vec::new();
        for item in syn::parse_file(source).unwrap().items {
            match item {
                Item::Type(alias) => all.aliases.extend([(alias.ident.to_string(), *alias.ty)]),
                // An opaque structure has a field whose name starts with an underscore.
                Item::Struct(found)
                    if !found.fields.iter().flat_map(|field| &field.ident).any(|name| name == "_unused") =>
                {
                    all.structures
                        .insert(found.ident.to_string(), found.fields.into_iter().map(|field| field.ty).collect());
                }
                Item::Fn(function) => signatures.push(function.sig),
                Item::ForeignMod(block) => signatures.extend(block.items.into_iter().filter_map(|item| match item {
                    ForeignItem::Fn(function) if function.sig.variadic.is_none() => Some(function.sig),
                    _ => None,
                })),
                _ => {}
            }
        }
        all.functions.extend(signatures.into_iter().map(|signature| (signature.ident.to_string(), signature)));
        all
    }

    /// The shape of a function or a structure.
    pub fn shape(&self, name: &str) -> Option<String> {
        let Some(signature) = self.functions.get(name) else {
            let fields: Vec<_> = self.structures.get(name)?.iter().map(|field| self.of(field)).collect();
            return Some(format!("{{{}}}", fields.join(", ")));
        };
        let arguments = signature.inputs.iter().map(|argument| match argument {
            FnArg::Typed(argument) => self.of(&argument.ty),
            FnArg::Receiver(_) => unreachable!("an export is not a method"),
        });
        let result = match &signature.output {
            ReturnType::Default => "void".to_owned(),
            ReturnType::Type(_, ty) => self.of(ty),
        };
        Some(format!("({}) -> {result}", arguments.collect::<Vec<_>>().join(", ")))
    }

    fn of(&self, ty: &Type) -> String {
        match ty {
            Type::Ptr(_) | Type::BareFn(_) | Type::Reference(_) => "word".into(),
            Type::Never(_) | Type::Tuple(_) => "void".into(),
            Type::Array(array) => match &array.len {
                Expr::Lit(syn::ExprLit { lit: Lit::Int(length), .. }) => {
                    format!("[{}; {}]", self.of(&array.elem), length.base10_digits())
                }
                _ => panic!("an array's length must be a number"),
            },
            Type::Path(path) => self.named(&path.path.segments.last().unwrap().ident.to_string()),
            _ => panic!("not a C type"),
        }
    }

    fn named(&self, name: &str) -> String {
        match name {
            "Option" | "Sexp" | "SEXP" => "word".into(),
            "c_char" | "c_uchar" | "u8" | "i8" | "bool" => "int8".into(),
            "c_short" | "i16" => "int16".into(),
            "c_int" | "c_uint" | "i32" | "u32" => "int32".into(),
            "c_long" | "c_ulong" | "usize" | "isize" | "i64" | "u64" => "word".into(),
            "f64" | "c_double" => "f64".into(),
            "Complex" => "{f64, f64}".into(),
            "Never" => "void".into(),
            _ => self.shape(name).or_else(|| self.aliases.get(name).map(|ty| self.of(ty))).unwrap_or(name.into()),
        }
    }
}
