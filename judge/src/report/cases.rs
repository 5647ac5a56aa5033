//! Shows what `judge gen`, `judge add` and `judge spec` wrote into a problem.

use super::console::Console;
use super::styled::{Styled, Tone};
use super::{print_diagnostic, print_status};
use crate::base::diagnostic::Diagnostic;
use crate::base::folder::name_of;
use crate::base::shell;
use crate::base::units::count;
use crate::model::{Added, DraftedSpec, FileAction, FileChange, Generated, Problem};

const CASES_SHOWN: usize = 20;

/// `generated` is `None` for a package. Under `check`, nothing was written.
pub fn print_generated(problem: &Problem, generated: Option<&Generated>, check: bool) {
    let name = &problem.name;
    let Some(Generated { changes, warnings }) = generated else {
        return print_status(&format!("{name}: a package, so it is left as it is"));
    };
    let (kept, changed): (Vec<_>, Vec<_>) =
        changes.iter().partition(|change| change.action == FileAction::Keep);
    if check && !changes.is_empty() {
        print_status(&format!("{name}: {} out of date", count(changes.len(), "file")));
        print_changes(problem, &changes.iter().collect::<Vec<_>>(), check);
        if !changed.is_empty() {
            print_status(&format!("  update: judge gen {}", shell::path(&problem.path)));
        }
    } else if changed.is_empty() {
        print_status(&format!("{name}: {}", if kept.is_empty() { "up to date" } else { "nothing changed" }));
    } else {
        let reference = problem.jury.reference().filter(|_| problem.task.has_answers());
        let reference = reference
            .map(|source| format!("; the reference is {}", name_of(&source.path)))
            .unwrap_or_default();
        print_status(&format!("{name}: {} changed{reference}", count(changed.len(), "file")));
        print_changes(problem, &changed, check);
    }
    warnings.iter().for_each(print_diagnostic);
    for change in kept {
        let warning = format!(
            "{} was written or edited by hand, so its case is not what `generate` gives.",
            problem.show(&change.file)
        );
        print_diagnostic(
            &Diagnostic::warning(warning)
                .help("Delete the file to have it generated, or rename the case to make it your own."),
        );
    }
}

/// Prints a line for each case, such as `new      cases/secret/1.in, .out`.
fn print_changes(problem: &Problem, changes: &[&FileChange], check: bool) {
    let go_together = |a: &&FileChange, b: &&FileChange| {
        a.action == b.action && a.file.with_extension("") == b.file.with_extension("")
    };
    let cases: Vec<_> = changes.chunk_by(go_together).collect();
    for files in cases.iter().take(CASES_SHOWN) {
        let FileChange { file, action } = files[0];
        let (done, wanted) = match action {
            FileAction::Create => ("new", "missing"),
            FileAction::Update => ("updated", "stale"),
            FileAction::Delete => ("deleted", "surplus"),
            FileAction::Keep => ("edited", "edited"),
        };
        let others: String = files[1..].iter().map(|change| also(&change.file)).collect();
        print_status(&format!(
            "  {:9}{}{others}",
            if check { wanted } else { done },
            file.strip_prefix(&problem.root).unwrap_or(file).display()
        ));
    }
    if cases.len() > CASES_SHOWN {
        print_status(&format!("  and {}", count(cases.len() - CASES_SHOWN, "more case")));
    }
}

/// A case's second file goes by its extension alone.
fn also(file: &std::path::Path) -> String {
    file.extension().map(|extension| format!(", .{}", extension.display())).unwrap_or_default()
}

pub fn print_added(problem: &Problem, Added { case, answer, twin }: &Added) {
    print_status(&format!(
        "added {}: {}{}",
        case.name,
        problem.show(&case.input),
        case.expected.as_deref().map(also).unwrap_or_default()
    ));
    if let Some((reference, start)) = answer {
        print_status(&format!("The expected output came from the reference, {reference}. Check it:"));
        start
            .lines
            .iter()
            .for_each(|line| print_status(&format!("  {}{}", line.text, if line.cut { "…" } else { "" })));
        if start.more {
            print_status("  …");
        }
    }
    if let Some(twin) = twin {
        print_diagnostic(&Diagnostic::warning(format!("{twin} has the same input.")));
    }
}

pub fn print_drafted(DraftedSpec { file, text, cases, statement, guesses, left_out }: &DraftedSpec) {
    let lines: Vec<_> = text.lines().map(|line| Styled::indent(2).then(Tone::Plain, line)).collect();
    let statement = statement.as_ref().map_or("no statement".to_owned(), Clone::clone);
    print_status(&format!("wrote {file}, from {} and {statement}", count(*cases, "case")));
    print_status("");
    Console::stdout().print(&lines);
    print_status("");
    if !left_out.is_empty() {
        let message = format!(
            "it lacks {} of the statement, marked \"not understood\".",
            count(left_out.len(), "constraint")
        );
        print_diagnostic(
            &Diagnostic::warning(message).help("Until you add them, `stress` may try invalid inputs."),
        );
    }
    if *guesses > 0 {
        print_diagnostic(&Diagnostic::note(format!(
            "check the {} marked \"guess\".",
            count(*guesses, "line")
        )));
    }
}
