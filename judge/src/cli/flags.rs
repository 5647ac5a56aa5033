//! The groups of flags that several commands share.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::report_flags::ReportFlags;
use crate::base::diagnostic::cause;
use crate::base::folder::identity;
use crate::base::units::{KIB, MIB, parse_size, parse_time};
use crate::commands::plan::{CaseFilter, CasePattern, Plan};
use crate::commands::shard::Shard;
use crate::discover::{Overrides, Request, SolutionChoice};
use crate::engine::{Options, Recheck, is_in_ci};
use crate::exec::Isolation;
use crate::format::Stage;
use crate::model::{Additions, Mode, Purpose, check_tolerance};

// These are the flags of `run` and `verify`. A doc comment here would become the commands' help.
#[derive(Clone, Debug, clap::Args)]
pub struct JudgeFlags {
    /// A problem, a folder of problems, a zip, or a solution's source file
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub choose: ChooseFlags,
    #[command(flatten)]
    pub trial: TrialFlags,
    /// Stop at the first failure
    #[arg(long, help_heading = "Run")]
    pub fail_fast: bool,
    #[command(flatten)]
    pub report: ReportFlags,
}

impl JudgeFlags {
    pub fn plan(&self, purpose: Purpose) -> Plan {
        let ChooseFlags { solution, solutions, case, samples, changed_since, shard } = self.choose.clone();
        let choice = SolutionChoice { files: solution, tree: solutions };
        Plan {
            purpose,
            request: Request {
                paths: self.paths.clone(),
                choice,
                overrides: self.trial.overrides(),
                stage: Stage::Finished,
            },
            cases: CaseFilter { patterns: case, only_samples: samples },
            changed_since,
            shard,
            options: Options {
                fail_fast: self.fail_fast,
                whole: self.report.verbose && purpose == Purpose::Run,
                ..self.trial.options()
            },
            fresh: false,
            full: false,
        }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Choose")]
pub struct ChooseFlags {
    /// Judge this solution, in place of those found (repeatable)
    #[arg(short, long = "solution", value_name = "FILE")]
    pub solution: Vec<PathBuf>,
    /// Look for solutions here, in place of the nearest solutions/
    #[arg(long, value_name = "DIR", conflicts_with = "solution")]
    pub solutions: Option<PathBuf>,
    /// Only this case, this folder of cases, or the cases that match a glob such as 'secret/1*' (repeatable)
    #[arg(short, long = "case", value_name = "GLOB", allow_hyphen_values = true)]
    pub case: Vec<CasePattern>,
    /// Only the samples
    #[arg(long)]
    pub samples: bool,
    /// Only what the change since the merge base with REV can affect
    #[arg(long, value_name = "REV")]
    pub changed_since: Option<String>,
    /// Only the I-th of N equal parts of the work, for `judge merge` to join
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

// These say how a solution is built and judged.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Override")]
pub struct TrialFlags {
    /// CPU time per case, such as 1.5s or 500ms
    #[arg(short, long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// Peak memory, such as 256M or 1G
    #[arg(short, long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
    /// How to compare output with the expected file
    #[arg(long, value_name = "MODE")]
    pub compare: Option<Mode>,
    /// Take upper and lower case as the same
    #[arg(long)]
    pub ignore_case: bool,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "E", value_parser = parse_tolerance, allow_hyphen_values = true)]
    pub tolerance: Option<f64>,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub machine: MachineFlags,
    /// Build with assertions and sanitizers, and relax the limits
    #[arg(long, help_heading = "Run")]
    pub debug: bool,
    /// Run a crash again in a checked build even in CI, and a wrong answer too
    #[arg(long, help_heading = "Run")]
    pub explain: bool,
}

fn parse_tolerance(text: &str) -> Result<f64, String> {
    check_tolerance(text.parse().map_err(|_| "expected a number such as 1e-6".to_owned())?)
}

impl TrialFlags {
    pub fn overrides(&self) -> Overrides {
        let Self { time_limit, memory_limit, compare, ignore_case, tolerance, .. } = *self;
        Overrides {
            time_limit,
            memory_limit,
            compare,
            ignore_case,
            tolerance,
            additions: self.build.additions(),
        }
    }

    pub fn options(&self) -> Options {
        let recheck = match (self.explain, is_in_ci()) {
            (true, _) => Recheck::CrashesAndWrongAnswers,
            (false, true) => Recheck::Nothing,
            (false, false) => Recheck::Crashes,
        };
        Options { debug: self.debug, explain: Some(recheck), rerun_flags: self.words(), ..Options::default() }
    }

    /// The flags that can change a verdict or its explanation, as they would be typed again.
    fn words(&self) -> Vec<OsString> {
        fn name(value: impl ValueEnum) -> Option<String> {
            Some(value.to_possible_value()?.get_name().to_owned())
        }
        let size = |bytes: u64| {
            if bytes.is_multiple_of(MIB) { format!("{}M", bytes / MIB) } else { format!("{}K", bytes / KIB) }
        };
        let valued = |flag: &str, value: Option<String>| value.map(|value| vec![flag.into(), value.into()]);
        let switch = |flag: &str, is_on: bool| is_on.then(|| vec![flag.into()]);
        let flags = [
            valued("-t", self.time_limit.map(|time| format!("{}s", time.as_secs_f64()))),
            valued("-m", self.memory_limit.map(size)),
            valued("--compare", self.compare.and_then(name)),
            valued("--tolerance", self.tolerance.map(|tolerance| format!("{tolerance:e}"))),
            switch("--ignore-case", self.ignore_case),
            switch("--debug", self.debug),
            switch("--explain", self.explain),
            valued(
                "--sandbox",
                name(self.machine.sandbox).filter(|_| self.machine.sandbox != Isolation::Auto),
            ),
        ];
        flags.into_iter().flatten().flatten().chain(self.build.words()).collect()
    }
}

// These add to the build of solutions, and not to that of a problem's own programs.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct BuildFlags {
    /// Define a macro in C and C++ solutions, or a cfg in Rust (repeatable)
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]", value_parser = parse_macro)]
    pub macros: Vec<String>,
    /// Search this folder for the solutions' headers and Python modules (repeatable)
    #[arg(short = 'I', long = "include", value_name = "DIR", value_parser = PathBufValueParser::new().try_map(check_folder))]
    pub folders: Vec<PathBuf>,
}

fn parse_macro(text: &str) -> Result<String, &'static str> {
    let name = text.split(['=', '(']).next().unwrap_or_default();
    let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_name && !text.contains('\n'))
        .then(|| text.to_owned())
        .ok_or("expected a macro such as LOCAL or N=100")
}

fn check_folder(path: PathBuf) -> Result<PathBuf, String> {
    let is_folder = path.metadata().map_err(|error| cause(&error))?.is_dir();
    is_folder.then_some(path).ok_or_else(|| "it is a file; name its folder".to_owned())
}

impl BuildFlags {
    pub fn additions(&self) -> Additions {
        Additions {
            macros: self.macros.clone(),
            folders: self.folders.iter().map(|it| identity(it)).collect(),
        }
    }

    /// Overrides that change nothing but the build.
    pub fn overrides(&self) -> Overrides {
        Overrides { additions: self.additions(), ..Overrides::default() }
    }

    /// The flags as they would be typed again.
    pub fn words(&self) -> impl Iterator<Item = OsString> {
        let macros = self.macros.iter().map(|text| format!("-D{text}").into());
        // PowerShell 5 takes a final backslash for an escape of the closing quote.
        let folders = self.folders.iter().map(|folder| PathBuf::from_iter(folder.components()));
        macros.chain(folders.flat_map(|folder| ["-I".into(), folder.into()]))
    }
}

// Every command that runs programs has these.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Run")]
pub struct MachineFlags {
    /// How many programs to run at once [default: one per core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// How to isolate programs
    #[arg(long, value_name = "MODE", value_enum, default_value_t)]
    pub sandbox: Isolation,
}
