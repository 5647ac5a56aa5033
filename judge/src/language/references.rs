//! The files that a source may need, guessed from its text.
//!
//! A guess too many costs a copy, and one too few a compile error. Neither can give a stale program,
//! since a build sees only the copies.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::syntax::words;
use super::tokens::code_only;
use super::{Language, Syntax, read_text};
use crate::base::folder::{folder_of, stem_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// The compiler or the program opens it by itself.
    Opened,
    /// It has to be named to the compiler.
    Compiled,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    /// From the source's folder. It may not exist.
    pub path: PathBuf,
    pub usage: Usage,
}

const LONGEST_PATH: usize = 200;
const MOST_SEARCH_FOLDERS: usize = 32;

impl Language {
    pub fn references(&self, file: &Path, text: &str) -> BTreeSet<Reference> {
        let mut opened: Vec<String> =
            quoted(text).filter(|name| name.contains('.')).map(Into::into).collect();
        let mut compiled = Vec::new();
        match self.syntax {
            Syntax::C => {
                for header in text.lines().filter_map(included_header) {
                    compiled.extend(self.implementation_of(file, header));
                    opened.push(header.to_owned());
                }
            }
            Syntax::Rust => opened.extend(rust_modules(file, text)),
            Syntax::Python => opened.extend(searched(text, "sys.path", &python_modules(text))),
            Syntax::Ruby => opened.extend(searched(text, "LOAD_PATH", &required(text, &[".rb"]))),
            Syntax::JavaScript => opened.extend(required(text, &[".js", ".json", "/index.js"])),
            Syntax::Haskell => opened.extend(imported(text).map(|module| format!("{module}.hs"))),
            Syntax::Pascal => opened.extend(pascal_units(text)),
            syntax if syntax.sees_siblings() => compiled = self.modules_used(file, text),
            _ => {}
        }
        let opened = opened.into_iter().map(|path| Reference { path: path.into(), usage: Usage::Opened });
        let compiled = compiled.into_iter().map(|path| Reference { path, usage: Usage::Compiled });
        opened.chain(compiled).filter(|one| one.path.is_relative() && !one.path.has_root()).collect()
    }

    /// `util.cpp`, for `util.h`.
    fn implementation_of(&self, file: &Path, header: &str) -> Option<PathBuf> {
        let header = Path::new(header);
        if self.owns(header) || !folder_of(file).join(header).is_file() {
            return None;
        }
        let mut candidates = self.extensions.iter().map(|extension| header.with_extension(extension));
        let is_module = |text: String| !self.syntax.is_program(&text);
        candidates.find(|path| read_text(&folder_of(file).join(path)).is_some_and(is_module))
    }

    /// The modules, beside `file` or in a package that it imports, that declare a name which it uses.
    fn modules_used(&self, file: &Path, text: &str) -> Vec<PathBuf> {
        let code = code_only(text, self.syntax);
        let own = declared(&code);
        let used: HashSet<_> = words(&code).filter(|word| !own.contains(word)).collect();
        let mut packages = BTreeSet::from([PathBuf::new()]);
        packages.extend(
            imported(text)
                .flat_map(|name| Path::new(&name).ancestors().map(Path::to_owned).collect::<Vec<_>>()),
        );
        // In a Java package, imports start from the folder that holds the outermost package.
        if let Some(depth) = package_depth(&code).filter(|_| self.syntax == Syntax::Java) {
            let top = PathBuf::from("../".repeat(depth));
            let imports = packages.iter().filter(|package| !package.as_os_str().is_empty());
            packages.extend(imports.map(|package| top.join(package)).collect::<Vec<_>>());
        }
        let is_used = |file: &Path, module: &str| {
            let (module, stem) = (code_only(module, self.syntax), stem_of(file));
            match self.syntax.is_program(&module) {
                false => declared(&module).iter().any(|name| used.contains(name)),
                true => self.syntax == Syntax::Java && used.contains(&*stem) && calls(&code, &stem, &module),
            }
        };
        let mut modules = Vec::new();
        for package in packages {
            for sibling in fs::read_dir(folder_of(file).join(&package)).into_iter().flatten().flatten() {
                if self.owns(&sibling.path())
                    && let Some(module) = read_text(&sibling.path())
                    && is_used(&sibling.path(), &module)
                {
                    modules.push(package.join(sibling.file_name()));
                }
            }
        }
        modules
    }
}

/// The number of parts in the name of the package that `code` declares.
fn package_depth(code: &str) -> Option<usize> {
    let name = code.trim_start().strip_prefix("package ")?.split(';').next()?;
    Some(words(name).count())
}

/// Whether Java `code` creates a `class` or calls a static method of it. That class has a `main` of its own, so
/// its name alone proves nothing: `A` may be a variable, beside another solution `A.java`.
fn calls(code: &str, class: &str, module: &str) -> bool {
    let is_static = |method: &str| {
        module
            .lines()
            .any(|line| words(line).any(|word| word == "static") && line.contains(&format!(" {method}(")))
    };
    let mut pairs = words(code).zip(words(code).skip(1));
    declared(module).contains(class)
        && pairs.any(|pair| {
            pair == ("new", class)
                || pair.0 == class && code.contains(&format!("{class}.{}(", pair.1)) && is_static(pair.1)
        })
}

/// The types and top-level functions in `code`.
fn declared(code: &str) -> HashSet<&str> {
    const KEYWORDS: &[&str] = &["class", "interface", "enum", "record", "struct", "object", "type"];
    const TOP_LEVEL_KEYWORDS: &[&str] = &["fun", "func", "const", "val", "var"];
    let names = code.lines().filter(|line| !line.starts_with("func (")).flat_map(|line| {
        let is_top_level = !line.starts_with([' ', '\t']);
        words(line).zip(words(line).skip(1)).filter_map(move |(keyword, name)| {
            (KEYWORDS.contains(&keyword) || is_top_level && TOP_LEVEL_KEYWORDS.contains(&keyword))
                .then_some(name)
        })
    });
    names.collect()
}

/// Whatever lies between two quotes on a line, so that nested quoting needs no care.
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.lines().flat_map(|line| {
        let mut pieces = line.split(['"', '\'', '`']).skip(1).peekable();
        std::iter::from_fn(move || pieces.next().filter(|_| pieces.peek().is_some()))
    });
    // A leading slash is what follows the source's own folder in `__dirname + "/table.txt"`.
    pieces.map(|piece| piece.trim_end_matches('\\').trim_start_matches('/')).filter(|piece| {
        (1..=LONGEST_PATH).contains(&piece.len())
            && !piece.starts_with(' ')
            && !piece.contains(['%', ';', ',', '=', '<', '\\', '\0'])
    })
}

fn included_header(line: &str) -> Option<&str> {
    let directive = line.trim_start_matches([' ', '\t', '\u{feff}']).strip_prefix('#')?.trim_start();
    let name = directive.strip_prefix("include")?.trim_start().strip_prefix(['"', '<'])?;
    name.split(['"', '>']).next()
}

fn rust_modules(file: &Path, text: &str) -> Vec<String> {
    let code = code_only(text, Syntax::Rust);
    let stem = stem_of(file);
    let mut folders = vec![String::new(), format!("{stem}/")];
    let mut files = Vec::new();
    for (keyword, name) in words(&code).zip(words(&code).skip(1)) {
        if keyword != "mod" {
            continue;
        }
        if !code.contains(&format!("mod {name};")) && folders.len() < MOST_SEARCH_FOLDERS {
            // An inline module is a folder to the modules that it declares.
            folders.push(format!("{name}/"));
        } else {
            files.extend(
                folders.iter().flat_map(|it| [".rs", "/mod.rs"].map(|end| format!("{it}{name}{end}"))),
            );
        }
    }
    files
}

/// The folders that a Python source may have added to `sys.path`, from its own.
pub fn python_folders(text: &str) -> Vec<String> {
    let mut folders = searched(text, "sys.path", &[String::new()]);
    folders.retain(|folder| !folder.is_empty() && !folder.starts_with('/'));
    // The nearer a folder is, the likelier it is meant.
    folders.sort_by_key(|folder| folder.matches("../").count());
    folders
}

/// The files that its imports may stand for.
pub fn python_modules(text: &str) -> Vec<String> {
    let mut files = Vec::new();
    for (at, _) in text.match_indices("import") {
        let start = text[..at].rfind(['\n', ';', ':']).map_or(0, |end| end + 1);
        let package = text[start..at].trim().strip_prefix("from").map_or("", str::trim);
        let rest = text[at + "import".len()..].trim_start();
        let names = rest.split(if rest.starts_with('(') { ')' } else { '\n' }).next().unwrap_or("");
        let relative = package.trim_start_matches('.');
        let up = "../".repeat((package.len() - relative.len()).saturating_sub(1));
        let names = names.split(|c: char| !(c.is_alphanumeric() || "_.*".contains(c)));
        for name in names.filter(|name| !name.is_empty()) {
            let mut module = up.clone();
            for part in relative.split('.').chain(name.split('.')).filter(|part| !part.is_empty()) {
                module.push_str(part);
                files.extend([format!("{module}.py"), format!("{module}/__init__.py")]);
                module.push('/');
            }
        }
    }
    files
}

/// `files`, also in each folder that the text may have added to its search path `variable`.
fn searched(text: &str, variable: &str, files: &[String]) -> Vec<String> {
    let mut folders = BTreeSet::from([String::new()]);
    if text.contains(variable) {
        let lines = text
            .lines()
            .filter(|line| [variable, "__file__", "__dir__"].iter().any(|mark| line.contains(mark)));
        let named = lines.flat_map(|line| {
            let parts: Vec<_> = quoted(line).collect();
            let whole = parts.join("/") + "/";
            parts.into_iter().map(|part| format!("{part}/")).chain([whole])
        });
        for name in named.take(MOST_SEARCH_FOLDERS).chain([String::new()]) {
            folders.extend((0..4).map(|height| "../".repeat(height) + &name));
        }
    }
    folders.iter().flat_map(|folder| files.iter().map(move |file| format!("{folder}{file}"))).collect()
}

fn required(text: &str, endings: &[&str]) -> Vec<String> {
    let names =
        text.lines().filter(|line| line.contains("require") || line.contains("from")).flat_map(quoted);
    names.flat_map(|name| endings.iter().map(move |ending| format!("{name}{ending}"))).collect()
}

/// `a/b/C` for `import a.b.C`.
fn imported(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter_map(|line| {
        let mut names = line.trim_start().strip_prefix("import ")?.split([' ', ';', '(']);
        let name = names.find(|name| !["", "static", "qualified"].contains(name))?;
        Some(words(name).collect::<Vec<_>>().join("/"))
    })
}

fn pascal_units(text: &str) -> Vec<String> {
    let mut files = Vec::new();
    for statement in text.split(';') {
        let units = words(statement).skip_while(|word| !word.eq_ignore_ascii_case("uses")).skip(1);
        for unit in units.flat_map(|unit| [unit.to_owned(), unit.to_lowercase()]) {
            files.extend([format!("{unit}.pas"), format!("{unit}.pp")]);
        }
    }
    for directive in text.split("{$").skip(1).filter_map(|rest| rest.split('}').next()) {
        files.extend(directive.split_once(' ').map(|(_, file)| file.trim().to_owned()));
    }
    files
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::language::Languages;

    fn paths(language: &str, text: &str) -> Vec<String> {
        let languages = Languages::built_in();
        let references = languages.named(language).unwrap().references("missing/a.x".as_ref(), text);
        references.into_iter().map(|one| one.path.display().to_string()).collect()
    }

    #[test]
    fn each_way_to_name_a_file_is_seen() {
        for (language, text, file) in [
            ("cpp", "#  include <atcoder/all>", "atcoder/all"),
            ("cpp", r#"asm(".incbin \"../t.bin\"");"#, "../t.bin"),
            ("rust", "pub mod util;", "util/mod.rs"),
            ("rust", "mod lib { pub mod graph; }", "lib/graph.rs"),
            ("rust", "#[path = \"../x.rs\"] mod y;", "../x.rs"),
            ("python", "import sys, util as u", "util.py"),
            ("python", "from lib.graph import (\n  flow,\n)", "lib/graph/flow.py"),
            ("python", "from .. import util", "../util.py"),
            (
                "python",
                "sys.path.append(str(Path(__file__).parents[1] / 'lib'))\nimport util",
                "../lib/util.py",
            ),
            ("javascript", "const u = require('./util')", "./util.js"),
            ("ruby", "require_relative 'util'", "util.rb"),
            ("haskell", "import qualified Lib.Util as U", "Lib/Util.hs"),
            ("pascal", "program a; USES Math, Util;", "util.pas"),
        ] {
            assert!(paths(language, text).iter().any(|path| path == file), "{text}");
        }
    }

    #[test]
    fn a_java_program_beside_the_source_is_used_only_if_it_is_called() {
        let folder = tempfile::tempdir().unwrap();
        let other = "class A { static int gcd() {}\npublic static void main(String[] args) {} }";
        std::fs::write(folder.path().join("A.java"), other).unwrap();
        let languages = Languages::built_in();
        for (code, is_used) in [
            ("A.gcd();", true),
            ("new A();", true),
            ("int[] A; A.length;", false),
            ("String A; A.trim();", false),
        ] {
            let references = languages.named("java").unwrap().references(&folder.path().join("B.java"), code);
            assert_eq!(references.iter().any(|one| one.path.ends_with("A.java")), is_used, "{code}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(64))]

        #[test]
        fn every_reference_is_relative(text in "(import|from|mod|uses|#include|sys.path|[ ./\"'<(;\né]){0,20}") {
            for language in Languages::built_in().all() {
                prop_assert!(paths(&language.name, &text).iter().all(|path| !path.starts_with('/')));
            }
        }
    }
}
