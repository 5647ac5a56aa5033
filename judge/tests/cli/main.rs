//! Tests of the real binary, with real compilers on the real kernel. One crate, so that it links once.

mod support;
