//! Tests of the real binary, with real compilers on the real kernel. One crate, so that it links once.

mod changed;
mod comparing;
mod crashes;
mod finding;
mod generate;
mod html;
mod listen;
mod reports;
mod scaffold;
mod settings;
mod shards;
mod support;
mod terminal;
