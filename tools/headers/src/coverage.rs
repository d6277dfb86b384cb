//! The page of the manual that lists what the library exports.

use crate::exports::{Item, Kind};
use crate::template::Template;
use std::collections::{BTreeMap, BTreeSet};

pub fn page(items: &[Item], templates: &[Template]) -> String {
    let mut sections: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for item in items.iter().filter(|item| item.kind != Kind::Type) {
        let own = templates.iter().find(|template| template.module == item.module);
        let title = match own.or_else(|| templates.iter().find(|template| template.declares(item))) {
            _ if item.kind == Kind::Variable => "Variables",
            Some(template) => &template.name,
            None if item.module == "fortran" => "For Fortran",
            None => "With no header, for binaries that import them",
        };
        sections.entry(title.to_owned()).or_default().insert(&item.name);
    }
    let mut page = crate::read("api.md");
    for (title, names) in sections {
        page += &format!("\n### {title} ({})\n\n", names.len());
        for line in Vec::from_iter(names).chunks(4) {
            page += &format!("`{}`\n", line.join("` `"));
        }
    }
    page
}
