//! The jury's submissions, and what their folders, `submissions.yaml` and tags expect of them.

use std::path::Path;

use super::data::DataFolder;
use super::settings::{Feature, Metadata, Version};
use super::{list, programs};
use crate::base::diagnostic::Fault;
use crate::base::files;
use crate::base::folder::name_of;
use crate::format::submissions_yaml::{Demands, FOLDERS, NamedGroup, SubmissionsYaml};
use crate::format::{MAX_FILE, Stage};
use crate::model::Verdict::{Ac, Ce, Mle, Ole, Re, Tle, Wa};
use crate::model::{Expectation, Goal, Problem, Rule, Solution, Source, Verdict};

pub fn find(problem: &mut Problem, settings: &Metadata, data: &DataFolder) -> Result<(), Fault> {
    let include = problem.root.join("include");
    problem.build.submitted = Source {
        runs_among_its_files: include.is_dir(),
        tries_newest_standard: true,
        include: include.is_dir().then_some(include),
        constants: settings.constants.clone(),
        prefers_pypy: true,
        ..Source::default()
    };
    let root = problem.root.join("submissions");
    // A group is named after its folder, so its name finds its cases.
    let group =
        |folder: &DataFolder| NamedGroup { name: folder.name.clone(), cases: Vec::new(), folder: None };
    let groups: Vec<_> = data.all().into_iter().skip(1).map(group).collect();
    let yaml = SubmissionsYaml::read(problem, &settings.constants, &groups, Stage::Finished)?;
    let mut names = Vec::new();

    for folder in list(problem, &root)? {
        for path in programs::entries(problem, &format!("submissions/{folder}"))? {
            let (file, shown) = (name_of(&path), problem.show(&path));
            let (name, demands) = (format!("{folder}/{file}"), yaml.about(&folder, &file));
            names.push(name.clone());
            let tagged = match tagged_verdicts(&folder, &path)?.transpose() {
                Ok(verdicts) => verdicts,
                Err(word) => {
                    problem.diagnostics.warn(format!(
                        "not judged: {shown}, as `{word}` is no verdict. After @EXPECTED_RESULTS@, list CORRECT, WRONG-ANSWER, TIMELIMIT or RUN-ERROR."
                    ));
                    continue;
                }
            };
            let Some(expectation) = expectation(settings, &folder, tagged, &demands) else {
                problem
                    .diagnostics
                    .warn(format!("not judged: {shown}, as nothing says what verdict it should get."));
                continue;
            };
            let mut source = Source { is_example: true, ..problem.build.solution_at(path.clone()) };
            demands.describe(&mut source)?;
            let is_known = match &source.language {
                Some(name) => problem.languages.named(name).is_some(),
                None => programs::has_known_language(problem, &path),
            };
            if !is_known {
                problem
                    .diagnostics
                    .warn(format!("not judged: {shown}. Add its language to judge.json to run it."));
                continue;
            }
            source.runs_among_its_files |= source.path.is_dir();
            problem.solutions.push(Solution { name, source, expectation, optional: true });
        }
    }
    yaml.warn_of_unused(problem, &names);
    Ok(())
}

/// What the submission should get, or `None` if nothing says.
fn expectation(
    settings: &Metadata,
    folder: &str,
    tagged: Option<Vec<Verdict>>,
    demands: &Demands<'_>,
) -> Option<Expectation> {
    let is_legacy = settings.version == Version::Legacy;
    let (is_known, says_nothing) = (FOLDERS.iter().any(|(name, ..)| *name == folder), demands.are_empty());
    let mut follows_folder = false;
    let mut expectation = match (tagged, &demands.folder_rule()) {
        (Some(verdicts), _) => Expectation::one_of(&verdicts),
        // Legacy tools hold only the overall verdict against the folder, so real packages meet no more.
        (None, Rule { permitted, required, .. }) if is_legacy && permitted.is_some() | required.is_some() => {
            Expectation::one_of(required.as_deref().unwrap_or(&[Ac]))
        }
        _ if folder == "partially_accepted" && says_nothing && settings.is(Feature::Scoring) => {
            Expectation::partial()
        }
        _ if !is_known && says_nothing && is_legacy => return None,
        _ => {
            follows_folder = true;
            Expectation::anything()
        }
    };
    // The jury of a problem that nobody can solve perfectly still has accepted submissions.
    if expectation.goal == Goal::Full {
        expectation.goal = Goal::Any;
    }
    demands.impose_with_defaults(&mut expectation);
    if follows_folder {
        demands.impose_folder_rule(&mut expectation);
    }
    Some(expectation)
}

/// The error is the word that is no verdict.
type Tag = Result<Vec<Verdict>, String>;

/// What DOMjudge's `@EXPECTED_RESULTS@:` in one of its sources lists.
fn tagged_verdicts(folder: &str, path: &Path) -> Result<Option<Tag>, Fault> {
    // DOMjudge reads the tag in all but the four standard folders.
    if FOLDERS[..4].iter().any(|(name, ..)| *name == folder) {
        return Ok(None);
    }
    let files = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().flatten();
    for file in files.filter(|file| file.path().is_file()) {
        let bytes = files::read_start(file.path(), MAX_FILE)
            .map_err(|error| Fault::file("read", file.path(), &error))?;
        if let Some(tag) = read_tag(&String::from_utf8_lossy(&bytes)) {
            return Ok(Some(tag));
        }
    }
    Ok(None)
}

fn read_tag(source: &str) -> Option<Tag> {
    let source = source.to_ascii_uppercase();
    let line = source.split_once("@EXPECTED_RESULTS@:")?.1;
    let mut verdicts = Vec::new();
    for word in line.lines().next().unwrap_or_default().split(',') {
        let word = word.trim_matches(|letter: char| !letter.is_ascii_alphanumeric());
        let meant: &[Verdict] = match word.replace('_', "-").as_str() {
            "ACCEPTED" | "CORRECT" => &[Ac],
            "WRONG-ANSWER" | "NO-OUTPUT" => &[Wa],
            "TIME-LIMIT-EXCEEDED" | "TIMELIMIT" => &[Tle],
            "RUN-TIME-ERROR" | "RUN-ERROR" => &[Re, Mle],
            "OUTPUT-LIMIT" => &[Ole],
            "COMPILER-ERROR" => &[Ce],
            _ => return Some(Err(word.to_owned())),
        };
        verdicts.extend(meant);
    }
    verdicts.sort();
    verdicts.dedup();
    Some(Ok(verdicts))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(128))]

        #[test]
        fn a_tag_is_read_in_any_comment(before in "\\PC{0,12}", end in "( \\*/| -\\})?\r?", after in "\\PC{0,12}") {
            let source = format!("{before} @expected_results@: Timelimit,WRONG_ANSWER{end}\n{after}");
            prop_assert_eq!(read_tag(&source), Some(Ok(vec![Wa, Tle])));
        }
    }
}
