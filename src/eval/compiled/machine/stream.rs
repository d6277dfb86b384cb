//! The random stream while machine code draws from it.
//!
//! A step may draw and then decline. `.Random.seed` still has an earlier state, so the stream can be wound back.

use super::program::word;
use crate::eval::{Distribution, Runtime, Value};
use std::cell::Cell;

pub struct Stream<'a> {
    pub rt: &'a Runtime,
    /// Those of its variable.
    pub words: &'a [Cell<u64>; word::EACH],
}

impl Stream<'_> {
    pub fn load(&self) -> Option<()> {
        self.rt.library.load_stream(self.rt)?;
        self.words[word::STATE].set(1);
        self.words[word::KEPT].set(self.position());
        self.words[word::DRAWN].set(self.position());
        Some(())
    }

    #[inline(always)]
    fn position(&self) -> u64 {
        self.rt.random.borrow().position()
    }

    #[inline(always)]
    pub fn draw(&self, distribution: &Distribution, numbers: &[f64; Distribution::MOST_ARGUMENTS]) -> Option<Value> {
        if self.position() != self.words[word::DRAWN].get() {
            self.save();
            self.load()?;
        }
        let value = distribution.run(self.rt, numbers)?;
        self.words[word::DRAWN].set(self.position());
        Some(value)
    }

    /// Brings `.Random.seed` up to date with the steps that have succeeded.
    pub fn save(&self) {
        let kept = self.words[word::KEPT].get();
        if self.position() != kept {
            self.rt.library.load_stream(self.rt).expect("it could be loaded before");
            let mut random = self.rt.random.borrow_mut();
            (random.position()..kept).for_each(|_| _ = random.uniform());
        }
        self.rt.library.save_stream(self.rt);
    }
}
