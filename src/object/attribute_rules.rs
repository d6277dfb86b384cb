//! `setAttrib`: what R checks and converts when names, dim, dimnames, class, tsp, comment or row names are set.

use super::Name;
use crate::guard::Result;
use crate::heap::{Heap, Known, NA_INTEGER, Sexp, Type};

impl Heap {
    /// Sets an attribute of `x` in place, by R's rules. `NULL` removes it.
    pub fn set_attr(&self, x: Sexp, name: impl Name, value: Sexp) -> Result<()> {
        self.set_attribute(x, name.symbol(self), value)
    }

    fn set_attribute(&self, x: Sexp, name: Sexp, value: Sexp) -> Result<()> {
        match x.ty() {
            Type::Nil if value.is_nil() => return Ok(()),
            Type::Nil => bail!("attempt to set an attribute on NULL"),
            Type::Char => bail!("cannot set attribute on a 'CHARSXP'"),
            Type::Builtin | Type::Special if !self.follows(crate::release::Change::PrimitivesTakeNoAttributes) => {}
            Type::Symbol | Type::Builtin | Type::Special if !value.is_nil() => {
                bail!("cannot set attribute on a '{}' object", x.ty())
            }
            _ => {}
        }
        // An object must not become its own attribute.
        let value = if value == x && x.ty() != Type::Environment { self.shallow_duplicate(value) } else { value };
        let value = match name {
            _ if name.is(Known::Names) => return self.set_names(x, value),
            _ if name.is(Known::Dim) => {
                let dim = value.non_nil().map(|value| self.checked_dim(x, value)).transpose()?;
                x.remove_attr(Known::Dimnames);
                dim.unwrap_or(Sexp::NIL)
            }
            _ if value.is_nil() => value,
            _ if name.is(Known::Class) => checked_class(x, value)?,
            _ if name.is(Known::Dimnames) => self.checked_dimnames(x, value)?,
            _ if name.is(Known::RowNames) => self.checked_row_names(value)?,
            _ if name.is(Known::Tsp) => self.checked_tsp(x, value)?,
            _ if name.is(Known::Comment) => match value.ty() {
                Type::String if value.is_empty() => Sexp::NIL,
                Type::String => value,
                _ => bail!("attempt to set invalid 'comment' attribute"),
            },
            _ => value,
        };
        self.store_attr(x, name, value);
        Ok(())
    }

    fn set_names(&self, x: Sexp, value: Sexp) -> Result<()> {
        if value.is_nil() {
            x.cells().for_each(|cell| cell.set_tag(Sexp::NIL));
            x.remove_attr(Known::Names);
            return Ok(());
        }
        let mut names = self.coerce(value, Type::String)?;
        if x.ty() != Type::S4 {
            if !x.ty().is_vector() && !x.ty().is_cons() {
                bail!("names() applied to a non-vector");
            } else if names.len() > x.len() {
                bail!("'names' attribute [{}] must be the same length as the vector [{}]", names.len(), x.len());
            } else if names.len() < x.len() {
                names = self.resized(names, x.len());
            }
        }
        if x.rank() == 1 {
            return self.set_attr(x, Known::Dimnames, self.list([names]));
        } else if x.ty().is_cons() {
            let tag = |name: Sexp| if name.is_na_string() { Sexp::NIL } else { self.tag_from_chars(name) };
            x.cells().zip(names.elts()).for_each(|(cell, name)| cell.set_tag(tag(name)));
        } else {
            self.store_attr(x, Known::Names, names);
        }
        Ok(())
    }

    fn checked_dim(&self, x: Sexp, value: Sexp) -> Result<Sexp> {
        if !x.ty().is_vector() && x.ty() != Type::Pairlist {
            bail!("invalid first argument, must be vector (list or atomic)");
        } else if !value.ty().is_atomic() {
            bail!("invalid second argument, must be vector or NULL");
        }
        let dim = self.coerce(value, Type::Integer)?;
        if dim.is_empty() {
            bail!("length-0 dimension vector is invalid");
        } else if dim.ints().contains(&NA_INTEGER) {
            bail!("the dims contain missing values");
        } else if dim.ints().iter().any(|&extent| extent < 0) {
            bail!("the dims contain negative values");
        }
        let product = dim.ints().iter().fold(1usize, |product, &extent| product.saturating_mul(extent as usize));
        if product != x.len() {
            bail!("dims [product {product}] do not match the length of object [{}]", x.len());
        }
        Ok(dim.frozen())
    }

    fn checked_dimnames(&self, x: Sexp, value: Sexp) -> Result<Sexp> {
        let dim = x.dim();
        if dim.is_empty() {
            bail!("'dimnames' applied to non-array");
        } else if !matches!(value.ty(), Type::List | Type::Pairlist) {
            bail!("'dimnames' must be a list");
        } else if value.len() > dim.len() {
            bail!("length of 'dimnames' [{}] must match that of 'dims' [{}]", value.len(), dim.len());
        } else if value.is_empty() {
            return Ok(Sexp::NIL);
        }
        let mut list = self.coerce(value, Type::List)?;
        if list.len() < dim.len() {
            list = self.with_length(list, dim.len())?;
        } else if list.references() > 0 {
            list = self.shallow_duplicate(list);
        }
        for (axis, &extent) in dim.iter().enumerate() {
            let labels = list.elt(axis);
            if !labels.is_nil() && !labels.ty().is_vector() {
                bail!("invalid type ({}) for 'dimnames' (must be a vector)", labels.ty());
            } else if !labels.is_empty() && labels.len() != extent as usize {
                bail!("length of 'dimnames' [{}] not equal to array extent", axis + 1);
            }
            let labels = match labels.ty() {
                _ if labels.is_empty() => Sexp::NIL,
                _ if labels.is_factor() => self.factor_labels(labels)?,
                Type::String => labels,
                _ => self.coerce(labels, Type::String)?.clear_attributes(),
            };
            list.set_elt(axis, labels);
        }
        Ok(list.frozen())
    }

    fn checked_row_names(&self, value: Sexp) -> Result<Sexp> {
        match value.ty() {
            Type::Real if value.len() == 2 && value.real(0).is_nan() => self.coerce(value, Type::Integer),
            Type::Integer if !value.is_factor() => {
                let is_sequence = value.len() > 2
                    && value
                        .as_sequence()
                        .map_or_else(|| counts_up(&value.ints()), |run| run.start == 1 && run.step == 1);
                Ok(if is_sequence { self.ints([NA_INTEGER, value.len() as i32]) } else { value })
            }
            Type::String => Ok(value),
            ty => bail!("row names must be 'character' or 'integer', not '{ty}'"),
        }
    }

    fn checked_tsp(&self, x: Sexp, value: Sexp) -> Result<Sexp> {
        if !value.ty().is_number() || value.len() != 3 {
            bail!("'tsp' attribute must be numeric of length three");
        }
        let tsp = self.copy_vector(Type::Real, &self.coerce(value, Type::Real)?.reals());
        let [start, end, frequency] = [0, 1, 2].map(|index| tsp.real(index));
        let rows = x.dim().first().map_or(x.len(), |&rows| rows as usize);
        if x.flag(crate::heap::Flag::S4) {
            return Ok(tsp);
        } else if rows == 0 {
            bail!("cannot assign 'tsp' to zero-length vector");
        } else if frequency <= 0.0 || (end - start - (rows - 1) as f64 / frequency).abs() > 1e-5 {
            bail!("invalid time series parameters specified");
        }
        Ok(tsp)
    }

    /// The labels of a factor's elements.
    pub fn factor_labels(&self, factor: Sexp) -> Result<Sexp> {
        let levels = factor.attr(Known::Levels);
        if !factor.is_factor() {
            bail!("attempting to coerce non-factor");
        } else if levels.ty() != Type::String {
            bail!("malformed factor");
        }
        let labels = self.vector(Type::String, factor.len());
        for (index, &code) in factor.ints().iter().enumerate() {
            let label = levels.elts().get((code as usize).wrapping_sub(1)).copied();
            let label = label.or((code == NA_INTEGER).then_some(self.na_string));
            labels.set_elt(index, label.ok_or_else(|| error!("malformed factor"))?);
        }
        Ok(labels)
    }
}

fn counts_up(numbers: &[i32]) -> bool {
    numbers.first() == Some(&1) && numbers.windows(2).fold(true, |all, pair| all & (pair[1] == pair[0].wrapping_add(1)))
}

fn checked_class(x: Sexp, value: Sexp) -> Result<Sexp> {
    if value.ty() != Type::String {
        bail!("attempt to set invalid 'class' attribute");
    } else if x.ty() != Type::Integer && value.elts().iter().any(|class| class.bytes() == b"factor") {
        bail!("adding class \"factor\" to an invalid object");
    }
    Ok(if value.is_empty() { Sexp::NIL } else { value })
}
