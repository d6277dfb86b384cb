//! What the host's side keeps for each runtime.

use crate::eval::Runtime;

#[derive(Default)]
pub struct State {
    pub copies: super::variables::Copies,
    pub packages: super::packages::Packages,
}

impl Runtime {
    #[inline]
    pub fn embed(&self) -> &State {
        self.parts.embed.get()
    }
}
