//! What the way in which a run ended says about the solution.

use std::path::Path;

use crate::base::units::{Limits, millis, show_size, show_time};
use crate::compile::{Program, shows_any};
use crate::exec::{Command, Facts, Limit, Sandbox, describe_end, describe_refusal};
use crate::model::{CaseResult, Verdict};

/// A run that uses this part of a limit, or more, might fail on another machine.
const NEAR: f64 = 0.8;

/// The verdict, its cause and the figures. `AC` means only that the output should now be judged.
pub fn result(name: &str, facts: &Facts, command: &Command, limits: Limits, program: &Program) -> CaseResult {
    let (verdict, message) = verdict(facts, command, limits, program);
    let (cpu_ms, wall_ms, memory_kib) = (millis(facts.cpu), millis(facts.wall), facts.memory >> 10);
    CaseResult { cpu_ms, wall_ms, memory_kib, ..CaseResult::new(name, verdict, message) }
}

fn verdict(facts: &Facts, command: &Command, limits: Limits, program: &Program) -> (Verdict, String) {
    // Whatever it did in overtime, it would have been stopped before.
    if facts.cpu > limits.time || facts.limit == Some(Limit::Cpu) {
        return (Verdict::Tle, format!("it used more than {} of CPU time", show_time(limits.time)));
    }
    let verdict = match facts.limit {
        Some(Limit::Cpu | Limit::Wall) => Verdict::Tle,
        Some(Limit::Memory) => Verdict::Mle,
        Some(Limit::Stdout | Limit::Stderr | Limit::Files) => Verdict::Ole,
        None if facts.succeeded() => return (Verdict::Ac, String::new()),
        None if program.ran_out_of_memory(&facts.stderr) => {
            let why = "it asked for more memory than it could get";
            return (Verdict::Mle, format!("{why}; the limit is {}", show_size(limits.memory)));
        }
        Some(Limit::Processes) | None => Verdict::Re,
    };
    (verdict, format!("it {}", describe_end(facts, command)))
}

/// The JVM, Python and Rust all exit with 0 after a thread other than the main one has crashed.
pub fn thread_crash(facts: &Facts, program: &Program) -> Option<Verdict> {
    let marks = ["Exception in thread ", "Exception ignored in thread ", " panicked at "];
    let verdict = || if program.ran_out_of_memory(&facts.stderr) { Verdict::Mle } else { Verdict::Re };
    (facts.succeeded() && shows_any(&facts.stderr, &marks)).then(verdict)
}

/// Whether it failed for want of something that may be installed later.
pub fn lacks_library(facts: &Facts) -> bool {
    let marks = [
        "ModuleNotFoundError",
        "ImportError",
        "Cannot find ",
        "LoadError",
        "NoClassDefFound",
        "shared libraries",
    ];
    shows_any(&facts.stderr, &marks)
}

/// Olympiad solutions often open files of their own, and then print nothing or fail to find their input.
pub fn uses_named_files(result: &CaseResult, program: &Program) -> Option<String> {
    let literal = |ends: &[&str]| {
        let texts =
            program.own_sources.iter().flat_map(|source| source.text.split(|byte| b"\"'".contains(byte)));
        let mut names = texts.flat_map(str::from_utf8).filter(|text| !text.contains([' ', '\n', '/']));
        names.find(|name| ends.iter().any(|end| name.to_lowercase().ends_with(end) && !name.starts_with('.')))
    };
    let detail = result.detail.as_ref()?;
    let is_silent =
        result.verdict == Verdict::Wa && detail.output.as_ref().is_some_and(|it| it.lines.is_empty());
    let (input, output) =
        (literal(&[".in", ".inp", "input.txt", "in.txt"]), literal(&[".out", "output.txt", "out.txt"]));
    let mut complaints = detail.stderr.iter().flat_map(|stderr| &stderr.lines);
    let lacks_input = input.is_some_and(|input| complaints.any(|line| line.text.contains(input)));
    let entry = |(key, name): (&str, Option<&str>)| Some((key.to_owned(), name?.into()));
    let files = [("input", input), ("output", output)].into_iter().filter_map(entry);
    let files = serde_json::Value::Object(files.collect());
    (is_silent && input.or(output).is_some() || lacks_input).then(|| {
        format!("It opens files of its own, but this problem uses stdin and stdout. If it should use those files, put {{\"io\": {files}}} in problem.json.")
    })
}

/// Says so if isolation got in the program's way.
pub fn blocked_by_sandbox(facts: &Facts, sandbox: &Sandbox, program: &Program) -> Option<String> {
    const TRUST: &str = "If you trust the program, use --sandbox off.";
    let original = String::from_utf8_lossy(&facts.stderr);
    if let Some(why) = (!facts.succeeded()).then(|| program.explain_withheld(&original)).flatten() {
        return Some(why);
    }
    if let Some(refusal) = facts.refusal {
        return Some(format!("The sandbox refused {}. {TRUST}", describe_refusal(refusal)));
    }
    if sandbox.backend == crate::base::backend::Backend::Off || facts.stderr.is_empty() {
        return None;
    }
    let says = |marks: &[&str]| shows_any(original.to_lowercase().as_bytes(), marks);
    let names_concealed_file = || {
        let words = original.split(|c: char| c.is_whitespace() || "'\"`:(),".contains(c));
        words.filter(|word| word.starts_with('/')).take(20).any(|word| {
            let path = Path::new(word);
            let parent = path.parent().filter(|parent| !path.exists() && parent.components().count() > 2);
            sandbox.conceals(&program.access, parent.unwrap_or(path))
        })
    };
    let was_denied = says(&["permission denied", "read-only file system", "operation not permitted"]);
    (was_denied || says(&["no such file", "cannot find module"]) && names_concealed_file()).then(|| {
        format!(
            "The sandbox lets a program read only its own files and its toolchain, and write only in its working \
             folder, which is also $TMPDIR. List other paths to read under \"read\" in judge.json. {TRUST}"
        )
    })
}

pub fn flag_near_limit(result: &mut CaseResult, limits: Limits) {
    let (time, memory) = result.parts_of(limits);
    let (part, limit) = if time >= memory { (time, "time") } else { (memory, "memory") };
    if result.verdict == Verdict::Ac && part >= NEAR {
        result.near_limit = true;
        let words = format!("close to the {limit} limit: {:.0}% of it", part * 100.0);
        result.message =
            if result.message.is_empty() { words } else { format!("{words}; {}", result.message) };
    }
}
