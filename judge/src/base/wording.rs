//! Small pieces of messages.

use std::collections::{HashMap, HashSet};

/// The valid name that `name` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = letters(name);
    let likeness = |candidate: &str| {
        let candidate = letters(candidate);
        let nested =
            name.len().min(candidate.len()) >= 3 && (candidate.contains(&name) || name.contains(&candidate));
        strsim::normalized_damerau_levenshtein(&name, &candidate) + if nested { 0.5 } else { 0.0 }
    };
    let scored = valid.into_iter().map(|candidate| (likeness(candidate), candidate));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.filter(|(likeness, _)| *likeness >= 0.5).map(|(_, candidate)| candidate)
}

/// As [`nearest`], but it gives one however far off they all are.
pub fn least_far<'a>(name: &'a str, valid: impl IntoIterator<Item = &'a str>) -> &'a str {
    valid.into_iter().min_by_key(|known| strsim::damerau_levenshtein(known, name)).unwrap_or(name)
}

/// " Did you mean `x`?" for the nearest of `names`, or nothing if none is near.
pub fn suggestion<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    nearest(wanted, names).map(|name| format!(" Did you mean `{name}`?")).unwrap_or_default()
}

/// [`some_of`] gives this many names, and counts the rest.
pub const NAMES_SHOWN: usize = 3;

/// `a, b, c and 7 more`.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    let first = names.iter().take(NAMES_SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > NAMES_SHOWN { format!("{first} and {} more", names.len() - NAMES_SHOWN) } else { first }
}

/// Each of the `short` names, or the `long` one at its index where several are the same. A `+` sets apart
/// those that still clash.
pub fn unique_names(short: &[&str], mut long: impl FnMut(usize) -> String) -> Vec<String> {
    let (mut uses, mut taken) = (HashMap::<_, usize>::with_capacity(short.len()), HashSet::new());
    short.iter().for_each(|&name| *uses.entry(name).or_default() += 1);
    let unique = |(index, &name): (usize, &&str)| {
        if uses[name] == 1 {
            return name.to_owned();
        }
        let mut name = long(index);
        while uses.get(&*name) == Some(&1) || !taken.insert(name.clone()) {
            name.push('+');
        }
        name
    };
    short.iter().enumerate().map(unique).collect()
}

/// `name`, `name-2`, `name-3` and so on, without end.
pub fn numbered(name: String) -> impl Iterator<Item = String> {
    (1u64..).map(move |number| if number == 1 { name.clone() } else { format!("{name}-{number}") })
}

/// A name without what people easily vary: letter case, and the marks between its words.
pub fn letters(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

/// What a program printed, as one line of a message.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The start of a compiler's log, for a message.
pub fn first_lines(log: &str, most: usize) -> String {
    log.lines().take(most).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_never_takes_that_of_another() {
        let long = ["x/a", "b", "x/a", "unused"];
        assert_eq!(
            unique_names(&["a", "a", "a", "b"], |index| long[index].into()),
            ["x/a", "b+", "x/a+", "b"]
        );
    }
}
