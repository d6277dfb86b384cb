//! Users' files as arguments, and results as files.

mod json;
mod table;

pub use table::TableOptions;

use crate::eval::script;
use std::cell::RefCell;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use crate::eval::{Runtime, Stream};
use crate::guard::{Error, Result};
use crate::heap::{Known, Sexp, Type};
use crate::package::RuntimeHooks;
use crate::serial::{self, Compression, Format, Source};

/// How `@FILE` arguments are read.
#[derive(Default)]
pub struct Input {
    /// `rds`, `json`, `csv` or `tsv`, in place of each file's extension.
    pub format: Option<String>,
    /// The encoding of text files, if it is not UTF-8.
    pub encoding: Option<String>,
    pub table: TableOptions,
}

/// Where the result goes, and in what form.
#[derive(Default)]
pub struct Output {
    /// `text`, `json` or `rds`, in place of the file's extension.
    pub format: Option<String>,
    pub file: Option<String>,
}

fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether these are digits that a double would not keep: with a leading zero, or a whole number that it rounds.
fn is_code(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '+']);
    let is_rounded = || digits.len() > 15 && digits.parse::<f64>().is_ok_and(|x| format!("{x:.0}") != digits);
    digits.len() > 1 && digits.bytes().all(|byte| byte.is_ascii_digit()) && (digits.starts_with('0') || is_rounded())
}

impl Input {
    /// The value of what follows an `@`: `FILE`, `FILE:COLUMN` or `FILE::matrix`.
    pub fn read(&self, rt: &Runtime, reference: &str) -> Result<Sexp> {
        let exists = |path: &str| path == "-" || Path::new(path).exists();
        let ends = [reference.len()].into_iter().chain(reference.rmatch_indices(':').map(|(at, _)| at));
        let (path, part) =
            reference.split_at(ends.into_iter().find(|&end| exists(&reference[..end])).unwrap_or(reference.len()));
        let value = self.contents(rt, path).and_then(|value| match part {
            "" => Ok(value),
            "::matrix" => matrix(rt, value),
            _ => column(value, &part[1..]),
        });
        value.map_err(|error| if let Error::Jump = error { error } else { error!("cannot read '{path}': {error}") })
    }

    fn contents(&self, rt: &Runtime, path: &str) -> Result<Sexp> {
        let (mut stored, mut bytes) = (Vec::new(), Vec::new());
        if path == "-" {
            std::io::stdin().read_to_end(&mut stored)
        } else {
            std::fs::File::open(path)?.read_to_end(&mut stored)
        }?;
        let kind = self.format.clone().unwrap_or_else(|| if path == "-" { "csv".into() } else { extension(path) });
        match &*kind {
            "rds" => {
                serial::decompressing(&stored[..])?.read_to_end(&mut bytes)?;
                serial::unserialize(&rt.heap, Source::Bytes(&bytes), &RuntimeHooks(rt))
            }
            "json" => json::read(&rt.heap, &self.decode(stored)?),
            "csv" => self.table.read(&rt.heap, &self.decode(stored)?, b','),
            "tsv" | "tab" => self.table.read(&rt.heap, &self.decode(stored)?, b'\t'),
            _ => bail!("its name does not end in .rds, .json, .csv or .tsv; say which it is with --input-format"),
        }
    }

    fn decode(&self, bytes: Vec<u8>) -> Result<String> {
        let advice = "name its encoding, as in --encoding CP1252 or --encoding UTF-16";
        serial::decode_text(&bytes, self.encoding.as_deref(), advice)
    }
}

fn column(table: Sexp, name: &str) -> Result<Sexp> {
    let names: Vec<_> = table.names().elts().iter().map(|name| name.text()).collect();
    let by_number = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < table.len());
    match names.iter().position(|known| known == name).or_else(by_number) {
        _ if table.ty() != Type::List => bail!("it is not a table or a list, so it has no column '{name}'"),
        _ if names.iter().filter(|known| *known == name).count() > 1 => {
            bail!("it has several columns named '{name}'; give the number of the one that you mean")
        }
        Some(index) => Ok(table.elt(index)),
        None => bail!("it has no column '{name}'; its columns are: {}", names.join(", ")),
    }
}

/// A table of numbers as a matrix of doubles.
fn matrix(rt: &Runtime, table: Sexp) -> Result<Sexp> {
    if table.is_matrix() {
        return Ok(table);
    } else if table.ty() != Type::List || table.is_empty() {
        bail!("it is not a table, so it cannot be a matrix");
    }
    let (rows, mut values) = (table.elt(0).len(), Vec::new());
    for (index, &column) in table.elts().iter().enumerate() {
        if !column.ty().is_number() || column.is_factor() || column.len() != rows {
            let name = table.names().elts().get(index).map_or((index + 1).to_string().into(), |name| name.text());
            bail!("a matrix needs {rows} numbers in each column, which column '{name}' does not have");
        }
        values.extend(rt.heap.convert_atoms(column, Type::Real).reals());
    }
    let matrix = rt.heap.store_attr(rt.heap.reals(values), Known::Dim, rt.heap.ints([rows as i32, table.len() as i32]));
    Ok(rt.heap.store_attr(
        matrix,
        Known::Dimnames,
        table.names().non_nil().map_or(Sexp::NIL, |names| rt.heap.list([Sexp::NIL, names])),
    ))
}

impl Output {
    pub fn write(&self, rt: &Runtime, value: Sexp) -> Result<()> {
        let mut bytes = Vec::new();
        match &*self.format.clone().or(self.file.as_deref().map(extension)).unwrap_or_default() {
            "json" => bytes = json::write(&rt.heap, value)?.into_bytes(),
            "rds" => {
                serial::serialize(&rt.heap, value, &mut bytes, Format::Xdr, 3, &RuntimeHooks(rt))?;
                bytes = Compression::Gzip.compress(&bytes)?;
            }
            _ if self.file.is_none() => return script::print_value(rt, value, rt.heap.global_env),
            _ => bytes = printed(rt, value)?,
        }
        match &self.file {
            Some(path) => {
                serial::replace_file(path.as_ref(), &bytes).map_err(|error| error!("cannot write '{path}': {error}"))
            }
            None => rt.write(Stream::Output, bytes),
        }
    }
}

fn printed(rt: &Runtime, value: Sexp) -> Result<Vec<u8>> {
    let text = Rc::new(RefCell::new(Vec::new()));
    let collected = text.clone();
    rt.set_writer(Some(Rc::new(move |stream, bytes| match stream {
        Stream::Output => collected.borrow_mut().extend(bytes),
        Stream::Messages => stream.write_to_process(bytes),
    })));
    let outcome = script::print_value(rt, value, rt.heap.global_env);
    rt.set_writer(None);
    outcome.map(|()| text.take())
}
