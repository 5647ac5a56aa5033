//! The pragmas at the top of a C++ source, where a header that is precompiled under them gives the same code.
//!
//! The source then repeats pragmas that the header has already run, and GCC does not wholly undo those. With two
//! levels, or with fast mathematics and a target, it may stop inlining the library. So only the usual options
//! are taken, for which GCC 10 to 16 write the same object files either way.

use crate::language::Syntax;
use crate::language::tokens::{plain_string, tokens};

const LEVELS: [&str; 5] = ["O2", "2", "O3", "3", "Ofast"];
const OPTIONS: [&str; 5] = ["unroll-loops", "inline", "no-stack-protector", "trapv", "fast-math"];

#[derive(Debug, PartialEq)]
pub enum Pragmas {
    /// No pragma of GCC stands above the header.
    None,
    /// These lines do, and nothing else that GCC would heed.
    Leading(String),
    Unsuitable,
}

/// What stands above the line of `source` that includes `header`. `others` is the text of the program's other files.
pub fn above(header: &str, source: &str, others: &str) -> Pragmas {
    let source = source.replace("\r\n", "\n");
    let found = tokens(&source, Syntax::C);
    let lines: Vec<_> = found.chunk_by(|(one, _), (next, _)| !source[*one..*next].contains('\n')).collect();
    let lines: Vec<Line<'_>> = lines.into_iter().map(|line| Line::new(&source, line)).collect();
    let is_include = |line: &Line<'_>| match &line.words[..] {
        ["#", "include", name @ ..] => name.concat().trim_matches(['<', '>', '"']) == header,
        _ => false,
    };
    let Some(include) = lines.iter().position(is_include) else { return Pragmas::None };
    let (head, rest) = (&lines[..include], &lines[include..]);
    if !head.iter().any(|line| line.words.starts_with(&["#", "pragma", "GCC"])) {
        return Pragmas::None;
    }
    // A joined line or a lone carriage return could move the end of a comment.
    let text = &source[..rest[0].start];
    let is_plain = !text.contains('\r')
        && !text.lines().any(|line| line.trim_end().ends_with('\\'))
        && lines[..=include].iter().all(|line| line.is_first);
    let others = tokens(others, Syntax::C).into_iter().map(|(_, word)| word);
    let later: Vec<&str> = rest.iter().flat_map(|line| line.words.iter().copied()).chain(others).collect();
    is_plain.then(|| leading(head, &later)).flatten().map_or(Pragmas::Unsuitable, Pragmas::Leading)
}

/// A line without the comments round it.
struct Line<'a> {
    start: usize,
    text: &'a str,
    words: Vec<&'a str>,
    /// Not even a comment stands before it on its line.
    is_first: bool,
}

impl<'a> Line<'a> {
    fn new(source: &'a str, tokens: &[(usize, &'a str)]) -> Self {
        let (start, (last, word)) = (tokens[0].0, tokens[tokens.len() - 1]);
        Self {
            start,
            text: &source[start..last + word.len()],
            words: tokens.iter().map(|(_, word)| *word).collect(),
            is_first: source[..start].rsplit('\n').next().is_some_and(|before| before.trim().is_empty()),
        }
    }
}

/// The pragmas in `head`, if they suit a program whose other words are `later`.
fn leading(head: &[Line<'_>], later: &[&str]) -> Option<String> {
    // Both a pragma and an attribute have their options in parentheses or in a string.
    let sets = |name: &str| later.windows(2).any(|it| it[0].contains(name) && it[1].starts_with(['(', '"']));
    let is_hidden = later.iter().any(|word| word.ends_with("_options") || *word == "_Pragma");
    let (mut pragmas, mut options, mut has_target) = (String::new(), Vec::new(), sets("target"));
    for line in head {
        match &line.words[..] {
            ["#", "pragma", "GCC", "optimize", arguments @ ..] => {
                let lists = arguments.iter().filter(|word| !["(", ",", ")"].contains(word));
                options.extend(lists.flat_map(|list| plain_string(list).unwrap_or(list).split(',')));
            }
            ["#", "pragma", "GCC", "target", ..] => has_target = true,
            // Many templates set the stack's size for Microsoft's linker.
            ["#", "pragma", "comment", ..] => continue,
            _ => return None,
        }
        pragmas.extend([line.text, "\n"]);
    }
    let (mut levels, options): (Vec<&str>, Vec<&str>) = options.iter().partition(|it| LEVELS.contains(it));
    levels.dedup();
    let is_fast = levels.contains(&"Ofast") || options.contains(&"fast-math");
    let is_usual = levels.len() <= 1 && options.iter().all(|option| OPTIONS.contains(option));
    (is_usual && !(is_fast && has_target || is_hidden || sets("optimize"))).then_some(pragmas)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    const O3: &str = "#pragma GCC optimize(\"O3,unroll-loops\")";
    const FAST: &str = "#pragma GCC optimize(\"Ofast\")";
    const AVX: &str = "# pragma GCC target \"avx2\"";

    fn of(head: &str, tail: &str) -> Pragmas {
        above("all.h", &format!("{head}#include <all.h>\n{tail}\n"), "")
    }

    #[test]
    fn anything_else_above_the_header_rules_the_pragmas_out() {
        for head in [
            format!("{O3}\n// a comment that goes on \\ \n{AVX}\n"),
            format!("{O3} // an old line end\r#define A\n"),
            format!("#ifndef LOCAL\n{O3}\n#endif\n"),
            format!("#define _GLIBCXX_DEBUG\n{O3}\n"),
            format!("{O3}\n#include <vector>\n"),
            format!("{O3}\n#pragma pack(1)\n"),
            format!("{O3}\nint early;\n"),
            format!("{O3} /*\n*/ "),
        ] {
            assert_eq!(of(&head, ""), Pragmas::Unsuitable, "{head}");
        }
        assert_eq!(of(&format!("// {O3}\n#define A\n"), O3), Pragmas::None);
    }

    #[test]
    fn options_that_gcc_does_not_undo_are_unsuitable() {
        for (head, tail) in [
            (FAST.to_owned(), AVX),
            (FAST.to_owned(), "__attribute__((__target__(\"avx2\"))) void f();"),
            (format!("{AVX}\n{FAST}"), ""),
            (format!("{AVX}\n#pragma GCC optimize(\"O3\", \"fast-math\")"), ""),
            (format!("{O3}\n{FAST}"), ""),
            ("#pragma GCC optimize(\"Os\")".to_owned(), ""),
            (O3.to_owned(), FAST),
            (O3.to_owned(), "#pragma GCC reset_options"),
            (O3.to_owned(), "[[gnu::optimize(\"O0\")]] void f();"),
        ] {
            assert_eq!(of(&format!("{head}\n"), tail), Pragmas::Unsuitable, "{head} {tail}");
        }
        let source = format!("{FAST}\n#include <all.h>\nint target = 1; // {AVX}\n");
        assert_eq!(above("all.h", &source, ""), Pragmas::Leading(format!("{FAST}\n")));
        assert_eq!(above("all.h", &source, AVX), Pragmas::Unsuitable);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

        #[test]
        fn the_pragmas_are_found_among_comments_and_blank_lines(
            lines in prop::collection::vec(
                (select(&[O3, AVX, "", "#pragma comment(linker, \"/STACK:9\")"]),
                 select(&["", " // é \\_/ #include <all.h>", " /* #pragma once */", "\n/* a\n#if 0 */"])),
                0..6,
            ),
            include in select(&["#include<all.h>", "# include \"all.h\" // all"]),
            end in select(&["\n", "\r\n"]),
        ) {
            let head: String = lines.iter().map(|(line, comment)| format!(" {line}{comment}{end}")).collect();
            let pragmas = lines.iter().filter(|(line, _)| [O3, AVX].contains(line));
            let pragmas: String = pragmas.map(|(line, _)| format!("{line}\n")).collect();
            let expected = if pragmas.is_empty() { Pragmas::None } else { Pragmas::Leading(pragmas) };
            prop_assert_eq!(above("all.h", &format!("{head}{include}{end}int main() {{}}"), ""), expected);
        }
    }
}
