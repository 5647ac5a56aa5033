//! Commands with placeholders such as `{exe}`.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::base::text::placeholders;
use crate::base::wording::least_far;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholder {
    Sources,
    Main,
    Folder,
    Exe,
    Out,
    Class,
    Config,
    MemoryMib,
    HeapMib,
    YoungMib,
    StackMib,
    StackKib,
    StackBytes,
    Stage,
}

/// The last is only for the judge's own commands.
const NAMES: [(&str, Placeholder); 14] = [
    ("sources", Placeholder::Sources),
    ("main", Placeholder::Main),
    ("folder", Placeholder::Folder),
    ("exe", Placeholder::Exe),
    ("out", Placeholder::Out),
    ("class", Placeholder::Class),
    ("config", Placeholder::Config),
    ("memory_mib", Placeholder::MemoryMib),
    ("heap_mib", Placeholder::HeapMib),
    ("young_mib", Placeholder::YoungMib),
    ("stack_mib", Placeholder::StackMib),
    ("stack_kib", Placeholder::StackKib),
    ("stack_bytes", Placeholder::StackBytes),
    ("stage", Placeholder::Stage),
];

/// Gives the words that a placeholder stands for, or `None` to leave it as it is.
type Values<'a> = &'a dyn Fn(Placeholder) -> Option<Vec<OsString>>;

fn value_of(name: &str, values: Values<'_>) -> Option<Vec<OsString>> {
    values(NAMES.iter().find(|(known, _)| *known == name)?.1)
}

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
        let known = || NAMES[..NAMES.len() - 1].iter().map(|(name, _)| *name);
        let is_unknown = |(_, name): &(&str, &str)| !known().any(|known| known == *name);
        if let Some((_, name)) =
            words.iter().flat_map(|word| pieces(word)).find_map(|it| it.1.filter(is_unknown))
        {
            let nearest = least_far(name, known());
            return Err(format!("has the unknown placeholder {{{name}}}; the nearest is {{{nearest}}}"));
        }
        Ok(Self { words })
    }

    /// The installed program that it starts, unless it starts something that the build made.
    pub fn tool(&self) -> Option<&str> {
        self.words.first().map(String::as_str).filter(|word| pieces(word).all(|(_, named)| named.is_none()))
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    pub fn expand(&self, values: Values<'_>) -> Vec<OsString> {
        let expand = |word: &String| match pieces(word).next() {
            Some((whole, Some(("", name)))) if whole == word => {
                value_of(name, values).unwrap_or_else(|| vec![word.into()])
            }
            _ => vec![fill(word, values)],
        };
        self.words.iter().flat_map(expand).collect()
    }
}

/// One word with its placeholders replaced. A list is joined with spaces.
pub fn fill(word: &str, values: Values<'_>) -> OsString {
    let mut filled = OsString::new();
    for (piece, named) in pieces(word) {
        match named.and_then(|(before, name)| Some((before, value_of(name, values)?))) {
            Some((before, list)) => filled.extend([before.into(), list.join(" ".as_ref())]),
            None => filled.push(piece),
        }
    }
    filled
}

/// As [`placeholders`], but `${name}` is left to a shell, and so are braces round anything but a name.
fn pieces(word: &str) -> impl Iterator<Item = (&str, Option<(&str, &str)>)> {
    let is_ours = |&(before, name): &(&str, &str)| {
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        is_name && !before.ends_with('$')
    };
    placeholders(word, ["{", "}"]).map(move |(piece, named)| (piece, named.filter(is_ours)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_list_becomes_words_and_a_path_stays_one() {
        let values = |name| match name {
            Placeholder::Sources => Some(vec!["a.c".into(), "b.c".into()]),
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
