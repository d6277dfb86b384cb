//! What the C API keeps for each runtime.

use crate::eval::Runtime;

#[derive(Default)]
pub struct State {
    pub encoded: super::prtutil::Encoded,
    pub mirrors: super::connections::mirror::Mirrors,
    pub systems: super::private::graphics::Systems,
    pub activity: super::private::events::Activity,
    pub colours: super::private::colours::Colours,
    pub string_buffers: super::private::string_buffers::StringBuffers,
    pub shown: super::rsub::calls::Shown,
}

impl Runtime {
    #[inline]
    pub fn capi(&self) -> &State {
        self.parts.capi.get()
    }
}
