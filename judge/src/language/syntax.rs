//! The little that the judge reads of a source: enough to tell a program from a module.

use super::tokens::{code_only, is_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Rust,
    /// This covers C++ too.
    C,
    Python,
    Java,
    Kotlin,
    Go,
    JavaScript,
    CSharp,
    Haskell,
    Pascal,
    Ruby,
    Other,
}

impl Syntax {
    pub fn is_script(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript | Self::Ruby)
    }

    /// Whether a source may use another in its folder without naming that file.
    pub fn sees_siblings(self) -> bool {
        matches!(self, Self::Java | Self::Kotlin | Self::Go | Self::CSharp)
    }

    /// Whether `text` does something when started, rather than only offer definitions.
    pub fn is_program(self, text: &str) -> bool {
        let defines = |keywords: &[&str], name: &str| {
            let code = code_only(text, self);
            let words: Vec<_> = words(&code).collect();
            words.windows(2).any(|pair| pair[1] == name && keywords.contains(&pair[0]))
        };
        let starts_a_line = |start: &str| {
            text.lines().any(|line| words(line).next().is_some_and(|word| word.eq_ignore_ascii_case(start)))
        };
        match self {
            Self::Rust | Self::Kotlin | Self::Go => defines(&["fn", "fun", "func"], "main"),
            Self::C => words(&code_only(text, self)).any(|word| word == "main"),
            Self::Java => defines(&["void"], "main"),
            Self::CSharp => defines(&["void", "int", "Task"], "Main"),
            Self::Haskell => text.lines().any(|line| line.starts_with("main ") || line.starts_with("main=")),
            Self::Pascal => !starts_a_line("unit"),
            Self::Python | Self::JavaScript | Self::Ruby => script_acts(self, text),
            Self::Other => true,
        }
    }
}

/// Whether a statement outside every definition calls something, reads or prints.
fn script_acts(syntax: Syntax, text: &str) -> bool {
    const DEFINITIONS: &[&str] =
        &["def", "class", "module", "function", "async", "export", "exports", "import", "from"];
    const PREPARATIONS: &[&str] =
        &["sys.setrecursionlimit", "sys.path", "require", "Object.", "#", "//", "/*", "@"];
    const ACTIONS: &[&str] = &[
        "require.main",
        "__FILE__",
        "input(",
        "print(",
        "read(",
        "readline(",
        "readlines(",
        "open(0",
        "write(",
        "readFileSync(",
        "console.log(",
        "process.stdin",
        "main(",
        "solve(",
    ];
    let ruby_actions = if syntax == Syntax::Ruby { &["puts", "gets"][..] } else { &[] };
    let mut in_definition = false;
    let mut in_docstring = false;
    text.trim_start_matches('\u{feff}').lines().any(|line| {
        let fences = line.matches("\"\"\"").count() + line.matches("'''").count();
        let is_prose = in_docstring || fences > 0;
        in_docstring ^= fences % 2 == 1;
        if is_prose
            || line.is_empty()
            || PREPARATIONS.iter().any(|start| line.trim_start().starts_with(start))
                && !line.contains(").")
                && !line.starts_with("require.")
        {
            return false;
        }
        let (has_main_guard, line) = (line.contains("__main__"), &*code_only(line, syntax));
        if !line.starts_with([' ', '\t', ')', ']', '}']) {
            let first = words(line).next().unwrap_or("");
            let (target, value) = line.split_once('=').unwrap_or((line, ""));
            let names_a_function =
                !target.contains('(') && ["=>", "function", "lambda"].iter().any(|mark| value.contains(mark));
            in_definition = (DEFINITIONS.contains(&first) && !line.contains("; ")) || names_a_function;
            let is_call = target.contains('(')
                && !target.contains('[')
                && !["for", "if", "while", "elif"].contains(&first);
            if !in_definition && (is_call || ["main", "solve", "p"].contains(&first) && value.is_empty()) {
                return true;
            }
        }
        !in_definition
            && (has_main_guard || ACTIONS.iter().chain(ruby_actions).any(|action| has_phrase(line, action)))
    })
}

/// Whether `phrase` is in `line`, other than as part of a longer name: `main(` is not in `domain(`.
fn has_phrase(line: &str, phrase: &str) -> bool {
    line.match_indices(phrase).any(|(at, _)| {
        !(line[..at].ends_with(is_word)
            || phrase.ends_with(is_word) && line[at + phrase.len()..].starts_with(is_word))
    })
}

/// The name that Java demands of the file: that of its public top-level type.
pub fn public_java_type(text: &str) -> Option<String> {
    let mut depth = 0usize;
    let outermost = code_only(text, Syntax::Java)
        .chars()
        .map(|c| {
            match c {
                '{' => depth += 1,
                '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 { c } else { ' ' }
        })
        .collect::<String>();
    let mut declaration = words(&outermost).skip_while(|word| *word != "public");
    declaration.find(|word| ["class", "interface", "enum", "record"].contains(word))?;
    declaration.next().map(str::to_owned)
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(is_word(c) || c == '$')).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn programs_are_told_from_modules() {
        for (syntax, text, is_program) in [
            (Syntax::Rust, "fn main() {}", true),
            (Syntax::Rust, "/// fn main() {}\npub fn add<'a>() {}", false),
            (Syntax::C, "signed main() {}", true),
            (Syntax::C, "int add() { puts(\"int main\"); }", false),
            (
                Syntax::Python,
                "\"\"\"Use:\nadd(1, 2)\n\"\"\"\nM = int(1e9)\ndef show(x):\n    print(x)\n",
                false,
            ),
            (Syntax::Python, "def go():\n    print(1)\ngo()\n", true),
            (Syntax::Python, "for line in range(3):\n    print(line)\n", true),
            (Syntax::Python, "import sys; print(1)\n", true),
            (
                Syntax::JavaScript,
                "const show = x => {\n  console.log(x)\n}\nmodule.exports = { show }\n",
                false,
            ),
            (Syntax::JavaScript, "require('readline').createInterface({}).on('line', x => x)\n", true),
            (Syntax::Ruby, "def show(x)\n  puts x\nend\n", false),
            (Syntax::Python, "targets = []\ngets = domain(1)  # print(gets)\nWORD = 'input('\n", false),
            (Syntax::Python, "if __name__ == '__main__':\n    pass\n", true),
            (Syntax::JavaScript, "const pool = spread(1) // console.log(pool)\n", false),
            (Syntax::Ruby, "targets = outputs\n", false),
            (Syntax::C, "maintainer_t owner;", false),
            (Syntax::Ruby, "puts gets\n", true),
        ] {
            assert_eq!(syntax.is_program(text), is_program, "{text}");
        }
    }

    #[test]
    fn only_a_top_level_public_type_names_a_java_file() {
        let text =
            "// public class No\nclass A { char c = '}'; public class Inner {} }\npublic final class Yes {}";
        assert_eq!(public_java_type(text).as_deref(), Some("Yes"));
        assert_eq!(public_java_type("class A { public class Inner {} }"), None);
    }
}
