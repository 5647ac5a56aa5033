//! Go's compiled standard library. Since Go 1.20 it is not installed, and every build would redo it.

use std::fs;
use std::path::Path;

use super::compiler::{Attempt, Compiler};
use super::output::copy_tree;
use super::program::OUTPUT;
use super::stage::Staging;
use super::tools::Tools;
use crate::base::diagnostic::Fault;
use crate::base::folder::{RealPath, folder_of};
use crate::base::units::Limits;
use crate::base::wording::one_line;
use crate::cache::key_of;
use crate::exec::Runner;
use crate::language::{Language, Syntax, Template};

const GO_CACHE: &str = "go-cache";
const USUAL_PACKAGES: &str = "bufio bytes container/heap container/list fmt math/big os sort strconv strings";

pub fn lacks_library(language: &Language, tools: &Tools) -> bool {
    let has_archives = |go: &Path| {
        let platforms = fs::read_dir(folder_of(go).join("../pkg")).into_iter().flatten().flatten();
        platforms.map(|platform| platform.path().join("fmt.a")).any(|archive| archive.exists())
    };
    language.syntax == Syntax::Go
        && !language.customised
        && tools.all[0].program.real_path().is_ok_and(|go| !has_archives(&go))
}

/// Each build starts from its own copy of a build cache that no solution has touched.
pub fn compile(
    compiler: &Compiler<'_>,
    runner: &mut Runner,
    stage: &Staging<'_>,
    command: &Template,
) -> Result<Attempt, Fault> {
    let cache = compiler.cache;
    let mut tools = compiler.tools.clone();
    tools.env.push(("GOCACHE".to_owned(), format!("{{out}}/{GO_CACHE}")));
    let compiler = Compiler { tools: &tools, ..*compiler };

    let key = key_of(&("go library", USUAL_PACKAGES, &tools.env, tools.identity()));
    let words = [&command.words[0], "build", "-p", "4"].into_iter().chain(USUAL_PACKAGES.split(' '));
    let patient = Compiler { limits: Limits { time: Limits::BUILD.time * 5, ..Limits::BUILD }, ..compiler };
    let library = patient.run_once(runner, key, |_| Ok(()), &Template::from_words(words))?.map_err(|failed| {
        let cause = one_line(&failed.log);
        Fault::machine(format!(
            "Go cannot compile its standard library ({cause}). Check the installation, or try --sandbox off."
        ))
    })?;

    let draft = compiler.draft(stage)?;
    let go_cache = draft.path().join(OUTPUT).join(GO_CACHE);
    copy_tree(&library.join(OUTPUT).join(GO_CACHE), &go_cache, |_| true)
        .map_err(|error| cache.write_fault(&error))?;
    let attempt = compiler.run_in(draft, runner, command)?;
    fs::remove_dir_all(go_cache).ok();
    Ok(attempt)
}
