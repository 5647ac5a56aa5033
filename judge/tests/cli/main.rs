//! Tests of the real binary, with real compilers on the real kernel. One crate, so that it links once.

mod building;
mod cache;
mod changed;
mod checkers;
mod comparing;
mod crashes;
mod finding;
mod generate;
mod html;
mod interruption;
mod languages;
mod limits;
mod listen;
mod machine;
mod packages;
mod reports;
mod running;
mod sandbox;
mod scaffold;
mod settings;
mod shards;
mod shipped_tools;
mod support;
mod terminal;
mod verify;
