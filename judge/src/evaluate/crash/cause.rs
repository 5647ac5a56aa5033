//! What each runtime prints when a program crashes.

use crate::model::Crash;

pub struct Trace<'a> {
    pub cause: String,
    pub is_stack_overflow: bool,
    /// The lines that may name a place, innermost first.
    pub frames: Vec<&'a str>,
}

type Parser = for<'a> fn(&[&'a str]) -> Option<Trace<'a>>;

pub fn find<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    // AddressSanitizer also reports the abort that follows an assertion or an exception, so it comes late.
    let parsers: [Parser; _] =
        [python, rust, jvm, go, undefined_behaviour, assertion, cpp_exception, address, dotnet, node, ruby];
    parsers.iter().find_map(|read| read(lines))
}

/// The rest of the first line that holds `mark`, and the lines from that one on.
fn after<'a, 'l>(lines: &'l [&'a str], mark: &str) -> Option<(&'a str, &'l [&'a str])> {
    lines.iter().enumerate().find_map(|(at, line)| Some((line.split_once(mark)?.1, &lines[at..])))
}

fn traced<'a>(cause: impl Into<String>, frames: &[&'a str]) -> Option<Trace<'a>> {
    Some(Trace { cause: cause.into(), is_stack_overflow: false, frames: frames.to_vec() })
}

fn overflowed<'a>(frames: &[&'a str]) -> Option<Trace<'a>> {
    Some(Trace { is_stack_overflow: true, ..traced(Crash::STACK_OVERFLOW, frames)? })
}

/// Leads a runtime's own words with the usual name of the fault, where they differ.
fn plainly<'a>(words: &str, frames: &[&'a str]) -> Option<Trace<'a>> {
    const NAMES: [(&str, &str); 9] = [
        ("StackOverflow", Crash::STACK_OVERFLOW),
        ("RecursionError", Crash::STACK_OVERFLOW),
        ("SystemStackError", Crash::STACK_OVERFLOW),
        ("Maximum call stack size", Crash::STACK_OVERFLOW),
        ("out of bounds for type", Crash::OUT_OF_RANGE),
        ("std::out_of_range", Crash::OUT_OF_RANGE),
        ("attempt to divide by zero", Crash::DIVISION_BY_ZERO),
        ("with a divisor of zero", Crash::DIVISION_BY_ZERO),
        ("/ by zero", Crash::DIVISION_BY_ZERO),
    ];
    match NAMES.iter().find(|(clue, _)| words.contains(clue)) {
        Some((_, name)) => Some(Trace {
            is_stack_overflow: *name == Crash::STACK_OVERFLOW,
            ..traced(format!("{name}: {words}"), frames)?
        }),
        None => traced(words.replacen("index out of bounds", Crash::OUT_OF_RANGE, 1), frames),
    }
}

fn python<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let start = lines.iter().rposition(|line| line.ends_with("Traceback (most recent call last):"))?;
    let trace = &lines[start + 1..];
    let last_frame = trace.iter().rposition(|line| line.starts_with("  File \""))?;
    let words = trace[last_frame..].iter().find(|line| !line.starts_with(' '))?;
    let frames = trace[..=last_frame].iter().rev().copied().filter(|line| line.starts_with("  File \""));
    plainly(words, &frames.collect::<Vec<_>>())
}

fn rust<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    if after(lines, " has overflowed its stack").is_some() {
        return overflowed(&[]);
    }
    let (_, trace) = after(lines, " panicked at ")?;
    // A thread that waited for this one panics too, at a place that says nothing.
    let end = trace.iter().skip(1).position(|line| line.contains(" panicked at "));
    plainly(trace.get(1)?, &trace[..end.map_or(trace.len(), |end| end + 1)])
}

fn jvm<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let (rest, trace) = after(lines, "Exception in thread \"")?;
    let (words, trace) = match trace.iter().rposition(|line| line.starts_with("Caused by: ")) {
        Some(root) => after(&trace[root..], "Caused by: ")?,
        None => (rest.split_once("\" ")?.1, trace),
    };
    plainly(words.trim_start_matches("java.lang.").trim_start_matches("java.util."), trace)
}

fn go<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    lines.iter().find(|line| line.starts_with("goroutine "))?;
    let (words, trace) = after(lines, "panic: ").or_else(|| after(lines, "fatal error: "))?;
    match words.trim_start_matches("runtime error: ") {
        "stack overflow" => overflowed(trace),
        words => traced(words, trace),
    }
}

fn undefined_behaviour<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let (words, trace) = after(lines, ": runtime error: ")?;
    plainly(words, trace)
}

fn assertion<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let (rest, trace) = after(lines, ": Assertion ")?;
    let condition = rest.strip_suffix("' failed.")?;
    // The C++ library's own checks quote otherwise than `assert` does.
    let cause = match condition.strip_prefix('\'') {
        Some(check) if check.contains("empty()") => Crash::EMPTY_CONTAINER.to_owned(),
        Some(check) if check.contains("size()") => Crash::OUT_OF_RANGE.to_owned(),
        Some(check) => format!("{}: it requires {check}", Crash::LIBRARY_MISUSE),
        None => format!("{}: {}", Crash::ASSERTION, condition.trim_start_matches('`')),
    };
    traced(cause, trace)
}

fn cpp_exception<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let (kind, trace) = after(lines, "terminate called after throwing an instance of ")?;
    let what = after(trace, "what():").map(|(what, _)| format!(": {}", what.trim())).unwrap_or_default();
    plainly(&format!("uncaught {}{what}", kind.trim_matches('\'')), trace)
}

fn address<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let (words, trace) = after(lines, "ERROR: AddressSanitizer: ")?;
    let kind = words.split(" on ").next()?.split([':', '(']).next()?.trim();
    // The traces after the first say where the memory came from.
    let frames = trace.split(|line| line.is_empty()).next()?;
    let cause = match kind {
        "stack-overflow" => return overflowed(frames),
        "FPE" => Crash::DIVISION_BY_ZERO.to_owned(),
        "ABRT" => Crash::ABORT.to_owned(),
        "ILL" => Crash::ILLEGAL_INSTRUCTION.to_owned(),
        "SEGV" if after(trace, "zero page").is_some() => Crash::NULL_POINTER.to_owned(),
        "SEGV" | "BUS" => format!("{}: an index far out of range, or a wild pointer", Crash::BAD_ACCESS),
        _ if kind.ends_with("-overflow") || kind.ends_with("-underflow") => {
            format!("{} ({kind})", Crash::OUT_OF_RANGE)
        }
        _ if kind.contains("use-after") => format!("{} ({kind})", Crash::USE_AFTER_FREE),
        _ => kind.to_owned(),
    };
    traced(cause, frames)
}

fn dotnet<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let (_, trace) = after(lines, "Unhandled Exception:")?;
    plainly(trace.get(1)?.trim_start_matches("System."), trace)
}

fn node<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let first_frame = lines.iter().position(|line| line.starts_with("    at "))?;
    let names_error =
        |line: &&&str| line.split([':', ' ']).next().is_some_and(|word| word.ends_with("Error"));
    plainly(lines[..first_frame].iter().rev().find(names_error)?, &lines[first_frame..])
}

fn ruby<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let start = lines.iter().position(|line| line.contains(":in ") && line.ends_with("Error)"))?;
    plainly(lines[start].split_once("': ")?.1, &lines[start..])
}
