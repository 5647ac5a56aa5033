//! Finds names such as `{seed}` or `{{max_n}}` in a text.

use std::collections::BTreeMap;

/// Cuts `text` after each `close`. A piece that ends in `open`, a name and `close` comes with the text before
/// that and the name.
pub fn placeholders<'a>(
    text: &'a str,
    [open, close]: [&'a str; 2],
) -> impl Iterator<Item = (&'a str, Option<(&'a str, &'a str)>)> {
    let named = move |piece: &'a str| piece.strip_suffix(close)?.rsplit_once(open);
    text.split_inclusive(close).map(move |piece| (piece, named(piece)))
}

/// Replaces each `{{name}}` with its constant. It gives `None` if the result is over `most` bytes long.
pub fn fill_in(text: &str, constants: &BTreeMap<String, String>, most: u64) -> Option<String> {
    placeholders(text, ["{{", "}}"]).try_fold(String::new(), |filled, (piece, named)| {
        let known = named.and_then(|(before, name)| Some((before, constants.get(name)?.as_str())));
        let (before, value) = known.unwrap_or((piece, ""));
        Some(filled + before + value).filter(|filled| filled.len() as u64 <= most)
    })
}
