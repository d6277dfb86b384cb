//! The versions that a package asks of others.

use super::{Installed, loaded};
use crate::eval::Runtime;
use crate::guard::Result;

/// A condition such as `>= 1.2-3`.
pub struct Requirement<'a> {
    pub operator: &'a str,
    pub version: &'a str,
}

impl<'a> Requirement<'a> {
    pub(super) fn parse(text: &'a str) -> Self {
        let text = text.trim();
        let (operator, version) = text.split_at(text.find(|c| !"<>=!".contains(c)).unwrap_or(text.len()));
        Self { operator, version: version.trim() }
    }

    pub fn is_met_by(&self, version: &str) -> Option<bool> {
        let order = numbers(version)?.cmp(&numbers(self.version)?);
        Some(match self.operator {
            ">=" => order.is_ge(),
            ">" => order.is_gt(),
            "<=" => order.is_le(),
            "<" => order.is_lt(),
            "==" => order.is_eq(),
            "!=" => order.is_ne(),
            _ => return None,
        })
    }

    /// Fails unless the loaded namespace of that name, or else the package that `find` gives, has such a version.
    pub fn check(&self, rt: &Runtime, name: &str, find: impl FnOnce() -> Result<std::rc::Rc<Installed>>) -> Result<()> {
        let (version, state) = match loaded(rt, name).and_then(|namespace| rt.heap.namespace_spec(namespace)) {
            _ if name == "base" => (rt.heap.release().to_string(), "is already loaded"),
            Some(spec) => (spec.elt(1).text().into_owned(), "is already loaded"),
            None => (find()?.description.field("Version").unwrap_or_default().to_owned(), "is being loaded"),
        };
        let Self { operator, version: wanted } = self;
        match self.is_met_by(&version) {
            Some(true) => Ok(()),
            Some(false) => {
                bail!("namespace \u{2018}{name}\u{2019} {version} {state}, but {operator} {wanted} is required")
            }
            None => bail!("cannot compare version '{version}' of \u{2018}{name}\u{2019} with '{operator} {wanted}'"),
        }
    }
}

/// Zeros at the end do not count: 1.0 is 1.0.0.
fn numbers(version: &str) -> Option<Vec<u64>> {
    let mut numbers: Vec<u64> = version.split(['.', '-']).map(|part| part.parse().ok()).collect::<Option<_>>()?;
    while numbers.pop_if(|last| *last == 0).is_some() {}
    Some(numbers)
}

/// Checks what the field `Imports` or `Depends` asks of the packages that `is_used` accepts.
pub(super) fn check_field(
    rt: &Runtime,
    package: &Installed,
    field: &str,
    is_used: impl Fn(&str) -> bool,
) -> Result<()> {
    let mut wanted = package.description.requirements(field).filter(|(name, _)| is_used(name));
    wanted.try_for_each(|(name, requirement)| requirement.check(rt, name, || package.dependency(rt, name)))
}
