//! Just enough of the tokens of each language to tell code from comments and literals.

use std::ops::Range;

use memchr::memmem;

use super::Syntax;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A word or a mark.
    Code,
    /// A string or a character.
    Literal,
    /// The line end after a comment is no part of it.
    Comment,
    /// One byte of white space, or in C a backslash with the line end that it hides.
    Space,
}

/// Cuts all of `text` into pieces. It takes bytes, since comments may be in any code page, and never cuts a
/// character of UTF-8.
pub fn pieces(text: &[u8], syntax: Syntax) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (kind, length) = first_piece(&text[end..], syntax)?;
        end += length;
        Some((kind, end - length..end))
    })
}

/// Each word, literal and mark in `text`, with its offset.
pub fn tokens(text: &str, syntax: Syntax) -> Vec<(usize, &str)> {
    let tokens =
        pieces(text.as_bytes(), syntax).filter(|(kind, _)| matches!(kind, Kind::Code | Kind::Literal));
    tokens.map(|(_, span)| (span.start, &text[span])).collect()
}

/// `text` with a space for each comment, and one `'` for each literal.
pub fn code_only(text: &str, syntax: Syntax) -> String {
    let kept = pieces(text.as_bytes(), syntax).map(|(kind, span)| match kind {
        Kind::Comment => " ",
        Kind::Literal => "'",
        Kind::Code | Kind::Space => &text[span],
    });
    kept.collect()
}

/// The text of a Rust string literal that has no escapes.
pub fn plain_string(token: &str) -> Option<&str> {
    token.trim_start_matches('r').trim_matches('#').strip_prefix('"')?.strip_suffix('"')
}

pub fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn first_piece(text: &[u8], syntax: Syntax) -> Option<(Kind, usize)> {
    let (is_c, is_rust) = (syntax == Syntax::C, syntax == Syntax::Rust);
    let has_slashes = !matches!(syntax, Syntax::Python | Syntax::Ruby);
    Some(match text {
        [] => return None,
        [b'#', ..] if !has_slashes => (Kind::Comment, line_length(text, false)),
        [b'/', b'/', ..] if has_slashes => (Kind::Comment, line_length(text, is_c)),
        [b'/', b'*', ..] if is_rust => (Kind::Comment, nested_comment_length(text)),
        [b'/', b'*', ..] if has_slashes => (Kind::Comment, through(text, 2, b"*/")),
        [b'\\', b'\n', ..] | [b'\\', b'\r', b'\n', ..] if is_c => (Kind::Space, through(text, 1, b"\n")),
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] if !is_c && !is_rust => {
            (Kind::Literal, through(text, 3, &text[..3]))
        }
        // Such a quote starts a lifetime in Rust.
        [b'\'', rest @ ..] if !is_c && !syntax.is_script() && !is_character(rest) => (Kind::Code, 1),
        [b'"' | b'\'', ..] => (Kind::Literal, quoted_length(text, is_rust)),
        // The quote in `1'000` starts no character.
        [b'0'..=b'9', ..] if is_c => (Kind::Code, run_length(text, |byte| in_word(byte) || byte == b'\'')),
        [first, ..] if in_word(*first) => word_or_raw_string(text, syntax),
        [first, ..] => (if char::from(*first).is_whitespace() { Kind::Space } else { Kind::Code }, 1),
    })
}

/// Outside comments and literals, only a name can hold more than ASCII.
fn in_word(byte: u8) -> bool {
    !byte.is_ascii() || is_word(byte.into())
}

fn run_length(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| belongs(byte)).count()
}

/// The length of `text` through the first `end` after `from`, or else all of it.
fn through(text: &[u8], from: usize, end: &[u8]) -> usize {
    memmem::find(&text[from..], end).map_or(text.len(), |at| from + at + end.len())
}

fn line_length(text: &[u8], backslash_joins: bool) -> usize {
    let is_joined = |end: usize| text[..end].ends_with(b"\\") || text[..end].ends_with(b"\\\r");
    memchr::memchr_iter(b'\n', text).find(|&end| !(backslash_joins && is_joined(end))).unwrap_or(text.len())
}

fn nested_comment_length(text: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        (at, depth) = match &text[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}

/// Whether `text` starts with an escape, or with one character and a closing quote.
fn is_character(text: &[u8]) -> bool {
    let [first, rest @ ..] = text else { return false };
    *first == b'\\' || rest.iter().find(|&&byte| !(0x80..0xc0).contains(&byte)) == Some(&b'\'')
}

/// A quote that is never closed, as in `#error don't`, ends with its line, so that it hides little.
fn quoted_length(text: &[u8], spans_lines: bool) -> usize {
    let mut at = 1;
    loop {
        match text.get(at..).unwrap_or_default() {
            [] => return text.len(),
            [b'\n', ..] if !spans_lines => return at,
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [byte, ..] if *byte == text[0] => return at + 1,
            _ => at += 1,
        }
    }
}

fn word_or_raw_string(text: &[u8], syntax: Syntax) -> (Kind, usize) {
    const LONGEST_DELIMITER: usize = 16;
    let (word, after) = text.split_at(run_length(text, in_word));
    let (fence, unfenced) = after.split_at(run_length(after, |byte| byte == b'#'));
    match (syntax, word, fence, unfenced) {
        (Syntax::Rust, b"r" | b"br" | b"cr", _, [b'"', ..]) => {
            (Kind::Literal, through(text, word.len() + fence.len() + 1, &[b"\"", fence].concat()))
        }
        (Syntax::Rust, b"r", b"#", name) => (Kind::Code, 2 + run_length(name, in_word)),
        (Syntax::C, b"R" | b"LR" | b"uR" | b"UR" | b"u8R", b"", [b'"', inside @ ..])
            if let Some(open) = inside.iter().take(LONGEST_DELIMITER + 1).position(|&byte| byte == b'(') =>
        {
            (Kind::Literal, through(text, word.len() + 1 + open, &[b")", &inside[..open], b"\""].concat()))
        }
        _ => (Kind::Code, word.len()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::language::Languages;

    #[test]
    fn each_language_has_its_own_comments_and_literals() {
        for (syntax, text, code) in [
            (Syntax::C, "a // b \\\n c\nd", "a  \nd"),
            (Syntax::C, "1'000 + 'a' /* /* */ R\"x()\")x\" b", "1'000 + '   ' b"),
            (Syntax::C, "#error don't\nb", "#error don'\nb"),
            (Syntax::Rust, "f<'a>('é', \"\n\", r#\"\"\"#) /* /* */ */ r#fn", "f<'a>(', ', ')   r#fn"),
            (Syntax::Python, "a // 'b#' # c\n'''\n'''", "a // '  \n'"),
            (Syntax::Kotlin, "// a\nfun b() = \"\"\"\n\"\"\"", " \nfun b() = '"),
        ] {
            assert_eq!(code_only(text, syntax), code, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(512))]

        #[test]
        fn stripping_leaves_no_string_and_adds_nothing(text in "[arR1#()/*\"'\\\\\r\né{} ]{0,30}") {
            for language in Languages::built_in().all() {
                let code = code_only(&text, language.syntax);
                prop_assert!(!code.contains('"') && code.len() <= text.len());
            }
        }
    }
}
