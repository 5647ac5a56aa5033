//! Running the solution itself, which is the same in every kind of task.

use std::io::Read;
use std::time::Duration;

use super::{Pass, Trial, crash, ending, files, output_only};
use crate::base::diagnostic::Fault;
use crate::base::text;
use crate::base::units::Limits;
use crate::exec::{Command, Exit, Facts, Gap, Limit, Runner, Worker};
use crate::model::{CaseResult, Detail, Excerpt, Io, Verdict};

/// How often a program that crashed too soon to be measured is run again for its memory.
const REMEASUREMENTS: usize = 4;
/// Nobody reads more of an input or an output than this on a screen.
const LONGEST_TEXT: usize = 16 << 10;

impl Trial<'_> {
    pub(super) fn command(&self) -> Command {
        // A runtime sizes its own stack by the memory limit that it is told.
        let told = Limits { memory: self.stack.unwrap_or(self.limits.memory), ..self.limits };
        let mut command = self.program.command(told, &self.case.rules.solution_args);
        command.memory = self.limits.memory;
        if !self.problem.limit_rules.counts_stderr {
            command.stderr = u64::MAX;
        }
        if self.whole {
            command.log_size = text::WHOLE_BYTES;
        }
        command.env.extend(self.stack.and_then(|_| self.program.overflow_tracer()));
        command.cpu = command.cpu.mul_f64(self.overtime);
        command.wall = command.wall.max(command.cpu + Duration::from_secs(1));
        command
    }

    pub(super) fn worker(&self, runner: &mut Runner) -> Result<Worker, Fault> {
        files::lease(runner, self.program, self.case.rules.files.as_deref())
    }

    pub(super) fn measured(&self, runner: &Runner, facts: &Facts, command: &Command) -> CaseResult {
        let mut result = ending::result(&self.case.name, facts, command, self.limits, self.program);
        let verdict = result.verdict;
        if !facts.stderr.is_empty() {
            let renamed = str::from_utf8(&facts.stderr).ok().filter(|_| verdict != Verdict::Ac);
            let renamed = renamed.map(|stderr| self.program.with_real_paths(stderr));
            let mut log = renamed.as_ref().map_or(&*facts.stderr, |text| text.as_bytes());
            let whole = self.whole.then(|| text::whole(&mut log, 2 * text::WHOLE_BYTES).unwrap_or_default());
            let mut stderr = whole.unwrap_or_else(|| text::ends(log));
            let Gap { after_line, lines } = facts.stderr_gap;
            stderr.lines.iter_mut().filter(|it| it.number > after_line).for_each(|it| it.number += lines);
            result.detail_mut().stderr = Some(stderr);
        }
        result.thread_crash = ending::thread_crash(facts, self.program);
        result.transient = verdict == Verdict::Re && ending::lacks_library(facts);
        if matches!(verdict, Verdict::Re | Verdict::Mle) || result.thread_crash.is_some() {
            result.detail_mut().crash = crash::of(self.program, facts);
        }
        if let Some(hint) = ending::blocked_by_sandbox(facts, &runner.sandbox, self.program) {
            result.detail_mut().hint = Some(hint);
        }
        result
    }

    /// As much of an input or an output as the detail is to hold.
    pub(super) fn excerpt(&self, text: &mut dyn Read) -> Option<Excerpt> {
        if self.whole { text::whole(text, LONGEST_TEXT) } else { text::head(text) }.ok()
    }
}

impl Pass<'_> {
    /// Gives what `read` made of the output, if there was any, and a result that is `AC` if the run went well.
    pub(super) fn run<T>(
        &mut self,
        io: &Io,
        read: impl FnOnce(&mut dyn Read) -> T,
    ) -> Result<(Option<T>, CaseResult), Fault> {
        let trial = self.trial;
        if let Some(file) = trial.program.output_for(trial.case) {
            return output_only::read(trial, &file, read);
        }
        let command = trial.command();
        let mut worker = trial.worker(self.runner)?;
        let empty = files::put_input(&mut worker, io, &mut self.input.reader())?;
        let stdin = empty.as_ref().unwrap_or(self.input);
        let (value, mut facts) = match &io.output {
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
            let ((), again) = worker.stream(&Command { closely: true, ..command.clone() }, stdin, |_| ())?;
            (facts.memory, facts.unmeasured) = (facts.memory.min(again.memory), again.unmeasured);
        }
        self.runner.release(worker);
        let mut result = trial.measured(self.runner, &facts, &command);
        if let (None, Verdict::Ac, Some(name)) = (&value, result.verdict, &io.output) {
            result.verdict = Verdict::Wa;
            result.message =
                format!("it wrote no file {name}; this problem takes its output there, not on stdout");
        }
        Ok((value, result))
    }

    /// Completes the detail of a failure, and drops that of a case that passed.
    pub(super) fn finish(&self, mut result: CaseResult) -> CaseResult {
        let Self { trial, input, .. } = self;
        if result.verdict == Verdict::Ac && result.credit.is_none() {
            let Detail { stderr, transcript, transcript_left_out, .. } =
                *result.detail.take().unwrap_or_default();
            if trial.whole && (stderr.is_some() || !transcript.is_empty()) {
                *result.detail_mut() =
                    Detail { stderr, transcript, transcript_left_out, ..Detail::default() };
            }
            return result;
        }
        if let Some(verdict) = result.thread_crash.filter(|_| result.verdict == Verdict::Wa) {
            let why = if verdict == Verdict::Mle { "ran out of memory" } else { "crashed" };
            (result.verdict, result.message) =
                (verdict, format!("one of its threads {why}, and the output is wrong"));
            (result.mismatch, result.credit) = (None, None);
            let detail = result.detail_mut();
            (detail.expected, detail.output, detail.hint) = (None, None, None);
        }
        if let Some(hint) =
            ending::uses_named_files(&result, trial.program).filter(|_| trial.task.uses_streams())
        {
            result.detail_mut().hint = Some(hint);
        }
        let may_be_misread = result.verdict == Verdict::Re && input.ends_with(b"\n\n");
        let detail = result.detail_mut();
        if may_be_misread {
            let hint = "The input ends with a blank line, which is kept because it could be data. If it is not, delete it.";
            detail.hint.get_or_insert_with(|| hint.to_owned());
        }
        detail.input_path = trial.problem.show(&trial.case.input);
        detail.input = trial.excerpt(&mut input.reader());
        result
    }
}
