//! A precompiled `bits/stdc++.h`, which takes more than half off a C++ build.
//!
//! GCC itself ignores it wherever it would change the program, as after a pragma. So a source that starts with
//! pragmas gets a header that was compiled under those. Clang with libc++ has no such header, and gets a stand-in.

use std::path::PathBuf;

use super::precompile::Precompilation;
use super::stage::Staging;
use super::tools::Tools;
use crate::base::diagnostic::Fault;
use crate::base::folder::RealPath;
use crate::cache::Cache;
use crate::language::tokens::tokens;
use crate::language::{Language, Syntax, Template};

const NAME: &str = "bits/stdc++.h";
/// The macros that `#pragma GCC optimize` sets. Up to GCC 14, `pop_options` leaves them set in a precompiled header.
const OPTION_MACROS: &str = "OPTIMIZE OPTIMIZE_SIZE FAST_MATH FINITE_MATH_ONLY NO_MATH_ERRNO SUPPORT_SNAN \
    RECIPROCAL_MATH NO_SIGNED_ZEROS NO_TRAPPING_MATH ASSOCIATIVE_MATH ROUNDING_MATH";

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
    // `-include` would reach every source, and each may have pragmas of its own.
    let only = stage.files.get(&stage.base().join(sources.first()?)).filter(|_| sources.len() == 1);
    let pragmas = only.and_then(|file| leading_pragmas(&String::from_utf8_lossy(&file.content)));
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
        is_forced: pragmas.is_some(),
    })
}

/// The lines of `#pragma GCC optimize` and `target` before the header, if there are some and nothing else is
/// there that GCC would heed.
fn leading_pragmas(text: &str) -> Option<String> {
    let head = text[..text.find(&format!("<{NAME}>"))?].replace("\r\n", "\n");
    // Either can move the end of a comment.
    if head.contains(['\\', '\r']) {
        return None;
    }
    let found = tokens(&head, Syntax::C);
    let lines: Vec<_> = found.chunk_by(|(one, _), (next, _)| !head[*one..*next].contains('\n')).collect();
    let (include, before) = lines.split_last()?;
    let starts_its_line = |at: usize| head[..at].rsplit('\n').next().is_some_and(|it| it.trim().is_empty());
    let is_include = matches!(include, [(_, "#"), (at, "include")] if head[*at..].trim_end() == "include");
    if !is_include || !lines.iter().all(|line| starts_its_line(line[0].0)) {
        return None;
    }
    let mut pragmas = String::new();
    for line in before {
        match line {
            [(start, "#"), (_, "pragma"), (_, "GCC"), (_, "optimize" | "target"), .., (end, last)] => {
                pragmas.extend([&head[*start..*end], last, "\n"]);
            }
            // Many templates set the stack's size for Microsoft's linker.
            [(_, "#"), (_, "pragma"), (_, "comment"), ..] => {}
            _ => return None,
        }
    }
    (!pragmas.is_empty()).then_some(pragmas)
}

/// A folder that holds a stand-in for the header, if `log` is Clang's complaint that it has none.
pub fn stand_in(log: &str, cache: &Cache) -> Result<Option<PathBuf>, Fault> {
    let files = || [(NAME.to_owned(), include_bytes!("stdc++.h").to_vec())];
    let is_missing = log.contains(&format!("'{NAME}' file not found"));
    is_missing.then(|| cache.folder_with(&files(), "write to the cache")).transpose()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const O3: &str = "#pragma GCC optimize(\"O3,unroll-loops\")";
    const AVX: &str = "# pragma GCC target \"avx2\"";

    #[test]
    fn anything_else_before_the_header_rules_the_pragmas_out() {
        for head in [
            String::new(),
            format!("// {O3}\n"),
            format!("// a comment that goes on \\\n{O3}\n"),
            format!("#ifndef LOCAL\n{O3}\n#endif\n"),
            format!("#define _GLIBCXX_DEBUG\n{O3}\n"),
            format!("{O3}\n#include <vector>\n"),
            format!("{O3}\n#pragma pack(1)\n"),
            format!("{O3}\nint early;\n"),
            format!("{O3}\n// "),
            format!("{O3}\n#include // "),
            format!("{O3} /*\n*/ "),
            format!("{O3} "),
        ] {
            assert_eq!(leading_pragmas(&format!("{head}#include <{NAME}>\n{O3}\n")), None, "{head}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

        #[test]
        fn the_pragmas_are_found_among_comments_and_blank_lines(
            lines in prop::collection::vec(
                (prop::sample::select(&[O3, AVX, "", "#pragma comment(linker, \"/STACK:9\")"]),
                 prop::sample::select(&["", " // é #define A", " /* #pragma once */", "\n/* a\n#if 0 */"])),
                0..6,
            ),
            end in prop::sample::select(&["\n", "\r\n"]),
        ) {
            let head: String = lines.iter().map(|(line, comment)| format!(" {line}{comment}{end}")).collect();
            let pragmas = lines.iter().filter(|(line, _)| [O3, AVX].contains(line));
            let pragmas: String = pragmas.map(|(line, _)| format!("{line}\n")).collect();
            let found = leading_pragmas(&format!("{head}#include<{NAME}>{end}int main() {{}}"));
            prop_assert_eq!(found.unwrap_or_default(), pragmas);
        }
    }
}
