//! Tests of the real binary, with real compilers on the real kernel. One crate, so that it links once.
//!
//! Most need a shell, signals or exact times, and so Unix. `windows` stands in for those.

// Some helpers serve only the tests that need Unix.
#![cfg_attr(windows, allow(dead_code))]

#[cfg(unix)]
mod action;
#[cfg(unix)]
mod agreement;
#[cfg(unix)]
mod building;
#[cfg(unix)]
mod cache;
#[cfg(unix)]
mod changed;
#[cfg(unix)]
mod checkers;
#[cfg(unix)]
mod comparing;
#[cfg(unix)]
mod crashes;
#[cfg(unix)]
mod editors;
#[cfg(unix)]
mod exec;
#[cfg(unix)]
mod export;
#[cfg(unix)]
mod finding;
#[cfg(target_os = "linux")]
mod fork_server;
#[cfg(unix)]
mod generate;
#[cfg(unix)]
mod grade;
#[cfg(unix)]
mod harden;
#[cfg(unix)]
mod html;
mod imports;
#[cfg(unix)]
mod interruption;
#[cfg(unix)]
mod languages;
#[cfg(unix)]
mod libraries;
#[cfg(unix)]
mod limits;
mod listen;
mod machine;
#[cfg(unix)]
mod olympiad;
#[cfg(unix)]
mod packages;
#[cfg(target_os = "linux")]
mod precompiled;
#[cfg(unix)]
mod reports;
#[cfg(unix)]
mod running;
#[cfg(unix)]
mod sandbox;
#[cfg(unix)]
mod scaffold;
#[cfg(unix)]
mod settings;
#[cfg(unix)]
mod shards;
#[cfg(unix)]
mod shipped_tools;
#[cfg(unix)]
mod spec;
#[cfg(unix)]
mod stress;
#[cfg(unix)]
mod subtasks;
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod tutorials;
#[cfg(unix)]
mod verify;
mod watch;
#[cfg(windows)]
mod windows;
