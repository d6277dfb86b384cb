//! Telling namespaces, attached packages and the global environment from other environments.

use crate::heap::{Env, Flag, Heap, Known, Sexp, Text, Type};

impl Heap {
    /// What `search` calls an environment on the search path.
    pub fn search_name(&self, env: Env) -> Text {
        match env.attr(Known::Name) {
            _ if env == self.global_env => ".GlobalEnv".into(),
            _ if env == self.base_env => "package:base".into(),
            name if name.ty() == Type::String && !name.is_empty() => name.elt(0).text(),
            _ => "(unknown)".into(),
        }
    }

    /// The name and version of a namespace; `None` for any other environment.
    pub fn namespace_spec(&self, env: impl Into<Sexp>) -> Option<Sexp> {
        let env = env.into().as_env()?;
        if env == self.base_namespace {
            return Some(self.string("base"));
        }
        let info = self.stored(env, Known::Namespace)?.as_env()?;
        self.stored(info, "spec").filter(|spec| spec.ty() == Type::String && !spec.is_empty())
    }

    /// The `name` attribute of an attached package, such as "package:stats"; `None` for any other environment.
    pub fn package_env_name(&self, env: impl Into<Sexp>) -> Option<Sexp> {
        let env = env.into();
        let name = env.attr(Known::Name);
        let is_named = env.ty() == Type::Environment && name.ty() == Type::String && !name.is_empty();
        (is_named && name.elt(0).bytes().starts_with(b"package:")).then_some(name)
    }

    /// `topenv`: the nearest namespace, attached package or global environment, or `target`.
    pub fn top_env(&self, env: Env, target: Sexp) -> Env {
        let is_top = |&env: &Env| {
            env == target
                || env == self.global_env
                || env.flag(Flag::BASE_FRAME)
                || self.binding(env, Known::Namespace).is_some()
                || self.binding(env, Known::PackageName).is_some()
                || self.package_env_name(env).is_some()
        };
        env.ancestors().find(is_top).unwrap_or(self.global_env)
    }
}
