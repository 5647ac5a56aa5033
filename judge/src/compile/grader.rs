//! Builds a solution together with its problem's grader, which holds `main` and calls the solution.

use std::path::{Path, PathBuf};

use super::stage::Staging;
use crate::base::diagnostic::Fault;
use crate::base::folder::has_stem;
use crate::language::{Language, Syntax, Usage};
use crate::model::{Problem, SolutionGrader};

/// Adds the grader's files in `language` to a stage that holds the solution, and makes `main` the grader's.
/// It gives the reason if the solution cannot be built with it.
///
/// A grader often lies among the jury's solutions. So nothing that it refers to is fetched, and no source
/// beside the solution is compiled: either could supply the very function that the solution lacks.
pub fn add(
    stage: &mut Staging<'_>,
    language: &mut Language,
    main: &mut PathBuf,
) -> Result<Option<String>, Fault> {
    let (problem, source) = (stage.problem, stage.source);
    let Some(grader) = &source.grader else { return Ok(None) };
    let is_header = |file: &Path| problem.languages.is_source(file) && !problem.languages.knows(file);
    let takes_headers = matches!(language.syntax, Syntax::C | Syntax::Pascal);
    let files: Vec<_> =
        grader.files.iter().filter(|it| language.owns(it) || takes_headers && is_header(it)).collect();
    let has_no_sources = language.syntax == Syntax::C && grader.files.iter().all(|file| is_header(file));
    if !files.iter().any(|file| language.owns(file) || has_no_sources) {
        return Ok(Some(lack(problem, grader, &language.name)));
    }

    let home = stage.policy.home().to_owned();
    let lone = (!source.path.is_dir()).then(|| stage.files.remove(main)).flatten();
    stage.files.retain(|place, file| {
        file.usage != Usage::Compiled
            || lone.is_none() && file.origin.starts_with(&source.path) && place.starts_with(&home)
    });
    let (mut places, mut referred) = (Vec::new(), Vec::new());
    for file in files {
        let place = home.join(file.file_name().unwrap_or_default());
        stage.files.remove(&place);
        if !stage.offer(file, place.clone(), Usage::Compiled, true)? {
            return Ok(stage.withheld.last().map(|file| file.explain()));
        }
        let references = language.references(file, &stage.files[&place].text());
        referred.extend(
            references.into_iter().filter(|it| it.usage == Usage::Opened).map(|it| home.join(it.path)),
        );
        places.push(place);
    }
    if let Some(solution) = lone {
        let is_module = |place: &&PathBuf| {
            let names = [&*grader.module.replace('-', "_"), &grader.module, "solution"];
            language.owns(place) && place.parent() == Some(&home) && has_stem(place, &names)
        };
        if let Some(place) = referred.iter().filter(is_module).find(|place| !places.contains(place)) {
            main.clone_from(place);
        }
        while places.contains(main) {
            main.set_file_name(format!("own_{}", main.file_name().unwrap_or_default().display()));
        }
        stage.files.insert(main.clone(), solution);
    }
    // A file that the grader includes would otherwise be compiled twice.
    let included =
        stage.files.iter_mut().filter(|(place, _)| language.syntax == Syntax::C && referred.contains(place));
    included.for_each(|(_, file)| file.usage = Usage::Opened);

    if let Some(entry) = entry_point(stage, language, &places) {
        // A script is only checked for its syntax, and it is the solution's that is in doubt.
        let own = format!("{{folder}}/{}", super::stage::inside(&home, main).display());
        let words = language.build.iter_mut().flat_map(|build| &mut build.words);
        words
            .filter(|word| *word == "{main}" && language.syntax.is_script())
            .for_each(|word| word.clone_from(&own));
        *main = entry;
    }
    Ok(None)
}

/// The grader's own program. It has none if it is a library, and the solution has `main`.
fn entry_point(stage: &Staging<'_>, language: &Language, places: &[PathBuf]) -> Option<PathBuf> {
    let sources = || places.iter().filter(|place| language.owns(place));
    let is_program = |place: &&PathBuf| language.syntax.is_program(&stage.files[*place].text());
    let programs = || sources().filter(is_program);
    programs().find(|place| has_stem(place, &["grader", "stub"])).or_else(|| programs().next()).cloned()
}

/// Says that the grader has nothing for a solution in `language`, and which languages it has.
pub fn lack(problem: &Problem, grader: &SolutionGrader, language: &str) -> String {
    let mut names: Vec<_> = grader.files.iter().map(|file| problem.language_name(file)).collect();
    names.retain(|name| !name.is_empty());
    names.sort();
    names.dedup();
    let names = if names.is_empty() { "c, cpp".to_owned() } else { names.join(", ") };
    let folder = problem.show(&grader.folder);
    format!(
        "The problem has no grader for {language}. Write the solution in one of {names}, or add a grader to {folder}."
    )
}
