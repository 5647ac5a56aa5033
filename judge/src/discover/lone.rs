//! One program and its settings, for the commands that need no cases.

use std::path::Path;

use super::{Overrides, Request, is_located, load, solutions};
use crate::base::diagnostic::Fault;
use crate::base::folder;
use crate::cache::Cache;
use crate::format::Stage;
use crate::language::Languages;
use crate::model::{Format, Problem, Source};

pub struct Lone {
    /// The program's problem if it has one, and otherwise an empty one in its folder.
    pub problem: Problem,
    pub source: Source,
    /// Why the problem that it has could not be loaded.
    pub obstacle: Option<Fault>,
}

pub fn load_program(path: &Path, overrides: &Overrides, cache: &Cache) -> Result<Lone, Fault> {
    let request = Request {
        paths: vec![path.to_owned()],
        overrides: overrides.clone(),
        stage: Stage::Outline,
        ..Request::default()
    };
    let is_located = is_located(path, &request.choice, cache);
    let names_problem = if is_located { !path.is_file() } else { folder::require(path)?.is_dir() };
    let (mut problem, obstacle) = match load(&request, cache).swap_remove(0) {
        Ok(problem) => (problem, None),
        Err(broken) if names_problem => return Err(broken.fault),
        Err(broken) => (empty_problem(path, overrides, cache)?, is_located.then_some(broken.fault)),
    };
    if problem.solutions.len() != 1 {
        let example =
            problem.solutions.first().map(|it| format!(", such as {}", problem.show(&it.source.path)));
        let help = format!("Name a source file{}.", example.unwrap_or_default());
        return Err(Fault::problem(format!("{} is not one program.", path.display())).help(help));
    }
    let solution = problem.solutions.remove(0).source;
    // A generator or a checker is built as the problem builds it, with the files that it may read.
    let mut tools = problem.tools().into_iter().map(|(_, tool)| tool);
    let tool = tools.find(|tool| folder::is_same(&tool.path, &solution.path)).cloned();
    Ok(Lone { source: tool.unwrap_or(solution), problem, obstacle })
}

fn empty_problem(file: &Path, overrides: &Overrides, cache: &Cache) -> Result<Problem, Fault> {
    let home = folder::tidy(folder::folder_of(file));
    let mut problem =
        Problem::new(folder::name_of(&home), &home, Format::Native, Languages::for_problem(&home)?);
    solutions::choose(&mut problem, &[file.to_owned()], cache)?;
    overrides.apply(&mut problem);
    Ok(problem)
}
