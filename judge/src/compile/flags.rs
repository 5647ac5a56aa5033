//! What the judge adds to a compiler's command line.

use std::path::PathBuf;
use std::sync::LazyLock;

use super::toolchain::command_name;
use super::{Flavor, additions, macos};
use crate::language::{Language, Retry};

const RUST_STATIC: &str = "-Ctarget-feature=+crt-static";

/// A static link fails where a library has no archive.
pub const DYNAMIC_RETRIES: &[Retry] = &[
    Retry { clues: &["cannot find -l"], from: "-static", to: "-O2" },
    Retry { clues: &["linking with"], from: RUST_STATIC, to: "-Ctarget-feature=-crt-static" },
];

/// Kattis's tools build as C++23, and GCC does not always say that it would help.
pub const NEWEST_STANDARD: Retry = Retry { clues: &["error"], from: "-std=gnu++20", to: "-std=gnu++2b" };

/// These are for checked builds. LeakSanitizer needs `ptrace`, and a leak is no fault in a solution.
pub const CHECKED_ENV: &[(&str, &str)] = &[
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:color=never"),
    ("UBSAN_OPTIONS", "print_stacktrace=1:color=never"),
    ("RUST_BACKTRACE", "1"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Gcc,
    Rustc,
    Other,
}

impl Family {
    pub fn of(language: &Language) -> Self {
        let tool = language.build.as_ref().and_then(|build| build.tool()).unwrap_or("");
        let name = command_name(tool.as_ref());
        if name.split('-').any(|part| ["gcc", "g++", "cc", "c++", "clang", "clang++"].contains(&part)) {
            Self::Gcc
        } else if name == "rustc" {
            Self::Rustc
        } else {
            Self::Other
        }
    }
}

/// These find real bugs. The rest of `-Wall` would bury them under the habits of contest code.
const WARNINGS: [&str; 4] = ["-Wreturn-type", "-Wuninitialized", "-Wformat", "-Wsequence-point"];

/// Completes the build command of `language`. Gives whether that made it a checked build.
pub fn complete(language: &mut Language, flavor: Flavor) -> bool {
    let checked = add_own(language, flavor);
    if flavor != Flavor::Optimised {
        additions::add_flags(language, &language.debug_flags.clone());
    }
    if let Some(build) = language.build.as_mut().filter(|_| cfg!(target_os = "macos")) {
        macos::sanitize_with_clang(&mut build.words);
    }
    checked
}

/// A debugger stops at an abort, but not at a panic that unwinds.
pub const RUST_UNOPTIMISED: [&str; 3] = ["-Copt-level=0", "-Cdebuginfo=2", "-Cpanic=abort"];

/// The linker's flag for a large stack, where no limit at run time can give one. `os` is as `std` names it.
pub fn stack_flag(language: &Language, os: &str) -> Option<&'static str> {
    (os == "macos" && macos::needs_stack_flag(language)).then_some(macos::STACK_FLAG)
}

fn add_own(language: &mut Language, flavor: Flavor) -> bool {
    let family = Family::of(language);
    let stack = stack_flag(language, std::env::consts::OS);
    let stack_for_rustc = stack.map(|flag| format!("-Clink-arg={flag}"));
    let checked = flavor != Flavor::Optimised && family != Family::Other && !language.checked.is_empty();
    // The sanitizers cannot be linked statically.
    let links_statically =
        !checked && !language.is_sanitized() && !language.customised && *STATIC_LINKING_WORKS;
    let Some(build) = &mut language.build else { return false };
    let mut flags = if checked { language.checked.clone() } else { Vec::new() };
    match family {
        Family::Gcc => {
            flags.push("-MD");
            flags.extend(WARNINGS.iter().filter(|_| !language.customised));
            flags.extend((checked && flavor == Flavor::Unoptimised).then_some("-O0"));
            flags.extend(stack);
            flags.extend(checked.then_some("-fdebug-prefix-map={stage}=."));
            flags.extend(links_statically.then_some("-static"));
            // Otherwise testlib wants CRLF in inputs there, and programs get LF.
            flags.extend(cfg!(windows).then_some("-DFOR_LINUX"));
            if checked {
                build.words.retain(|word| word != "-static");
            }
        }
        Family::Rustc => {
            flags.push("--emit=link,dep-info={out}/program.d");
            flags.extend(stack_for_rustc.as_deref());
            flags.extend(checked.then_some("--remap-path-prefix={stage}=."));
            flags.extend(links_statically.then_some(RUST_STATIC));
            flags.extend(RUST_UNOPTIMISED.iter().filter(|_| checked && flavor == Flavor::Unoptimised));
            if !checked && !language.customised {
                flags.push("-Cstrip=debuginfo");
            }
        }
        Family::Other => {}
    }
    build.words.extend(flags.into_iter().map(Into::into));
    checked
}

fn library_folders() -> [PathBuf; 3] {
    [&format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH), "/usr/lib64", "/usr/lib"].map(PathBuf::from)
}

/// The path of GCC's AddressSanitizer library, if it is installed.
pub fn address_sanitizer() -> Option<PathBuf> {
    let files = library_folders().map(std::fs::read_dir).into_iter().flatten();
    let is_it = |file: &std::fs::DirEntry| file.file_name().as_encoded_bytes().starts_with(b"libasan.so.");
    files.flatten().flatten().filter(is_it).map(|file| file.path()).max()
}

/// A static program starts twice as fast. Before glibc 2.34 emptied `libpthread.a`, its threads crashed.
static STATIC_LINKING_WORKS: LazyLock<bool> = LazyLock::new(|| {
    const EMPTY_ARCHIVE: u64 = 8;

    library_folders().iter().any(|folder| {
        folder.join("libc.a").exists()
            && folder.join("libpthread.a").metadata().is_ok_and(|file| file.len() <= EMPTY_ARCHIVE)
    })
});
