//! Makes untrusted text inert: nothing in it can steer a terminal or a CI runner, or hide itself.

use std::borrow::Cow;
use std::sync::LazyLock;

use crate::base::invisible::is_invisible;

/// What GitHub's runner obeys after `::`.
const WORKFLOW_COMMANDS: [&str; 15] = [
    "add-mask",
    "add-matcher",
    "add-path",
    "debug",
    "echo",
    "endgroup",
    "error",
    "group",
    "notice",
    "remove-matcher",
    "save-state",
    "set-env",
    "set-output",
    "stop-commands",
    "warning",
];

pub static IN_GITHUB_ACTIONS: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true"));

/// Spells out invisible characters, line ends among them.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if !is_invisible(c) => shown.push(c),
            '\t' | '\n' | '\r' => shown.extend(c.escape_default()),
            _ if c.is_ascii() => shown.push_str(&format!("\\x{:02x}", u32::from(c))),
            _ => shown.extend(c.escape_unicode()),
        }
    }
    shown
}

/// One line that is fit for any log.
pub fn inert(text: &str) -> String {
    disarm(&visible(text)).into_owned()
}

/// Breaks up workflow commands in one line with a backslash.
pub fn disarm(line: &str) -> Cow<'_, str> {
    respell(line, command_marks(line, *IN_GITHUB_ACTIONS), |mark| format!("\\{mark}"))
}

/// Replaces the characters at these rising offsets.
pub fn respell(text: &str, offsets: Vec<usize>, spell: impl Fn(char) -> String) -> Cow<'_, str> {
    if offsets.is_empty() {
        return Cow::Borrowed(text);
    }
    let (mut respelt, mut done) = (String::new(), 0);
    for at in offsets {
        respelt.push_str(&text[done..at]);
        done = text.ceil_char_boundary(at + 1);
        respelt.extend(text[at..done].chars().map(&spell));
    }
    Cow::Owned(respelt + &text[done..])
}

/// The offsets of the `[` in `##[` and `##vso[`, and of the second colon in `::error` and in any `::`
/// that opens the text. A path such as `std::error` is no command, and is marked only if `strict`.
pub fn command_marks(text: &str, strict: bool) -> Vec<usize> {
    let mut marks = Vec::new();
    let bytes = text.as_bytes();
    for first in memchr::memchr2_iter(b':', b'#', bytes) {
        if bytes.get(first + 1) != Some(&bytes[first]) {
            continue;
        }
        let (before, after) = (&text[..first], &text[first + 2..]);
        if bytes[first] == b'#' {
            let word = after.bytes().take_while(u8::is_ascii_alphabetic).count();
            if after[word..].starts_with('[') {
                marks.push(first + 2 + word);
            }
            continue;
        }
        let names_command = WORKFLOW_COMMANDS
            .iter()
            .any(|name| after.get(..name.len()).is_some_and(|word| word.eq_ignore_ascii_case(name)));
        let in_path = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        if before.trim_start().is_empty() || names_command && (strict || !in_path) {
            marks.push(first + 1);
        }
    }
    marks
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn what_cannot_be_seen_is_spelt_out_and_other_text_is_kept() {
        assert_eq!(
            visible("a\x1b[2J\r\t\u{9b}\u{202e}\u{a0}\u{200b}"),
            r"a\x1b[2J\r\t\u{9b}\u{202e}\u{a0}\u{200b}"
        );
        assert_eq!(visible("é 漢字 कुल 🙂"), "é 漢字 कुल 🙂");
    }

    #[test]
    fn paths_in_source_code_are_not_taken_for_commands() {
        assert!(command_marks("use std::error::Error; std::vector<int>", false).is_empty());
        assert_eq!(command_marks("  ::any:: ::Error ##vso[", false), [3, 11, 23]);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(512))]

        #[test]
        fn no_command_survives(text in "(:|::|#|##|\\[|error| |x|é){0,12}") {
            let disarmed = respell(&text, command_marks(&text, true), |mark| format!("\\{mark}"));
            prop_assert!(!disarmed.contains("::error") && !disarmed.contains("##["), "{}", disarmed);
            prop_assert!(!disarmed.trim_start().starts_with("::"));
        }

        #[test]
        fn no_control_or_direction_code_survives(text in "[\\p{Cc}\\p{Bidi_Control}\\p{Zl}\\p{Zp}a]{0,12}") {
            prop_assert!(visible(&text).bytes().all(|byte| byte.is_ascii_graphic()));
        }
    }
}
