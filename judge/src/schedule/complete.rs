//! Makes the inputs and answers that a package leaves out. They go into the cache, never into the package.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use super::Session;
use crate::build::Program;
use crate::cache::key_of;
use crate::check::{Ruling, copy_all};
use crate::evaluate::{Instruments, Trial};
use crate::exec::{Input, Runner, describe_end};
use crate::problem::{Case, Generation, Problem};
use crate::units::Limits;
use crate::verdict::{Fault, Verdict};

/// The cases that one run of a generator makes, by their indexes.
type Batch<'a> = Vec<(usize, &'a Generation)>;

/// Gives the `chosen` cases their missing files. `working` hears of each slow step.
pub fn complete(
    session: &Session,
    problem: &mut Problem,
    chosen: &[usize],
    working: &(dyn Fn(&str) + Sync),
) -> Result<(), Fault> {
    if problem.unmade.is_empty() {
        return Ok(());
    }
    let indexes: HashMap<_, _> =
        problem.cases.iter().enumerate().map(|(index, case)| (&case.name, index)).collect();
    let chosen: HashSet<usize> = chosen.iter().copied().collect();
    let mut batches = BTreeMap::<_, Batch<'_>>::new();
    let mut unanswered = Vec::new();
    for unmade in &problem.unmade {
        let Some(&index) = indexes.get(&unmade.case) else { continue };
        if let Some(run) = &unmade.input {
            batches.entry((&run.generator.path, &run.args)).or_default().push((index, run));
        }
        if chosen.contains(&index) && problem.cases[index].expected.is_none() {
            unanswered.push(index);
        }
    }
    let is_wanted = |batch: &Batch<'_>| batch.iter().any(|(index, _)| chosen.contains(index));
    let batches: Vec<_> = batches.into_values().filter(is_wanted).collect();

    working(&format!("generating the tests of {}", problem.name));
    let inputs = generate_all(session, problem, &batches)?;
    for (index, input) in inputs {
        problem.cases[index].input = input;
    }
    working(&format!("making the answers of {}", problem.name));
    for (answer, index) in answer_all(session, problem, &unanswered)?.into_iter().zip(unanswered) {
        problem.cases[index].expected = Some(answer);
    }
    Ok(())
}

fn generate_all(
    session: &Session,
    problem: &Problem,
    batches: &[Batch<'_>],
) -> Result<Vec<(usize, PathBuf)>, Fault> {
    // The batches are in order of their generators.
    let by_generator: Vec<_> = batches.chunk_by(|a, b| a[0].1.generator == b[0].1.generator).collect();
    let programs = session.parallel(&by_generator, |runner, batches| {
        session.program(runner, problem, "generator", &batches[0][0].1.generator)
    })?;
    let runs = by_generator
        .iter()
        .zip(&programs)
        .flat_map(|(batches, program)| batches.iter().map(move |it| (it, program)));
    let made = session.parallel(&runs.collect::<Vec<_>>(), |runner, (batch, program)| {
        let files: Vec<_> =
            batch.iter().map(|(index, run)| (&problem.cases[*index].name, run.number, &run.file)).collect();
        let key = key_of(&("generated inputs", program.key.as_bytes(), &batch[0].1.args, files));
        let folder = session.cache.folder(key, |folder| generate(runner, problem, program, batch, folder))?;
        Ok(batch
            .iter()
            .map(|&(index, _)| (index, folder.join(file_name(&problem.cases[index]))))
            .collect::<Vec<_>>())
    })?;
    Ok(made.concat())
}

fn generate(
    runner: &mut Runner<'_>,
    problem: &Problem,
    program: &Program,
    batch: &Batch<'_>,
    folder: &Path,
) -> Result<(), Fault> {
    let first = batch[0].1;
    let failure = |index: usize, why: String| {
        let (generator, args) = (problem.show(&first.generator.path), first.args.join(" "));
        let case = &problem.cases[index].name;
        Fault::Problem(format!(
            "cannot make {case}: `{generator} {args}` {why}. Correct it, or use the full package."
        ))
    };
    let command = program.command(problem.tool_limits, &first.args);
    let mut worker = runner.lease(&program.access)?;
    let hold = |output: &mut dyn io::Read| Input::new(|held| copy_all(output, held));
    let (printed, facts) = worker.stream(&command, Input::of(b"")?.as_fd(), hold)?;
    let printed = printed.map_err(cannot_save)?;
    if !facts.succeeded() {
        let words = Ruling::new(Verdict::Je, &String::from_utf8_lossy(&facts.stderr)).message;
        let words = if words.is_empty() { words } else { format!(" ({words})") };
        return Err(failure(batch[0].0, format!("{}{words}", describe_end(&facts, &command))));
    }
    for &(index, run) in batch {
        let numbered = (1..=3).map(|width| format!("{:0width$}", run.number));
        let written = run.file.iter().cloned().chain(numbered).find_map(|name| worker.folder().open(name));
        let mut input = File::create(folder.join(file_name(&problem.cases[index]))).map_err(cannot_save)?;
        match written {
            Some(mut file) => copy_all(&mut file, &mut input),
            None if run.file.is_none() && batch.len() == 1 => copy_all(&mut printed.reader(), &mut input),
            None => {
                let name = run.file.clone().unwrap_or_else(|| run.number.to_string());
                return Err(failure(index, format!("wrote no file `{name}`")));
            }
        }
        .map_err(cannot_save)?;
    }
    runner.release(worker);
    Ok(())
}

fn answer_all(session: &Session, problem: &Problem, cases: &[usize]) -> Result<Vec<PathBuf>, Fault> {
    let Some(&first) = cases.first() else { return Ok(Vec::new()) };
    let Some(reference) = &problem.reference else {
        return Err(Fault::Problem(format!(
            "{} has no answer for {}, and no `main` solution to make one. Use the full package.",
            problem.show(&problem.root),
            problem.cases[first].name
        )));
    };
    let mut runner = session.runner();
    let program = session.program(&mut runner, problem, "main solution", reference)?;
    let instruments = match problem.interactor {
        Some(_) => session.instruments(&mut runner, problem)?,
        None => Instruments::default(),
    };
    drop(runner);
    let interactor = instruments.interactor.as_ref().map(|interactor| *interactor.program.key.as_bytes());
    // A limit that is tight on this machine, or one from the command line, must not cost the answers.
    let (own, tool) = (problem.limits, problem.tool_limits);
    let limits =
        Limits { time: own.time.max(tool.time), memory: own.memory.max(tool.memory), output: tool.output };

    session.parallel(cases, |runner, &index| {
        let case = &problem.cases[index];
        let name = format!("{}.a", file_name(case));
        let input = File::open(&case.input).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
        let input = input.map_err(|error| Fault::file("read", &case.input, &error))?;
        let setting = (interactor, &problem.io.input, &problem.io.output, &name);
        let key = key_of(&("answer", program.key.as_bytes(), input.as_bytes(), setting));
        let folder = session.cache.folder(key, |folder| {
            let trial = Trial { limits, ..Trial::new(problem, &instruments, &program, case) };
            let mut answer = BufWriter::new(File::create(folder.join(&name)).map_err(cannot_save)?);
            let result = trial.produce_answer(runner, &mut answer)?;
            if result.verdict == Verdict::Ac {
                return answer.flush().map_err(cannot_save);
            }
            Err(Fault::Problem(format!(
                "cannot make the answer of {}: the main solution {} got {} ({}). Correct it, or use the full package.",
                case.name,
                problem.show(&reference.path),
                result.verdict,
                result.message
            )))
        })?;
        Ok(folder.join(name))
    })
}

fn file_name(case: &Case) -> String {
    case.name.replace('/', "-")
}

fn cannot_save(error: io::Error) -> Fault {
    Fault::machine("save a test in the cache", &error)
}
