//! `judge gen`: brings a problem's generated cases and expected files up to date.
//!
//! Everything is first made as drafts in the cache, so a failure leaves the problem as it was.

mod answers;
mod changes;

use std::cmp::Ordering;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use self::changes::Changes;
use crate::base::diagnostic::{Diagnostics, Fault};
use crate::base::folder::{extension_of, natural_order, with_slashes};
use crate::base::units::count;
use crate::engine::{Session, Toolkit};
use crate::format::layout::{CaseFiles, Layout};
use crate::format::native::role::EXPECTED_EXTENSIONS;
use crate::format::record::{Owner, Record};
use crate::model::{Case, Generated, Problem};

const RECORD: &str = ".generated.json";

/// An input to validate and answer.
struct Unanswered {
    /// Its input may be a draft, and its expected file is the draft for the answer.
    case: Case,
    /// Where the answer belongs.
    expected: PathBuf,
    /// The problem has this input already.
    is_old: bool,
}

/// Finds what differs between the problem's folder and what its programs give. With `write`, that is
/// put right. It gives `None` for a package, which is left as it is.
pub fn update(
    session: &Session,
    problem: &Problem,
    write: bool,
    working: &dyn Fn(String),
) -> Result<Option<Generated>, Fault> {
    if !problem.new_cases.takes_generated || problem.new_cases.folder.is_none() {
        return Ok(None);
    }
    if problem.cases.is_empty() && problem.generation.recipes.is_empty() {
        return Err(crate::format::no_cases(problem));
    }
    let (toolkit, layout, drafts) =
        (Toolkit::new(session, problem), Layout::of(problem), session.cache.draft()?);
    let mut draft_paths = (0u64..).map(|number| drafts.path().join(number.to_string()));
    let mut changes = Changes::new(Record::load(&problem.root, RECORD)?);

    working(format!("generating {}", count(problem.generation.recipes.len(), "input")));
    let inputs: Vec<_> = problem.generation.recipes.iter().zip(&mut draft_paths).collect();
    toolkit.generate(&inputs)?;
    let mut unanswered = Vec::new();
    for (recipe, draft) in inputs {
        let CaseFiles { input, expected } = files(&layout, &recipe.case);
        if let Some(is_old) = changes.input(&input, &draft, &expected)? {
            unanswered.push(Unanswered {
                case: problem.new_cases.case(&recipe.case, draft),
                expected,
                is_old,
            });
        }
    }
    let generated: HashSet<_> = unanswered.iter().map(|it| it.case.name.clone()).collect();
    let mut by_hand = Vec::new();
    for case in problem.cases.iter().filter(|case| !generated.contains(&case.name)) {
        let CaseFiles { input, expected } = files(&layout, &case.name);
        match (changes.record.owner(&input)?, changes.record.owner(&expected)?) {
            (_, Owner::Person) => {
                changes.spare(&input);
                by_hand.push(case);
            }
            // Its recipe is gone, so it is about to be deleted.
            (Owner::Judge, _) => {}
            _ if !problem.task.has_answers() => {}
            _ => unanswered.push(Unanswered { case: case.clone(), expected, is_old: true }),
        }
    }

    working(format!("validating {}", count(unanswered.len(), "input")));
    session.pool.map(&unanswered, |slot, it| toolkit.require_valid(slot, &it.case, None))?;
    let mut warnings = Diagnostics::default();
    if problem.task.has_answers() && !unanswered.is_empty() {
        working(format!("answering {}", count(unanswered.len(), "input")));
        unanswered.iter_mut().for_each(|it| it.case.expected = draft_paths.next());
        answers::answer(&toolkit, &unanswered, &by_hand, &mut changes, &mut warnings)?;
    }
    changes.delete_the_rest()?;

    session.cancel.check()?;
    if write {
        changes.apply(&problem.root)?;
    }
    let mut changes = changes.into_list();
    changes.sort_by(|one, other| order(&one.file, &other.file));
    Ok(Some(Generated { changes, warnings }))
}

/// An expected file that has lost its input is part of no case, but would join a new one.
fn files(layout: &Layout<'_>, name: &str) -> CaseFiles {
    let CaseFiles { input, expected } = layout.files(name);
    let strays = EXPECTED_EXTENSIONS.map(|extension| input.with_extension(extension));
    let stray = strays.into_iter().find(|stray| !input.exists() && stray.exists());
    CaseFiles { expected: stray.unwrap_or(expected), input }
}

/// Keeps the files of a case together, with the input first, and puts 2 before 10.
fn order(one: &Path, other: &Path) -> Ordering {
    let [one, other] =
        [one, other].map(|it| (with_slashes(&it.with_extension("")), extension_of(it) != "in"));
    natural_order(&one.0, &other.0).then(one.1.cmp(&other.1))
}
