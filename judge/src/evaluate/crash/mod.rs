//! Reads where and why a program crashed from what it, or its sanitizer, printed.
//!
//! That text is the program's own, so it only ever picks among the sources that the program was
//! built from. No path in it is opened.

mod cause;
mod place;
#[cfg(test)]
mod tests;

use crate::compile::{OwnSource, Program};
use crate::exec::{Facts, Limit};
use crate::model::{Caller, Crash};

const LONGEST: usize = 300;
const MOST_CALLERS: usize = 20;

/// The crash that ended a failed run, if its cause can be told.
pub fn of(program: &Program, facts: &Facts) -> Option<Crash> {
    match facts.limit {
        None => read(&String::from_utf8_lossy(&facts.stderr), &program.own_sources),
        Some(Limit::Memory) if facts.deep_stack => {
            Some(Crash { cause: Crash::STACK_OVERFLOW.to_owned(), stack_overflow: true, ..Crash::default() })
        }
        Some(_) => None,
    }
}

fn read(stderr: &str, sources: &[OwnSource]) -> Option<Crash> {
    let lines: Vec<&str> = stderr.lines().collect();
    let cause::Trace { cause, is_stack_overflow, frames } = cause::find(&lines)?;
    let mut places: Vec<Caller> = Vec::new();
    for place in frames.into_iter().filter_map(|frame| place::named_in(frame, sources)) {
        // A recursion names the same few lines over and over.
        if places.len() <= MOST_CALLERS && !places.contains(&place) {
            places.push(place);
        }
    }
    let mut places = places.into_iter();
    let place = places.next();
    Some(Crash {
        cause: shortened(&cause),
        stack_overflow: is_stack_overflow,
        file: place.as_ref().map(|place| place.file.clone()),
        line: place.as_ref().map(|place| place.line),
        code: place.map(|place| place.code),
        callers: places.collect(),
    })
}

fn shortened(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
