//! A precompiled `bits/stdc++.h`, which takes more than half off a C++ build.
//!
//! GCC itself ignores it wherever it would change the program, as after a pragma. So a source that starts with
//! pragmas gets a header that was compiled under those. Clang with libc++ has no such header, and gets a stand-in.

use std::path::PathBuf;

use super::pragmas::{self, Pragmas};
use super::precompile::Precompilation;
use super::stage::Staging;
use super::tools::Tools;
use crate::base::diagnostic::Fault;
use crate::base::folder::RealPath;
use crate::cache::Cache;
use crate::language::{Language, Template};

const NAME: &str = "bits/stdc++.h";
/// The macros that `#pragma GCC optimize` sets. Up to GCC 14, `pop_options` leaves them set in a precompiled header.
const OPTION_MACROS: &str = "OPTIMIZE OPTIMIZE_SIZE FAST_MATH FINITE_MATH_ONLY NO_MATH_ERRNO SUPPORT_SNAN \
    RECIPROCAL_MATH NO_SIGNED_ZEROS NO_TRAPPING_MATH ASSOCIATIVE_MATH ROUNDING_MATH";
/// GCC does not check that a header fits the pragmas, so it may be to blame for an error that says one of these.
const DOUBTS: [&str; 3] = ["all.h", "inlining failed", "internal compiler error"];

/// The header that would speed up the build of `sources`, if any.
pub fn for_build(
    language: &Language,
    tools: &Tools,
    stage: &Staging<'_>,
    sources: &[PathBuf],
) -> Option<Precompilation> {
    let compiler = tools.all.first()?.program.real_path().ok()?;
    let name = compiler.file_name()?.to_str()?;
    let is_gcc = name.contains("g++") && !name.contains("clang") && cfg!(target_os = "linux");

    let words = &language.build.as_ref()?.words;
    // A header that the command forces in would be compiled into it, and then be read a second time.
    let forces_header = words.iter().any(|word| word.starts_with("-include") || word.starts_with("-imacros"));
    if language.customised
        || forces_header
        || !is_gcc
        || !stage.mentions(NAME)
        || stage.files.keys().any(|place| place.ends_with(NAME))
    {
        return None;
    }
    let main = stage.base().join(sources.first()?);
    let text = |wanted: bool| {
        let files = stage.files.iter().filter(|(place, _)| (**place == main) == wanted);
        files.map(|(_, file)| String::from_utf8_lossy(&file.content)).collect::<Vec<_>>().join("\n")
    };
    // `-include` would reach every source. Other flags, and a library's pragmas, could mix badly with these.
    let changes_code =
        |word: &String| ["-O", "-f", "-m", "-I", "-i"].iter().any(|flag| word.starts_with(flag));
    let is_alone =
        sources.len() == 1 && words.iter().filter(|word| changes_code(word)).eq(["-O2", "-I{folder}"]);
    let pragmas = match pragmas::above(NAME, &text(true), &text(false)) {
        Pragmas::None => None,
        Pragmas::Leading(pragmas) if is_alone => Some(pragmas),
        _ => return None,
    };
    let include = format!("#include <{NAME}>\n");
    let (files, product, flags) = match &pragmas {
        // All is put back, so that the source's own pragmas then act just as they would have.
        Some(pragmas) => {
            let for_each_macro = |pragma: &str| -> String {
                OPTION_MACROS.split(' ').map(|name| format!("#pragma {pragma}(\"__{name}__\")\n")).collect()
            };
            let header = format!("#pragma GCC push_options\n{pragmas}{include}#pragma GCC pop_options\n");
            (
                vec![
                    ("all.h", for_each_macro("push_macro") + &header),
                    ("after.h", for_each_macro("pop_macro")),
                ],
                "all.h.gch",
                vec!["-include", "{out}/all.h", "-include", "{out}/after.h"],
            )
        }
        // GCC looks beside the precompiled header when the source includes it a second time.
        None => (
            vec![("all.h", include), (NAME, format!("#include_next <{NAME}>\n"))],
            "bits/stdc++.h.gch",
            vec!["-I{out}"],
        ),
    };
    let words = words.iter().map(String::as_str);
    let words = words.filter(|word| !["-l", "-Wl,"].iter().any(|linker| word.starts_with(linker)));
    let words = words.filter(|word| !word.contains('{') && !["-o", "-static"].contains(word));
    let output = format!("{{out}}/{product}");
    Some(Precompilation {
        files: files.into_iter().map(|(name, text)| (name.to_owned(), text)).collect(),
        command: Template::from_words(words.chain(["-xc++-header", "{out}/all.h", "-o", &output])),
        tools: tools.clone(),
        product: product.to_owned(),
        flags: flags.into_iter().map(Into::into).collect(),
        doubts: pragmas.iter().flat_map(|_| DOUBTS).map(Into::into).collect(),
    })
}

/// A folder that holds a stand-in for the header, if `log` is Clang's complaint that it has none.
pub fn stand_in(log: &str, cache: &Cache) -> Result<Option<PathBuf>, Fault> {
    let files = || [(NAME.to_owned(), include_bytes!("stdc++.h").to_vec())];
    let is_missing = log.contains(&format!("'{NAME}' file not found"));
    is_missing.then(|| cache.folder_with(&files(), "write to the cache")).transpose()
}
