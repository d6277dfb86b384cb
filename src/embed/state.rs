//! What the host's side keeps for each runtime.

use crate::eval::Runtime;

#[derive(Default)]
pub struct EmbedState {
    pub copies: super::variables::Copies,
    pub packages: super::packages::Packages,
}

impl EmbedState {
    #[inline]
    pub fn of(rt: &Runtime) -> &Self {
        rt.parts.embed.get()
    }
}
