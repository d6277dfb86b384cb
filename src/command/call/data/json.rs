//! R's data as JSON. What is written is `{"type", "values", "attributes"}`, which loses nothing and reads back.
//! Any other JSON is read in the plainest way.

use serde_json::{Map, Value, json};

use crate::guard::Result;
use crate::heap::{Complex, Flag, Heap, Known, NA_COMPLEX, NA_INTEGER, NA_REAL, Sexp, Type, is_na_real};
use crate::object::Atom;

/// Each level takes two of the 128 that the JSON reader allows.
const NESTING_LIMIT: usize = 60;

pub fn write(h: &Heap, x: Sexp) -> Result<String> {
    encode(h, x, 0).map(|value| format!("{value}\n"))
}

fn number(x: f64) -> Value {
    match x {
        _ if is_na_real(x) => Value::Null,
        _ if x.is_nan() => "NaN".into(),
        _ if x.is_infinite() => if x > 0.0 { "Inf" } else { "-Inf" }.into(),
        _ => x.into(),
    }
}

fn atom(atom: Atom) -> Result<Value> {
    Ok(match atom {
        Atom::Logical(NA_INTEGER) | Atom::Integer(NA_INTEGER) => Value::Null,
        Atom::Logical(x) => (x != 0).into(),
        Atom::Integer(x) => x.into(),
        Atom::Real(x) => number(x),
        Atom::Complex(z) => json!([number(z.r), number(z.i)]),
        Atom::Raw(byte) => byte.into(),
        Atom::String(chars) if chars.is_na_string() => Value::Null,
        Atom::String(chars) => str::from_utf8(&chars.utf8_bytes())
            .map_err(|_| error!("JSON cannot hold invalid text; use --format rds"))?
            .into(),
    })
}

fn encode(h: &Heap, x: Sexp, depth: usize) -> Result<Value> {
    let values: Result<Vec<Value>> = match x.ty() {
        _ if depth > NESTING_LIMIT => bail!("JSON holds objects nested at most {NESTING_LIMIT} deep; use --format rds"),
        Type::Nil => return Ok(Value::Null),
        _ if x.flag(Flag::S4) => bail!("JSON cannot hold an S4 object; use --format rds"),
        Type::List => x.elts().iter().map(|&element| encode(h, element, depth + 1)).collect(),
        ty if ty.is_atomic() => (0..x.len()).map(|index| atom(Atom::at(x, index))).collect(),
        ty => bail!("JSON cannot hold an object of type '{ty}'; use --format rds"),
    };
    let mut object = json!({"type": x.ty().name(), "values": values?});
    for attribute in x.attributes().tagged() {
        object["attributes"][attribute.tag.name()] = encode(h, h.get_attr(x, attribute.tag), depth + 1)?;
    }
    Ok(object)
}

pub fn read(h: &Heap, text: &str) -> Result<Sexp> {
    let value = serde_json::from_str(text).map_err(|error| error!("it is not valid JSON: {error}"))?;
    check_whole_numbers(text).and_then(|()| decode(h, &value))
}

/// Refuses a whole number that a double would round. The text is searched, as the parser rounds those past 64 bits.
fn check_whole_numbers(text: &str) -> Result<()> {
    for (index, line) in text.lines().enumerate() {
        let unescaped = line.replace("\\\\", "").replace("\\\"", "");
        let outside_strings = unescaped.split('"').step_by(2);
        let mut words = outside_strings.flat_map(|part| part.split([',', ':', '[', ']', '{', '}']).map(str::trim));
        if let Some(number) = words.find(|word| super::is_code(word)) {
            bail!(
                "line {} has {number}, which a double cannot hold exactly; put it in quotes to read it as text",
                index + 1
            );
        }
    }
    Ok(())
}

fn real(value: &Value) -> Option<f64> {
    match value {
        Value::Null => Some(NA_REAL),
        Value::String(word) => [("NaN", f64::NAN), ("Inf", f64::INFINITY), ("-Inf", f64::NEG_INFINITY)]
            .iter()
            .find(|known| known.0 == word)
            .map(|known| known.1),
        _ => value.as_f64(),
    }
}

/// An atomic vector, if every value fits `ty`.
fn atoms<'a>(h: &Heap, ty: Type, values: impl Iterator<Item = &'a Value>) -> Option<Sexp> {
    fn all<'a, T: Copy>(
        values: impl Iterator<Item = &'a Value>,
        null: Option<T>,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Option<Vec<T>> {
        values.map(|value| if value.is_null() { null } else { read(value) }).collect()
    }
    Some(match ty {
        Type::Logical => h.logicals(all(values, Some(NA_INTEGER), |value| value.as_bool().map(i32::from))?),
        Type::Integer => h.ints(all(values, Some(NA_INTEGER), |value| value.as_i64()?.try_into().ok())?),
        Type::Real => h.reals(all(values, Some(NA_REAL), real)?),
        Type::Complex => h.collect_vector(
            ty,
            all(values, Some(NA_COMPLEX), |z| Some(Complex::new(real(z.get(0)?)?, real(z.get(1)?)?)))?,
        ),
        Type::Raw => h.raw(&all(values, None, |value| value.as_u64()?.try_into().ok())?),
        Type::String => h.strings_of(all(values, Some(h.na_string), |value| value.as_str().map(|text| h.chars(text)))?),
        _ => return None,
    })
}

fn plain_atoms<'a>(h: &Heap, values: impl Iterator<Item = &'a Value> + Clone) -> Option<Sexp> {
    let types = [Type::Logical, if values.clone().any(Value::is_number) { Type::Real } else { Type::String }];
    types.into_iter().find_map(|ty| atoms(h, ty, values.clone()))
}

/// Arrays of one length as the rows of a matrix.
fn matrix(h: &Heap, rows: &[Value]) -> Option<Sexp> {
    let columns = rows.first()?.as_array()?.len();
    rows.iter().all(|row| row.as_array().is_some_and(|row| row.len() == columns)).then_some(())?;
    let values = plain_atoms(h, (0..columns).flat_map(|column| rows.iter().map(move |row| &row[column])))?;
    Some(h.store_attr(values, Known::Dim, h.ints([rows.len() as i32, columns as i32])))
}

fn list<'a>(h: &Heap, values: impl IntoIterator<Item = &'a Value>) -> Result<Sexp> {
    Ok(h.list(values.into_iter().map(|value| decode(h, value)).collect::<Result<Vec<_>>>()?))
}

/// The type and values of an object in the form that `write` gives.
fn typed(object: &Map<String, Value>) -> Option<(Type, &Vec<Value>)> {
    let ty = Type::from_name(object.get("type")?.as_str()?).filter(|&ty| ty.is_atomic() || ty == Type::List)?;
    let is_exact = object.len() == 2 + usize::from(object.get("attributes").is_some_and(Value::is_object));
    is_exact.then_some((ty, object.get("values")?.as_array()?))
}

fn decode(h: &Heap, value: &Value) -> Result<Sexp> {
    let Value::Object(object) = value else {
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let simple =
            if value.is_null() { Some(Sexp::NIL) } else { plain_atoms(h, values.iter()).or_else(|| matrix(h, values)) };
        return simple.map_or_else(|| list(h, values), Ok);
    };
    let x = match typed(object) {
        Some((Type::List, values)) => list(h, values)?,
        Some((ty, values)) => {
            atoms(h, ty, values.iter()).ok_or_else(|| error!("a value does not fit its type, '{ty}'"))?
        }
        None => return Ok(h.store_attr(list(h, object.values())?, Known::Names, h.strings(object.keys()))),
    };
    for (name, attribute) in value["attributes"].as_object().into_iter().flatten() {
        h.set_attr(x, &**name, decode(h, attribute)?)?;
    }
    Ok(x)
}
