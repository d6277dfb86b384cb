//! Safe interfaces to the system and to C libraries.

pub mod fifo;
pub mod iconv;
pub mod minrx;
