//! Runs a problem's checker or interactor, with the case's files in its own working folder.

use std::io::{self, Read};
use std::path::PathBuf;

use super::protocol::Judgement;
use super::{BuiltTool, files, protocol};
use crate::base::diagnostic::Fault;
use crate::base::files::copy_all;
use crate::base::units::MIB;
use crate::exec::{Command, Exit, Facts, Input, Runner, Worker, WorkingFolder, describe_end};
use crate::model::{Case, CaseResult, Protocol, Task, Verdict};

const INPUT: &str = "input";
pub(super) const OUTPUT: &str = "output";
const ANSWER: &str = "answer";
/// The programs of CMS may open these names without looking at their arguments.
pub(super) const CMS_INPUT: &str = "input.txt";
const CMS_ANSWER: &str = "correct_output.txt";
pub(super) const MANAGER_STDOUT: &str = ".stdout";
const NEXT_PASS: &str = "feedback/nextpass.in";

/// A task's interactor and checkers, at work on one case.
pub struct Checkers<'a> {
    /// The interactor, if there is one, comes first.
    runs: Vec<CheckerRun<'a>>,
    first_checker: usize,
    pub answer: Input,
}

impl<'a> Checkers<'a> {
    /// The task must have at least one program.
    pub fn start(
        runner: &mut Runner,
        task: &'a Task<BuiltTool>,
        case: &'a Case,
        answer: Input,
    ) -> Result<Self, Fault> {
        let runs = task.tools().into_iter().map(|(_, tool)| CheckerRun::new(runner, tool, case, &answer));
        let runs = runs.collect::<Result<Vec<_>, _>>()?;
        Ok(Self { first_checker: runs.len() - task.checkers().len(), runs, answer })
    }

    pub fn first(&mut self) -> &mut CheckerRun<'a> {
        &mut self.runs[0]
    }

    /// Has the checkers judge what the interactor left in the file `name`, if it accepted.
    pub fn check_written(&mut self, name: &str, input: &Input, result: &mut CaseResult) -> Result<(), Fault> {
        if result.verdict != Verdict::Ac || self.first_checker == self.runs.len() {
            return Ok(());
        }
        let written = self.first().written(name)?;
        self.check(input, &written, result)
    }

    /// Asks each checker in turn, until one does not accept.
    pub fn check(&mut self, input: &Input, output: &Input, result: &mut CaseResult) -> Result<(), Fault> {
        for checker in &mut self.runs[self.first_checker..] {
            if result.verdict == Verdict::Ac {
                checker.check(input, output)?.apply(result);
            }
        }
        Ok(())
    }

    /// The input of a further pass, if one was asked for.
    pub fn next_pass(&mut self) -> Result<Option<Input>, Fault> {
        self.first().take(NEXT_PASS)
    }

    pub fn release(self, runner: &mut Runner) {
        self.runs.into_iter().for_each(|run| runner.release(run.worker));
    }
}

/// A checker or an interactor at work on one case. Its feedback folder lasts through the passes.
pub struct CheckerRun<'a> {
    pub(super) tool: &'a BuiltTool,
    args: &'a [String],
    pub(super) worker: Worker,
}

impl<'a> CheckerRun<'a> {
    pub fn new(
        runner: &mut Runner,
        tool: &'a BuiltTool,
        case: &'a Case,
        answer: &Input,
    ) -> Result<Self, Fault> {
        let worker = files::lease(runner, &tool.program, None)?;
        let mut run = Self { tool, args: &case.rules.checker_args, worker };
        run.place(if tool.protocol == Protocol::Cms { CMS_ANSWER } else { ANSWER }, answer)?;
        if tool.protocol == Protocol::Kattis {
            run.worker.folder().create_folder("feedback").map_err(unplaced)?;
        }
        Ok(run)
    }

    pub(super) fn place(&mut self, name: &str, content: &Input) -> Result<(), Fault> {
        files::put(self.worker.folder(), name, &mut content.reader()).map_err(unplaced)
    }

    /// Puts the input in place, and gives the command for it.
    pub(super) fn prepare(&mut self, input: &Input) -> Result<Command, Fault> {
        self.place(if self.tool.protocol == Protocol::Cms { CMS_INPUT } else { INPUT }, input)?;
        let files = match self.tool.protocol {
            Protocol::Testlib => [INPUT, OUTPUT, ANSWER].map(PathBuf::from),
            Protocol::Cms => [CMS_INPUT, CMS_ANSWER, OUTPUT].map(PathBuf::from),
            // A `run` script may change its folder.
            Protocol::Kattis => [INPUT, ANSWER, "feedback/"].map(|name| self.worker.folder().path.join(name)),
        };
        let args = files.into_iter().chain(self.args.iter().map(PathBuf::from));
        Ok(self.tool.program.command(self.tool.limits, args))
    }

    pub fn check(&mut self, input: &Input, output: &Input) -> Result<Judgement, Fault> {
        let command = self.prepare(input)?;
        let stdin = match self.tool.protocol {
            Protocol::Kattis => output,
            _ => &self.place(OUTPUT, output).and_then(|()| Input::of(b""))?,
        };
        let (stdout, mut facts) = self.worker.stream(&command, stdin, |stdout| text_of(stdout, 1 << 16))?;
        if self.tool.protocol != Protocol::Cms {
            facts.stderr.extend(stdout.as_bytes());
        }
        let is_quoted = |words: &str| text_of(&mut output.reader(), u64::MAX).contains(words);
        Ok(self.tool.read_verdict(&facts, &command, self.worker.folder(), &stdout, &is_quoted))
    }

    /// What an interactor or a manager left for the checker in that file.
    pub fn written(&mut self, name: &str) -> Result<Input, Fault> {
        self.take(name)?.map_or_else(|| Input::of(b""), Ok)
    }

    fn take(&mut self, name: &str) -> Result<Option<Input>, Fault> {
        let folder = self.worker.folder();
        let Some(mut file) = folder.open(name) else { return Ok(None) };
        folder.remove(name).map_err(unplaced)?;
        Input::new(|copy| copy_all(&mut file, copy)).map(Some).map_err(unplaced)
    }
}

impl BuiltTool {
    /// What the end of a checker or an interactor says. `folder` is its working folder.
    pub(super) fn judgement(&self, facts: &Facts, command: &Command, folder: &WorkingFolder) -> Judgement {
        let stdout = (self.protocol == Protocol::Cms).then(|| folder.open(MANAGER_STDOUT)).flatten();
        let stdout = stdout.map(|mut file| text_of(&mut file, 1 << 16)).unwrap_or_default();
        self.read_verdict(facts, command, folder, &stdout, &|_| false)
    }

    fn read_verdict(
        &self,
        facts: &Facts,
        command: &Command,
        folder: &WorkingFolder,
        stdout: &str,
        is_quoted: &dyn Fn(&str) -> bool,
    ) -> Judgement {
        let stderr = self.program.with_real_paths(&String::from_utf8_lossy(&facts.stderr));
        if let Some(why) = protocol::tps_failure(&stderr).filter(|_| self.protocol == Protocol::Cms) {
            return Judgement::new(Verdict::Je, &format!("{} failed: {why}", self.title));
        }
        let feedback = |name: &str| Some(text_of(&mut folder.open(format!("feedback/{name}"))?, 8 * MIB));
        let judgement = match (facts.limit, facts.exit, self.protocol) {
            // An uncaught exception exits with 1, as "wrong answer" does.
            (None, Exit::Code(1 | 2), _) if self.program.threw(&facts.stderr) => Err("crashed".to_owned()),
            (None, Exit::Code(code), Protocol::Testlib) => {
                protocol::refuse_foreign(if code == 0 { stdout } else { "" })
                    .and_then(|()| protocol::testlib(code, &stderr, is_quoted))
            }
            (None, Exit::Code(code), Protocol::Kattis) => protocol::kattis(code, &stderr, &feedback),
            (None, Exit::Code(0), Protocol::Cms) => protocol::cms(stdout, &stderr),
            _ => Err(describe_end(facts, command)),
        };
        let judgement = judgement.and_then(|judgement| match judgement.verdict {
            Verdict::Wa if folder.open(NEXT_PASS).is_some() => {
                Err("rejected the output, yet wrote nextpass.in".to_owned())
            }
            _ => Ok(judgement),
        });
        match judgement {
            Ok(judgement) => {
                Judgement { message: protocol::shorten(&judgement.message, &self.sought), ..judgement }
            }
            Err(what) => {
                let words = protocol::shorten(&feedback("judgeerror.txt").unwrap_or(stderr), &[]);
                let separator = if words.is_empty() { "" } else { ":\n" };
                Judgement::new(Verdict::Je, &format!("{} {what}{separator}{words}", self.title))
            }
        }
    }
}

pub(super) fn unplaced(error: io::Error) -> Fault {
    Fault::system("hand files to a checker", &error)
}

fn text_of(from: &mut dyn Read, most: u64) -> String {
    let mut bytes = Vec::new();
    // What could be read before an error is all that there is to show.
    let _ = from.take(most).read_to_end(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}
