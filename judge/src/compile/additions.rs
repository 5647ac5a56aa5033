//! What the user adds to a language's commands: `flags`, `debug_flags`, `include`, `-D` and `-I`.

use super::flags::Family;
use crate::base::sys::PATH_SEPARATOR;
use crate::language::{Language, Languages, Syntax};
use crate::model::Additions;

/// Adds all but `debug_flags`, which depend on the flavor.
pub fn apply(language: &mut Language, languages: &Languages, additions: &Additions) {
    let family = Family::of(language);
    let mut words = language.flags.clone();
    if matches!(language.syntax, Syntax::C | Syntax::Python) {
        language.library = additions.folders.iter().chain(&languages.include).cloned().collect();
    }
    let folders = language.library.iter().map(|folder| folder.display().to_string());
    if family == Family::Gcc {
        words.extend(additions.macros.iter().map(|text| format!("-D{text}")));
        words.extend(folders.map(|folder| format!("-I{folder}")));
    } else if family == Family::Rustc {
        words.extend(additions.macros.iter().map(|text| match text.split_once('=') {
            Some((name, value)) => format!("--cfg={name}={value:?}"),
            None => format!("--cfg={text}"),
        }));
    } else if language.syntax == Syntax::Pascal && !language.customised {
        words.extend(
            additions.macros.iter().filter(|text| !text.contains('=')).map(|name| format!("-d{name}")),
        );
    } else if !language.library.is_empty() {
        // A compiler behind a wrapper such as ccache still reads its variable.
        let variable = if language.syntax == Syntax::Python { "PYTHONPATH" } else { "CPATH" };
        let path: Vec<_> = folders.chain(language.env.remove(variable)).collect();
        language.env.insert(variable.to_owned(), path.join(&PATH_SEPARATOR.to_string()));
    }
    add_flags(language, &words);
    language.flags = words;
}

/// Gives `flags` to the compiler, or to a script's interpreter.
pub fn add_flags(language: &mut Language, flags: &[String]) {
    let last_wins = Family::of(language) != Family::Other;
    let command = if language.syntax.is_script() { None } else { language.build.as_mut() };
    let words = &mut command.unwrap_or(&mut language.run).words;
    // A standard that the user chose is never retried as another, and rustc refuses a second edition.
    for option in ["-std=", "--edition="] {
        if flags.iter().any(|flag| flag.starts_with(option) || flag == option.trim_end_matches('=')) {
            words.retain(|word| !word.starts_with(option));
        }
    }
    // Other tools take whatever follows the sources for more files, or for the program's arguments.
    let sources = words.iter().position(|word| word == "{sources}" || word == "{main}");
    let at = sources.filter(|&at| at > 0 && !last_wins).unwrap_or(words.len());
    words.splice(at..at, flags.iter().cloned());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn applied(name: &str, flags: &[&str]) -> Language {
        let languages = Languages::built_in();
        let mut language = languages.named(name).unwrap().clone();
        language.flags = flags.iter().map(|&flag| flag.into()).collect();
        let additions = Additions { macros: vec!["N=5".into()], folders: vec!["/lib".into()] };
        apply(&mut language, &languages, &additions);
        language
    }

    #[test]
    fn each_tool_gets_flags_where_it_reads_them() {
        let build = |name, flags| applied(name, flags).build.unwrap().words.join(" ");
        let cpp = build("cpp", &["-std=c++17"]);
        assert!(cpp.ends_with("-std=c++17 -DN=5 -I/lib") && cpp.contains("ONLINE_JUDGE"), "{cpp}");
        assert!(!cpp.contains("gnu++20"));
        assert!(build("rust", &[]).ends_with("--cfg=N=\"5\""));
        assert!(build("go", &["-race"]).ends_with("-race {sources}"));
        let python = applied("python", &["-O"]);
        assert_eq!(python.run.words, ["python3", "-B", "-O", "{main}"]);
        assert_eq!(python.env["PYTHONPATH"], "/lib");
    }
}
