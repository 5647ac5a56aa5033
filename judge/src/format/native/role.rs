//! What a file's path says of its part in a case.

use std::path::{Path, PathBuf};

/// This stands for a role marker in a [`Marked::shape`]. No path holds it.
const MARKER: char = '\0';

const INPUT_WORDS: [&str; 2] = ["input", "in"];
/// If a case has several expected files, the one whose marker comes first here is used.
const EXPECTED_WORDS: [&str; 5] = ["expected", "output", "out", "answer", "ans"];
pub const EXPECTED_EXTENSIONS: [&str; 4] = ["ans", "expected", "out", "a"];
const EXPECTED_FOLDERS: [&str; 3] = ["out", "output", "expected"];
/// The names of folders that group a problem's cases.
const CASE_FOLDERS: &str = "cases data test tests testcases testdata test_cases test_data sample samples secret \
    example examples hidden public private stress in input out output expected";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    /// The lower the rank, the more it is preferred.
    Expected {
        rank: usize,
    },
    /// `out/1.in`: the expected file if the case has another input, else the input.
    Either,
    /// It has no marker, but it is an input if `NAME.a` or `out/NAME` exists.
    Unmarked,
}

#[derive(Debug)]
pub struct Marked {
    pub role: Role,
    /// The path less its markers. The files of one case agree in it.
    pub key: String,
    /// The path with its markers blanked, which tells apart cases that share a key.
    pub shape: String,
    /// Whether the markers are spelt `in` and `out` rather than `input` and `output`.
    pub terse: bool,
    /// The marker is a word inside the name, as in `sign-in.txt`, so it may mean nothing.
    pub doubtful: bool,
}

impl Marked {
    /// Where the expected file of this input would be, in the input's own layout.
    pub fn expected_path(&self, extension: &str) -> String {
        let word = if self.terse { "out" } else { "output" };
        let unnumbered = self.shape.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = &self.shape[unnumbered.len()..];
        match unnumbered.strip_suffix(&format!(".{MARKER}")) {
            Some(stem) if number.is_empty() => format!("{}.{extension}", stem.replace(MARKER, word)),
            Some(stem) => format!("{}.out{number}", stem.replace(MARKER, word)),
            None if self.role == Role::Unmarked => format!("{}.a", self.shape),
            None => self.shape.replace(MARKER, word),
        }
    }
}

/// Where the expected file of `input`, a case of the problem in `root`, would be.
pub fn expected_path(root: &Path, input: &Path, extension: &str) -> PathBuf {
    match input.strip_prefix(root).unwrap_or(input).to_str() {
        Some(inner) => root.join(of(inner).expected_path(extension)),
        None => input.with_extension(extension),
    }
}

/// A role marker, as a range of a file's name.
struct Marker {
    role: Role,
    start: usize,
    end: usize,
}

/// Reads `path`, which is relative to the problem's folder and has `/` between its parts.
pub fn of(path: &str) -> Marked {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let (mut key, mut shape) = (String::with_capacity(path.len()), String::with_capacity(path.len()));
    let (mut folder_role, mut terse) = (None, true);
    for part in folder.split_terminator('/') {
        match role_of(part, &INPUT_WORDS, &EXPECTED_FOLDERS).filter(|_| folder_role.is_none()) {
            Some(role) => {
                (folder_role, terse) = (Some(role), part.len() <= 3);
                shape.extend([MARKER, '/']);
            }
            None => {
                key.extend([part, "/"]);
                shape.extend([part, "/"]);
            }
        }
    }

    let by_extension = extension_marker(file);
    let is_word = by_extension.is_none();
    // Under `in/`, a name such as `out_of_range.txt` is only a name.
    let marker = by_extension
        .or_else(|| word_marker(file).filter(|marker| folder_role.is_none() || is_numbered(file, marker)));
    let role = match (folder_role, marker.as_ref().map(|marker| marker.role)) {
        (Some(Role::Expected { .. }), Some(Role::Input)) => Role::Either,
        (Some(Role::Expected { rank: folder }), Some(Role::Expected { rank })) => {
            Role::Expected { rank: folder * EXPECTED_WORDS.len() + rank }
        }
        (_, Some(role)) | (Some(role), None) => role,
        (None, None) => Role::Unmarked,
    };
    match &marker {
        Some(Marker { start, end, .. }) => {
            let (before, after) = (&file[..*start], &file[*end..]);
            shape.extend([before, MARKER.encode_utf8(&mut [0]), after]);
            terse = if is_word && folder_role.is_none() { end - start <= 3 } else { terse };
            let after = without_text_extension(after);
            match (is_word, before) {
                (false, _) if after.is_empty() => {
                    key.push_str(without_text_extension(&before[..before.len() - 1]))
                }
                (false, _) => key.extend([before, after]),
                (true, "") => key.push_str(after.trim_start_matches(is_separator)),
                (true, _) => key.extend([before.trim_end_matches(is_separator), after]),
            }
        }
        None => {
            shape.push_str(file);
            key.push_str(without_text_extension(file));
        }
    }
    let doubtful = is_word && marker.is_some_and(|marker| marker.start > 0);
    Marked { role, key, shape, terse, doubtful }
}

/// The input that `NAME.a` answers, which has no marker of its own.
pub fn answered_by(name: &str) -> Option<&str> {
    name.strip_suffix(".a").or_else(|| name.strip_suffix(".A"))
}

fn role_of(word: &str, inputs: &[&str], expected: &[&str]) -> Option<Role> {
    let place = |words: &[&str]| words.iter().position(|known| known.eq_ignore_ascii_case(word));
    place(inputs).map(|_| Role::Input).or_else(|| place(expected).map(|rank| Role::Expected { rank }))
}

/// `.in`, `.INP`, `.ans` and their like, and the numbered `.in1`, `.ou1` and `.out1`.
fn extension_marker(file: &str) -> Option<Marker> {
    let (stem, extension) = file.rsplit_once('.')?;
    let word = extension.trim_end_matches(|c: char| c.is_ascii_digit());
    let role = match word.len() == extension.len() {
        true => role_of(word, &["in", "inp"], &EXPECTED_EXTENSIONS),
        false => role_of(word, &["in", "inp"], &["ans", "out", "ou"]),
    };
    Some(Marker { role: role?, start: stem.len() + 1, end: stem.len() + 1 + word.len() })
}

/// The first role word in the name of a text file: `input3.txt`, `in3`, `1.in.txt`, `cow.in.1`.
fn word_marker(file: &str) -> Option<Marker> {
    let stem = without_text_extension(file);
    let has_other_extension = stem.len() == file.len()
        && file.rsplit_once('.').is_some_and(|(_, last)| {
            !is_number(last) && role_of(last, &INPUT_WORDS, &EXPECTED_WORDS).is_none()
        });
    if has_other_extension {
        return None;
    }
    let mut start = 0;
    for piece in stem.split_inclusive(|c: char| !c.is_alphabetic()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
        if let Some(role) = role_of(word, &INPUT_WORDS, &EXPECTED_WORDS) {
            let end = start + word.len();
            // `expected_output.txt` has one marker.
            let longer = stem.get(end..end + "_output".len()).filter(|next| {
                role != Role::Input && next.trim_start_matches(is_separator).eq_ignore_ascii_case("output")
            });
            return Some(Marker { role, start, end: end + longer.map_or(0, str::len) });
        }
        start += piece.len();
    }
    None
}

/// Whether the name is the marker and at most a number.
fn is_numbered(file: &str, marker: &Marker) -> bool {
    let rest = without_text_extension(&file[marker.end..]).trim_start_matches(is_separator);
    // `ans_0.txt` is a case whose answer is 0.
    let is_description = file.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("ans_"));
    marker.start == 0 && !is_description && (rest.is_empty() || is_number(rest))
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `word` is among the words of `list`, which has blanks between them, in any letter case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

pub fn is_case_folder(name: &str) -> bool {
    is_among(name, CASE_FOLDERS)
}

pub fn is_separator(c: char) -> bool {
    matches!(c, '_' | '-' | '.' | ' ')
}

fn without_text_extension(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, last)| last.eq_ignore_ascii_case("txt")).map_or(name, |(stem, _)| stem)
}

/// Whether a part of the case's name starts with the word `sample` or `example`, as `00_sample_1` does.
pub fn is_sample(name: &str) -> bool {
    let first_words = name
        .split('/')
        .filter_map(|part| part.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()));
    first_words.take_while(|word| !word.eq_ignore_ascii_case("secret")).any(|word| {
        ["sample", "samples", "example", "examples"].iter().any(|known| known.eq_ignore_ascii_case(word))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_a_leading_word_makes_a_sample() {
        for name in ["sample/1", "test/sample-1", "00_sample_01", "Examples/a"] {
            assert!(is_sample(name), "{name}");
        }
        for name in ["1", "secret/sample", "random-sample", "sampled"] {
            assert!(!is_sample(name), "{name}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(2048))]

        #[test]
        fn any_path_is_read(path in "(in|OUT|input|expected|output|ans|a|txt|é|1|[/._ -]){1,7}") {
            prop_assert!(of(&path).key.len() <= path.len());
        }

        #[test]
        fn an_input_pairs_with_its_own_expected_path(
            folder in "(cases/)?(in/|input/)?(big/)?",
            file in "(input|in)(_?[0-9]{1,2})?(\\.txt)?|[b-z][0-9](\\.in|\\.IN|\\.INP|\\.in1|\\.txt|\\.in\\.txt)?",
        ) {
            let input = of(&format!("{folder}{file}"));
            let expected = of(&input.expected_path("out"));
            let is_expected = matches!(expected.role, Role::Expected { .. });
            prop_assert!(is_expected);
            prop_assert_eq!(expected.key, input.key);
        }
    }
}
