//! Runs one program on one case, and turns the facts into a verdict.

pub mod crash;
mod ending;
mod files;
pub mod tool;

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

pub use ending::flag_near_limit;

use crate::build::Program;
use crate::check::{self, CompareError, Dialogue, Examiner, Instrument, Ruling, copy_all};
use crate::exec::{Command, Exit, Facts, Input, Limit, Runner, Worker};
use crate::problem::{Case, Problem};
use crate::results::{CaseResult, Detail};
use crate::text;
use crate::units::{Limits, millis};
use crate::verdict::{Fault, Verdict};

/// How often a program that crashed too soon to be measured is run again for its memory.
const REMEASUREMENTS: usize = 4;

/// A problem's checkers and interactor, built.
#[derive(Clone, Debug, Default)]
pub struct Instruments {
    pub checkers: Vec<Instrument>,
    pub interactor: Option<Instrument>,
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub problem: &'a Problem,
    pub instruments: &'a Instruments,
    pub program: &'a Program,
    pub case: &'a Case,
    pub limits: Limits,
    /// The program may run this many times the time limit, to show how far over it is.
    pub overtime: f64,
    /// Take the transcript of an interaction, which slows it.
    pub record: bool,
    /// Stands in for the case's files.
    pub held: Option<Held<'a>>,
    /// A stack smaller than the memory limit, so that an overflow leaves a trace.
    pub stack: Option<u64>,
}

/// A case that exists only in memory.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    pub input: &'a Input,
    pub answer: &'a [u8],
}

/// One run of the program, and what was made of its output.
struct Pass {
    result: CaseResult,
    /// The interactor took up so much of the wall time that the solution was not given its share.
    crowded: bool,
}

impl<'a> Trial<'a> {
    pub fn new(
        problem: &'a Problem,
        instruments: &'a Instruments,
        program: &'a Program,
        case: &'a Case,
    ) -> Self {
        Self {
            problem,
            instruments,
            program,
            case,
            limits: problem.limits,
            overtime: 1.0,
            record: false,
            held: None,
            stack: None,
        }
    }

    /// A case whose files cannot be read is a `JE`, so that the others are still judged.
    pub fn judge(&self, runner: &mut Runner<'_>) -> Result<CaseResult, Fault> {
        let mut result = match self.judge_passes(runner) {
            Err(Fault::Problem(message)) => CaseResult::new(&self.case.name, Verdict::Je, message),
            outcome => outcome?,
        };
        result.sample = self.case.sample;
        Ok(result)
    }

    /// Writes the program's output to `to` without judging it. `AC` means only that it ran well.
    pub fn produce(&self, runner: &mut Runner<'_>, to: &mut dyn Write) -> Result<CaseResult, Fault> {
        let mut loaded = None;
        let input = self.input(&mut loaded)?;
        let (written, mut result) = self.run(runner, input, |output| copy_all(output, to))?;
        written.transpose().map_err(|error| Fault::machine("save a program's output", &error))?;
        self.add_input(&mut result, input);
        Ok(result)
    }

    fn input<'i>(&'i self, loaded: &'i mut Option<Input>) -> Result<&'i Input, Fault> {
        match self.held {
            Some(held) => Ok(held.input),
            None => Ok(loaded.insert(files::input(self.case)?)),
        }
    }

    fn has_answer(&self) -> bool {
        self.held.is_some() || self.case.expected.is_some()
    }

    /// As [`Self::produce`], but in a dialogue the answer is what the interactor writes to its file.
    pub fn produce_answer(&self, runner: &mut Runner<'_>, to: &mut dyn Write) -> Result<CaseResult, Fault> {
        let Some(instrument) = &self.instruments.interactor else { return self.produce(runner, to) };
        let answer = files::answer(self.case)?;
        let mut interactor = Examiner::new(runner, instrument, self.case, &answer)?;
        let result = self.conversed(runner, &files::input(self.case)?, &mut interactor, &mut [])?;
        if result.verdict == Verdict::Ac {
            let saved = copy_all(&mut interactor.written_output()?.reader(), to);
            saved.map_err(|error| Fault::machine("save an interactor's output", &error))?;
        }
        interactor.release(runner);
        Ok(result)
    }

    fn judge_passes(&self, runner: &mut Runner<'_>) -> Result<CaseResult, Fault> {
        let mut loaded = None;
        let first_input = self.input(&mut loaded)?;
        let Instruments { checkers, interactor } = self.instruments;
        if interactor.is_none() && (checkers.is_empty() || !self.has_answer()) {
            let mut result = self.compared(runner, first_input)?;
            self.add_input(&mut result, first_input);
            return Ok(result);
        }
        let answer = self.held.map_or_else(|| files::answer(self.case), |held| Input::of(held.answer))?;
        let examine = |instrument| Examiner::new(runner, instrument, self.case, &answer);
        let mut examiners = interactor.iter().chain(checkers).map(examine).collect::<Result<Vec<_>, _>>()?;
        let mut later_input = None;
        let mut result = CaseResult::new(&self.case.name, Verdict::Ac, "");
        for pass in 1.. {
            let input = later_input.as_ref().unwrap_or(first_input);
            let before = result;
            result = match examiners.split_first_mut().filter(|_| interactor.is_some()) {
                Some((interactor, checkers)) => self.conversed(runner, input, interactor, checkers)?,
                None => self.checked(runner, input, &answer, &mut examiners)?,
            };
            result.cpu_ms = result.cpu_ms.max(before.cpu_ms);
            result.wall_ms = result.wall_ms.max(before.wall_ms);
            result.memory_kib = result.memory_kib.max(before.memory_kib);
            self.add_input(&mut result, input);
            if result.verdict != Verdict::Ac {
                if self.problem.passes > 1 {
                    result.message = format!("pass {pass}: {}", result.message);
                }
                break;
            }
            later_input = examiners[0].next_pass()?;
            match later_input {
                None => break,
                Some(_) if pass < self.problem.passes => {}
                Some(_) => {
                    return Err(Fault::Problem(format!(
                        "the checker asked for pass {}, but the problem allows {pass}",
                        pass + 1
                    )));
                }
            }
        }
        examiners.into_iter().for_each(|examiner| examiner.release(runner));
        Ok(result)
    }

    fn compared(&self, runner: &mut Runner<'_>, input: &Input) -> Result<CaseResult, Fault> {
        if !self.has_answer() {
            let (shown, mut result) = self.run(runner, input, text::head)?;
            if result.verdict == Verdict::Ac {
                result.verdict = Verdict::Unchecked;
                result.message =
                    "there is no expected file; add one, or have `judge gen` write it".to_owned();
            }
            detail(&mut result).output = shown.and_then(Result::ok);
            return Ok(result);
        }
        let expected = self.case.expected.as_deref().unwrap_or(Path::new("the answer"));
        let rules = &self.case.rules.comparison;
        let (compared, mut result) = self.run(runner, input, |output| match self.held {
            Some(held) => check::compare_held(rules, held.answer, output),
            None => check::compare(rules, expected, output),
        })?;
        match compared {
            Some(Err(CompareError::Expected(error))) => return Err(files::unreadable(expected, &error)),
            Some(Err(CompareError::Output(error))) => {
                return Err(Fault::machine("read a program's output", &error));
            }
            Some(Ok(Some(difference))) if result.verdict == Verdict::Ac => {
                result.verdict = Verdict::Wa;
                result.message = difference.message;
                result.mismatch = Some(Box::new(difference.mismatch));
                let detail = detail(&mut result);
                detail.hint = detail.hint.take().or(difference.hint);
                (detail.expected, detail.output) = (Some(difference.expected), Some(difference.output));
            }
            _ => {}
        }
        Ok(result)
    }

    fn checked(
        &self,
        runner: &mut Runner<'_>,
        input: &Input,
        answer: &Input,
        checkers: &mut [Examiner<'_>],
    ) -> Result<CaseResult, Fault> {
        let (output, mut result) =
            self.run(runner, input, |output| Input::new(|held| copy_all(output, held)))?;
        if let Some(output) = output.filter(|_| result.verdict == Verdict::Ac) {
            let output = output.map_err(|error| Fault::machine("hold a program's output", &error))?;
            consult(checkers, input, &output, &mut result)?;
            // A partial score may yet make it a failure.
            if result.verdict != Verdict::Ac || result.credit.is_some() {
                detail(&mut result).output = text::head(&mut output.reader()).ok();
                detail(&mut result).expected = text::head(&mut answer.reader()).ok();
            }
        }
        Ok(result)
    }

    fn conversed(
        &self,
        runner: &mut Runner<'_>,
        input: &Input,
        interactor: &mut Examiner<'_>,
        checkers: &mut [Examiner<'_>],
    ) -> Result<CaseResult, Fault> {
        let mut pass = self.converse_once(runner, input, interactor, 1)?;
        if pass.crowded {
            pass = self.converse_once(runner, input, interactor, 5)?;
        }
        if pass.result.verdict == Verdict::Ac && !checkers.is_empty() {
            consult(checkers, input, &interactor.written_output()?, &mut pass.result)?;
        }
        Ok(pass.result)
    }

    fn converse_once(
        &self,
        runner: &mut Runner<'_>,
        input: &Input,
        interactor: &mut Examiner<'_>,
        stretch: u32,
    ) -> Result<Pass, Fault> {
        let mut command = self.command();
        command.wall *= stretch;
        let mut worker = self.worker(runner)?;
        let dialogue = check::converse(&mut worker, &command, interactor, input, self.record)?;
        runner.release(worker);
        let mut result = self.measured(runner, &dialogue.solution, &command);
        let deadlock = dialogue.deadlock();
        let in_time = dialogue.solution.cpu <= self.limits.time;
        if dialogue.interactor_hung() {
            let why = "the interactor hung: it neither read nor wrote while the solution waited for it";
            rule(&mut result, Ruling::new(Verdict::Je, why));
        } else if dialogue.interactor_decided() && in_time || result.verdict == Verdict::Ac {
            rule(&mut result, dialogue.ruling.clone());
            result.detail.iter_mut().for_each(|detail| detail.hint = None);
        } else if let Some(deadlock) = deadlock {
            result.message = format!("{}. {deadlock}", result.message);
        }
        let Dialogue { busy, transcript, .. } = dialogue;
        if !transcript.is_empty() {
            detail(&mut result).transcript = transcript;
        }
        Ok(Pass { result, crowded: deadlock.is_some() && busy > command.wall / 5 })
    }

    fn command(&self) -> Command {
        // A runtime sizes its own stack by the memory limit that it is told.
        let told = Limits { memory: self.stack.unwrap_or(self.limits.memory), ..self.limits };
        let mut command = self.program.command(told, &self.case.rules.solution_args);
        command.memory = self.limits.memory;
        command.env.extend(self.stack.and_then(|_| self.program.overflow_tracer()));
        command.cpu = command.cpu.mul_f64(self.overtime);
        command.wall = command.wall.max(command.cpu + Duration::from_secs(1));
        command
    }

    fn worker(&self, runner: &mut Runner<'_>) -> Result<Worker, Fault> {
        let mut worker = runner.lease(&self.program.access)?;
        if let Some(folder) = &self.case.rules.files {
            files::copy_folder(folder, worker.folder())?;
        }
        Ok(worker)
    }

    /// Gives what `read` made of the output, if there was any, and a result that is `AC` if the run went well.
    fn run<T>(
        &self,
        runner: &mut Runner<'_>,
        input: &Input,
        read: impl FnOnce(&mut dyn Read) -> T,
    ) -> Result<(Option<T>, CaseResult), Fault> {
        let command = self.command();
        let mut worker = self.worker(runner)?;
        let nothing;
        let stdin = match &self.problem.io.input {
            Some(name) => {
                let placed = worker
                    .folder()
                    .create(name)
                    .and_then(|mut file| copy_all(&mut input.reader(), &mut file));
                placed
                    .map_err(|error| Fault::machine(&format!("put {name} in the working folder"), &error))?;
                nothing = Input::of(b"")?;
                nothing.as_fd()
            }
            None => input.rewound(),
        };
        let (value, mut facts) = match &self.problem.io.output {
            Some(name) => {
                let ((), facts) = worker.stream(&command, stdin, |_| ())?;
                let file = worker.folder().open(name).filter(|_| facts.limit != Some(Limit::Files));
                (file.map(|mut file| read(&mut file)), facts)
            }
            None => worker.stream(&command, stdin, read).map(|(value, facts)| (Some(value), facts))?,
        };
        for _ in 0..REMEASUREMENTS {
            if !facts.unmeasured || !matches!(facts.exit, Exit::Signal(_)) || facts.limit.is_some() {
                break;
            }
            let stdin = if self.problem.io.input.is_some() { stdin } else { input.rewound() };
            let ((), again) = worker.stream(&Command { closely: true, ..command.clone() }, stdin, |_| ())?;
            (facts.memory, facts.unmeasured) = (facts.memory.min(again.memory), again.unmeasured);
        }
        runner.release(worker);
        let mut result = self.measured(runner, &facts, &command);
        if let (None, Verdict::Ac, Some(name)) = (&value, result.verdict, &self.problem.io.output) {
            result.verdict = Verdict::Wa;
            result.message =
                format!("it wrote no file {name}; this problem takes its output there, not on stdout");
        }
        Ok((value, result))
    }

    fn measured(&self, runner: &Runner<'_>, facts: &Facts, command: &Command) -> CaseResult {
        let (verdict, message) = ending::verdict(facts, command, self.limits, self.program);
        let mut result = CaseResult::new(&self.case.name, verdict, message);
        result.cpu_ms = millis(facts.cpu);
        result.wall_ms = millis(facts.wall);
        result.memory_kib = facts.memory >> 10;
        if !facts.stderr.is_empty() {
            let renamed = str::from_utf8(&facts.stderr).ok().filter(|_| verdict != Verdict::Ac);
            let renamed = renamed.map(|stderr| self.program.with_real_paths(stderr));
            detail(&mut result).stderr =
                Some(text::ends(renamed.as_ref().map_or(&facts.stderr, |text| text.as_bytes())));
        }
        if matches!(verdict, Verdict::Re | Verdict::Mle) {
            detail(&mut result).crash = crash::of(self.program, facts);
        }
        if let Some(hint) = ending::blocked_by_sandbox(facts, runner.sandbox, self.program) {
            detail(&mut result).hint = Some(hint);
        }
        result
    }

    /// Completes the detail of a failure, and drops that of a pass.
    fn add_input(&self, result: &mut CaseResult, input: &Input) {
        if result.verdict == Verdict::Ac && result.credit.is_none() {
            result.detail = None;
            return;
        }
        let may_be_misread = result.verdict == Verdict::Re && input.ends_with(b"\n\n");
        let detail = detail(result);
        if may_be_misread {
            let hint = "The input ends with a blank line, which is kept because it could be data. If it is not, delete it.";
            detail.hint.get_or_insert_with(|| hint.to_owned());
        }
        detail.input_path = self.problem.show(&self.case.input);
        detail.input = text::head(&mut input.reader()).ok();
    }

    /// What the checkers make of an output that no program printed.
    pub fn check_output(
        runner: &mut Runner<'_>,
        instruments: &Instruments,
        case: &Case,
        output: &mut dyn Read,
    ) -> Result<CaseResult, Fault> {
        let held = Input::new(|held| copy_all(output, held))
            .map_err(|error: io::Error| Fault::machine("hold an output", &error))?;
        let answer = files::answer(case)?;
        let examine = |instrument| Examiner::new(runner, instrument, case, &answer);
        let mut checkers = instruments.checkers.iter().map(examine).collect::<Result<Vec<_>, _>>()?;
        let mut result = CaseResult::new(&case.name, Verdict::Ac, "");
        consult(&mut checkers, &files::input(case)?, &held, &mut result)?;
        checkers.into_iter().for_each(|checker| checker.release(runner));
        Ok(result)
    }
}

/// All must accept.
fn consult(
    checkers: &mut [Examiner<'_>],
    input: &Input,
    output: &Input,
    result: &mut CaseResult,
) -> Result<(), Fault> {
    for checker in checkers {
        if result.verdict == Verdict::Ac {
            rule(result, checker.check(input, output)?);
        }
    }
    Ok(())
}

fn rule(result: &mut CaseResult, ruling: Ruling) {
    result.verdict = ruling.verdict;
    result.message = ruling.message;
    result.credit = ruling.credit.or(result.credit.filter(|_| ruling.verdict == Verdict::Ac));
}

fn detail(result: &mut CaseResult) -> &mut Detail {
    result.detail.get_or_insert_default()
}
