//! YAML whose scalars stay as they were written, and whose values know their file and line.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Options, Spanned};

use super::{MAX_FILE, settings_text};
use crate::base::diagnostic::{Diagnostics, Fault, Place};
use crate::base::text;
use crate::base::units::{MAX_SIZE_LIMIT, MAX_TIME_LIMIT, MIB, MIN_TIME_LIMIT, show_size};
use crate::model::Problem;

#[derive(Clone, Debug)]
pub struct Yaml {
    file: Rc<str>,
    line: u64,
    /// The key that it is the value of, for messages.
    key: Rc<str>,
    pub value: Value,
    /// It is a string, even if it reads as a number.
    pub is_string: bool,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Text(String),
    List(Vec<Yaml>),
    Map(Vec<(String, Yaml)>),
}

impl Yaml {
    /// A map, with `{{name}}` replaced first. A file that is missing or empty has no keys.
    pub fn read(
        problem: &mut Problem,
        path: &Path,
        constants: &BTreeMap<String, String>,
    ) -> Result<Self, Fault> {
        let text = settings_text(problem, path)?.unwrap_or_default();
        let too_long =
            || problem.fault(path, &format!("is over the limit of {}. Shorten it.", show_size(MAX_FILE)));
        Self::parse(&problem.show(path), &text::fill_in(&text, constants, MAX_FILE).ok_or_else(too_long)?)
    }

    pub fn parse(file: &str, text: &str) -> Result<Self, Fault> {
        let mut options = Options::default();
        options.with_snippet = false;
        options.duplicate_keys = DuplicateKeyPolicy::LastWins;
        options.non_finite_float_policy = NonFiniteFloatPolicy::AsString;
        let raw: Spanned<Raw> = serde_saphyr::from_str_with_options(text, options).map_err(|error| {
            let line = error.location().map_or(1, |location| location.line());
            let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            let why = match error.budget_breach() {
                Some(_) => "it nests too deeply or expands too far",
                None => message.split(" at line ").next().unwrap_or(&message),
            };
            Fault::problem(format!("not valid YAML: {why}."))
                .help("Correct that line.")
                .at(Place::new(file, line))
        })?;
        let yaml = Self::of(raw, &file.into(), "the file".into(), text);
        yaml.entries()?;
        Ok(yaml)
    }

    fn of(raw: Spanned<Raw>, file: &Rc<str>, key: Rc<str>, text: &str) -> Self {
        let is_string = matches!(raw.value, Raw::Text(_));
        let value = match raw.value {
            Raw::Null => Value::Null,
            Raw::Text(string) => Value::Text(string),
            // `1.50` and `01` are arguments, which a program must get as they are.
            Raw::Typed(fallback) => {
                let span = raw.defined.span();
                let range = span.byte_offset().zip(span.byte_len());
                let written = range.and_then(|(start, len)| text.get(start as usize..(start + len) as usize));
                Value::Text(written.map_or(fallback, str::to_owned))
            }
            Raw::List(items) => {
                Value::List(items.into_iter().map(|item| Self::of(item, file, key.clone(), text)).collect())
            }
            Raw::Map(entries) => {
                let entry = |(key, item): (String, _)| {
                    let item = Self::of(item, file, format!("`{key}`").into(), text);
                    (key, item)
                };
                Value::Map(entries.into_iter().map(entry).collect())
            }
        };
        Self { file: file.clone(), line: raw.referenced.line(), key, value, is_string }
    }

    pub fn place(&self) -> Place {
        Place::new(&self.file, self.line.max(1))
    }

    pub fn fault(&self, why: impl fmt::Display) -> Fault {
        Fault::problem(why.to_string()).at(self.place())
    }

    pub fn must_be(&self, what: &str) -> Fault {
        let found =
            if let Value::Text(text) = &self.value { format!(", not `{text}`") } else { String::new() };
        self.fault(format!("{} must be {what}{found}.", self.key))
    }

    pub fn entries(&self) -> Result<&[(String, Self)], Fault> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            Value::Null => Ok(&[]),
            _ => Err(self.must_be("a map of `key: value` lines")),
        }
    }

    /// The value of a key, if it has one.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Value::Map(entries) = &self.value else { return None };
        let (_, found) = entries.iter().rfind(|(name, _)| name == key)?;
        (!matches!(found.value, Value::Null)).then_some(found)
    }

    /// The value of the first of these spellings that is there.
    pub fn any(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().find_map(|key| self.get(key))
    }

    pub fn text(&self) -> Result<&str, Fault> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.must_be("a single value")),
        }
    }

    /// A list, or a string split at blanks.
    pub fn words(&self) -> Result<Vec<String>, Fault> {
        match &self.value {
            Value::Null => Ok(Vec::new()),
            Value::Text(text) => Ok(text.split_whitespace().map(str::to_owned).collect()),
            Value::List(items) => items.iter().map(|item| item.text().map(str::to_owned)).collect(),
            Value::Map(_) => Err(self.must_be("a string or a list of strings")),
        }
    }

    /// A number from `least` to `most`.
    pub fn number(&self, least: f64, most: f64) -> Result<f64, Fault> {
        let number = self.text()?.trim().replace('_', "").parse().ok();
        number.filter(|number| (least..=most).contains(number)).ok_or_else(|| match (least, most) {
            (f64::MIN, f64::MAX) => self.must_be("a number"),
            (_, f64::MAX) => self.must_be(&format!("a number, at least {least}")),
            _ => self.must_be(&format!("a number from {least} to {most}")),
        })
    }

    /// A time limit in seconds.
    pub fn time(&self) -> Result<Duration, Fault> {
        self.number(MIN_TIME_LIMIT.as_secs_f64(), MAX_TIME_LIMIT.as_secs_f64()).map(Duration::from_secs_f64)
    }

    /// The bytes of a limit in MiB.
    pub fn size(&self) -> Result<u64, Fault> {
        self.number(1.0, (MAX_SIZE_LIMIT / MIB) as f64).map(|mib| (mib * MIB as f64) as u64)
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Fault> {
        self.pick(self.text()?, choices)
    }

    /// What `word`, a part of this value, stands for.
    pub fn pick<T: Copy>(&self, word: &str, choices: &[(&str, T)]) -> Result<T, Fault> {
        choices.iter().find(|(name, _)| *name == word).map(|(_, meaning)| *meaning).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            self.fault(format!("{} cannot be `{word}`. Use one of: {}.", self.key, names.join(", ")))
        })
    }

    /// An unknown key is a warning, unless it looks like a misspelling of one that bears on verdicts.
    /// Both lists are separated by blanks.
    pub fn check_keys(&self, used: &str, harmless: &str, warnings: &mut Diagnostics) -> Result<(), Fault> {
        for (key, value) in self.entries()? {
            if used.split_whitespace().chain(harmless.split_whitespace()).any(|known| known == key) {
                continue;
            }
            let is_near = |known: &&str| strsim::damerau_levenshtein(known, key) <= known.len().div_ceil(8);
            match used.split_whitespace().find(is_near) {
                Some(meant) => {
                    return Err(value.fault(format!("unknown key `{key}`. Did you mean `{meant}`?")));
                }
                None => warnings.warn(format!("{}: the unknown key `{key}` is ignored", value.place())),
            }
        }
        Ok(())
    }
}

enum Raw {
    Null,
    Text(String),
    /// A number or a boolean.
    Typed(String),
    List(Vec<Spanned<Raw>>),
    Map(Vec<(String, Spanned<Raw>)>),
}

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RawVisitor)
    }
}

struct RawVisitor;

macro_rules! visit_typed {
    ($($method:ident: $type:ty),+) => {
        $(fn $method<E>(self, value: $type) -> Result<Raw, E> {
            Ok(Raw::Typed(value.to_string()))
        })+
    };
}

impl<'de> Visitor<'de> for RawVisitor {
    type Value = Raw;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value, a list or a map")
    }

    visit_typed!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_str<E>(self, text: &str) -> Result<Raw, E> {
        Ok(Raw::Text(text.to_owned()))
    }

    fn visit_unit<E>(self) -> Result<Raw, E> {
        Ok(Raw::Null)
    }

    fn visit_none<E>(self) -> Result<Raw, E> {
        Ok(Raw::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Raw, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Raw::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Raw, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Raw::Map)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_file_of_comments_has_no_keys() {
        for text in ["", "# nothing\n", "---\n"] {
            assert!(Yaml::parse("f", text).unwrap().entries().unwrap().is_empty());
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

        #[test]
        fn scalars_stay_as_written(word in "0[0-9]{1,3}|[0-9]\\.[0-9]0|1e-[0-9]|0x[0-9A-F]{2}|\\+[0-9]|yes|no|True") {
            let yaml = Yaml::parse("f", &format!("é: &x {word} # é\nargs: [{word}, *x, '{word}']\n")).unwrap();
            prop_assert_eq!(yaml.get("args").unwrap().words().unwrap(), vec![word; 3]);
        }

        #[test]
        fn an_error_names_the_file_and_a_line(text in "[a1é:,&*!|>?'\"\\[\\]{}#\n\t -]{0,24}") {
            if let Err(fault) = Yaml::parse("f", &text) {
                let message = fault.to_string();
                prop_assert!(message.split(':').nth(1).unwrap().parse::<u64>().is_ok(), "{message}");
            }
        }
    }
}
