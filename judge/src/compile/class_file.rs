//! Finding the class that starts a JVM program, whatever its package and name.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use walkdir::WalkDir;

use crate::base::files::read_up_to;
use crate::base::folder::with_slashes;
use crate::base::units::MIB;

/// The class with a `main` method among those in `output`, preferring `entry`, then those named as `stem`.
pub fn main_class(output: &Path, entry: Option<&str>, stem: &str) -> Option<String> {
    let mut classes = Vec::new();
    let mut consider = |name: &str, file: &mut dyn Read| {
        if let Some(name) = name.strip_suffix(".class").filter(|name| !name.starts_with("kotlin/"))
            && read_up_to(file, 16 * MIB).is_ok_and(|bytes| has_main(&bytes) == Some(true))
        {
            classes.push(name.replace('/', "."));
        }
    };
    for found in WalkDir::new(output).into_iter().flatten().filter(|found| found.file_type().is_file()) {
        let name = with_slashes(found.path().strip_prefix(output).ok()?);
        if name.ends_with(".jar") {
            let mut jar = zip::ZipArchive::new(File::open(found.path()).ok()?).ok()?;
            for index in 0..jar.len() {
                let mut file = jar.by_index(index).ok()?;
                let name = String::from_utf8_lossy(file.name_raw()).into_owned();
                consider(&name, &mut file);
            }
        } else {
            consider(&name, &mut fs::read(found.path()).ok()?.as_slice());
        }
    }
    classes.into_iter().min_by_key(|class| {
        let short = class.rsplit('.').next().unwrap_or(class);
        let is_entry = entry.is_some_and(|entry| entry == class || entry == short);
        let plain = short.trim_end_matches("Kt");
        (!is_entry, !plain.eq_ignore_ascii_case(stem), plain != "Main", short.contains('$'), class.clone())
    })
}

/// Reads as far as the methods (The Java Virtual Machine Specification, 4.1). `None` if it is malformed.
fn has_main(class: &[u8]) -> Option<bool> {
    let mut reader = ClassReader(class.strip_prefix(b"\xca\xfe\xba\xbe")?);
    reader.take(4)?;
    let count = reader.number(2)?;
    let mut texts: Vec<&[u8]> = vec![b""];
    while texts.len() < count {
        let tag = reader.number(1)?;
        let length = match tag {
            1 => reader.number(2)?,
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            3 | 4 | 9..=12 | 17 | 18 => 4,
            5 | 6 => 8,
            _ => return None,
        };
        texts.push(reader.take(length)?);
        if matches!(tag, 5 | 6) {
            texts.push(b"");
        }
    }
    reader.take(6)?;
    let interfaces = reader.number(2)?;
    reader.take(2 * interfaces)?;
    for are_methods in [false, true] {
        for _ in 0..reader.number(2)? {
            reader.take(2)?;
            let (name, descriptor) = (*texts.get(reader.number(2)?)?, *texts.get(reader.number(2)?)?);
            let takes_arguments_or_none = descriptor == b"([Ljava/lang/String;)V" || descriptor == b"()V";
            if are_methods && name == b"main" && takes_arguments_or_none {
                return Some(true);
            }
            for _ in 0..reader.number(2)? {
                reader.take(2)?;
                let length = reader.number(4)?;
                reader.take(length)?;
            }
        }
    }
    Some(false)
}

struct ClassReader<'a>(&'a [u8]);

impl<'a> ClassReader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, length: usize) -> Option<usize> {
        Some(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::has_main;

    /// Two texts and a long in the pool, no fields, and one method.
    const CLASS: &[u8] = b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x05\x05\0\0\0\0\0\0\0\0\x01\0\x04main\x01\0\x03()V\
        \0\0\0\0\0\0\0\0\0\0\0\x01\0\x09\0\x03\0\x04";

    #[test]
    fn a_main_method_is_found_after_a_wide_constant() {
        assert_eq!(has_main(CLASS), Some(true));
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(512))]

        #[test]
        fn a_damaged_and_truncated_class_has_none(at in 0..CLASS.len(), byte: u8, end in 0..40usize) {
            let mut class = CLASS.to_vec();
            class[at] = byte;
            prop_assert_ne!(has_main(&class[..end]), Some(true));
        }
    }
}
