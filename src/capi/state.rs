//! What the C API keeps for each runtime.

use crate::eval::Runtime;

#[derive(Default)]
pub struct CapiState {
    pub encoded: super::prtutil::Encoded,
    pub mirrors: super::connections::mirror::Mirrors,
    pub activity: super::private::events::Activity,
    pub colours: super::private::graphics::colours::Colours,
    pub string_buffers: super::private::string_buffers::StringBuffers,
    pub shown: super::rsub::calls::Shown,
}

impl CapiState {
    #[inline]
    pub fn of(rt: &Runtime) -> &Self {
        rt.parts.capi.get()
    }
}
