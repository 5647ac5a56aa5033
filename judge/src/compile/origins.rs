//! The way back from a staged copy's name to the user's file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::folder::normalise;

/// What the user calls each staged file, by its path in the stage.
#[derive(Clone, Debug, Default)]
pub struct Origins(pub BTreeMap<PathBuf, String>);

impl Origins {
    /// `text` with the user's paths wherever it points at a place in a staged file.
    pub fn restore(&self, text: &str) -> String {
        let mut restored = String::with_capacity(text.len());
        let mut rest = text;
        while !rest.is_empty() {
            if let Some((length, origin)) = self.named_at_start(rest) {
                restored.push_str(origin);
                rest = &rest[length..];
            }
            let (word, after) =
                rest.split_at(rest.find([' ', '\t', '\n', '"', '(']).map_or(rest.len(), |at| at + 1));
            restored.push_str(word);
            rest = after;
        }
        restored
    }

    fn named_at_start(&self, text: &str) -> Option<(usize, &str)> {
        const LONGEST_NAME: usize = 300;
        let line = text.bytes().take(LONGEST_NAME).take_while(|&byte| byte != b'\n');
        let (end, _) = line.enumerate().find(|&(at, byte)| match byte {
            b':' => true,
            b'(' => text[at + 1..].starts_with(|c: char| c.is_ascii_digit()),
            b'"' => text[at..].starts_with("\", line"),
            _ => false,
        })?;
        let path = Path::new(&text[..end]);
        // In "from p/../x.h" the `..` would swallow a word that is no part of the path.
        let first = path.iter().next()?;
        if first.as_encoded_bytes().contains(&b' ') && !self.0.keys().any(|staged| staged.starts_with(first))
        {
            return None;
        }
        Some((end, self.0.get(&normalise(path))?))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn places_in_messages_name_the_users_files() {
        let origins =
            Origins([("p/a b.c".into(), "sol/a b.c".into()), ("x.h".into(), "lib/x.h".into())].into());
        for (message, restored) in [
            ("./p/a b.c:3:1: error", "sol/a b.c:3:1: error"),
            ("from p/../x.h:2,", "from lib/x.h:2,"),
            ("File \"x.h\", line 2", "File \"lib/x.h\", line 2"),
            ("at A.main(x.h:5)", "at A.main(lib/x.h:5)"),
            ("x.h(3,1): error", "lib/x.h(3,1): error"),
            ("#include \"x.h\" max.h:1", "#include \"x.h\" max.h:1"),
        ] {
            assert_eq!(origins.restore(message), restored);
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

        #[test]
        fn text_that_names_no_staged_file_is_kept(text in "[ab1./:(\" \né]{0,40}") {
            let origins = Origins([("x.h".into(), "lib/x.h".into())].into());
            prop_assert_eq!(origins.restore(&text), text);
        }
    }
}
