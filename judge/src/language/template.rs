//! Commands with placeholders such as `{exe}`.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::base::wording::least_far;

const PLACEHOLDERS: &[&str] = &[
    "sources",
    "main",
    "folder",
    "exe",
    "out",
    "class",
    "config",
    "memory_mib",
    "heap_mib",
    "young_mib",
    "stack_mib",
    "stack_kib",
    "stack_bytes",
];

/// A command, already split into words, so that a path with spaces stays one word. Never empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Template {
    pub words: Vec<String>,
}

impl Template {
    pub fn from_words(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { words: words.into_iter().map(Into::into).collect() }
    }

    /// Splits `text` as a shell would.
    pub fn parse(text: &str) -> Result<Self, String> {
        let words = shlex::split(text).ok_or("has a quote that is never closed")?;
        if words.is_empty() {
            return Err("is empty".to_owned());
        }
        for word in &words {
            let mut rest = word.as_str();
            while let Some((before, name, after)) = next_placeholder(rest) {
                if !before.ends_with('$') && !PLACEHOLDERS.contains(&name) {
                    let nearest = least_far(name, PLACEHOLDERS.iter().copied());
                    return Err(format!(
                        "has the unknown placeholder {{{name}}}; the nearest is {{{nearest}}}"
                    ));
                }
                rest = after;
            }
        }
        Ok(Self { words })
    }

    /// The installed program that it starts, unless it starts something that the build made.
    pub fn tool(&self) -> Option<&str> {
        self.words.first().map(String::as_str).filter(|word| next_placeholder(word).is_none())
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    pub fn expand(&self, values: &dyn Fn(&str) -> Option<Vec<OsString>>) -> Vec<OsString> {
        let expand = |word: &String| match next_placeholder(word) {
            Some(("", name, "")) => values(name).unwrap_or_else(|| vec![word.into()]),
            _ => vec![fill(word, values)],
        };
        self.words.iter().flat_map(expand).collect()
    }
}

/// One word with its placeholders replaced. A list is joined with spaces.
pub fn fill(word: &str, values: &dyn Fn(&str) -> Option<Vec<OsString>>) -> OsString {
    let mut filled = OsString::new();
    let mut rest = word;
    while let Some((before, name, after)) = next_placeholder(rest) {
        filled.push(before);
        match values(name).filter(|_| !before.ends_with('$')) {
            Some(list) => filled.push(list.join(" ".as_ref())),
            None => filled.push(format!("{{{name}}}")),
        }
        rest = after;
    }
    filled.push(rest);
    filled
}

fn next_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('{').find_map(|(start, _)| {
        let (name, after) = text[start + 1..].split_once('}')?;
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        is_name.then_some((&text[..start], name, after))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_list_becomes_words_and_a_path_stays_one() {
        let values = |name: &str| match name {
            "sources" => Some(vec!["a.c".into(), "b.c".into()]),
            _ => Some(vec!["my folder/{main}".into()]),
        };
        let words = Template::parse("cc {sources} -o{exe} '${home}'").unwrap().expand(&values);
        assert_eq!(words, ["cc", "a.c", "b.c", "-omy folder/{main}", "${home}"]);
    }

    #[test]
    fn a_misspelt_placeholder_names_the_nearest() {
        assert!(Template::parse("cc {source}").unwrap_err().ends_with("the nearest is {sources}"));
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

        #[test]
        fn a_word_is_kept_when_nothing_fills_it(word in "[{}a-c_$é ]{0,16}") {
            prop_assert_eq!(fill(&word, &|_| None), OsString::from(word));
        }
    }
}
