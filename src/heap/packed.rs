//! Bodies of closures that are still packed. Such a body is a node of the type that GNU R has for byte code, and never
//! leaves its closures. It holds the bytes, and then the code, so that copies of a closure go on sharing that.

use super::{Closure, Heap, Sexp, Type};

const BYTES: usize = 0;
const CODE: usize = 1;

pub fn packed_body(h: &Heap, bytes: &[u8]) -> Sexp {
    h.node(Type::Bytecode, h.copy_vector(Type::Raw, bytes), Sexp::NIL, Sexp::NIL)
}

impl Closure {
    #[inline(never)]
    pub(super) fn unpack_body(self) {
        let packed = self.held_body();
        if packed.field(BYTES).ty() == Type::Raw {
            Heap::with_current(|heap| {
                let h = heap.unwrap_or_else(|| error!("a closure's body is read on a thread with no runtime").raise());
                let code = h.scoped(|| h.beyond_memory_limit(|| h.services.unpack(h, &packed.field(BYTES).bytes())));
                packed.store(CODE, code.unwrap_or_else(|error| error.raise()));
                packed.store(BYTES, Sexp::NIL);
            });
        }
        self.0.store(1, packed.field(CODE));
    }
}
