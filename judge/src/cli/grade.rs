//! `judge grade`.

use std::path::PathBuf;

use super::Context;
use super::flags::{JudgeFlags, TrialFlags};
use super::report_flags::{ColourFlag, ReportFlags};
use crate::base::diagnostic::{Fault, Status};
use crate::base::folder::{identity, located};
use crate::commands::call::Call;
use crate::commands::grade::{self, Editable};
use crate::discover;
use crate::discover::class::{self, ClassRequest};
use crate::engine::{Recheck, Session};
use crate::model::{Purpose, Report};
use crate::report::{ReportFormat, ReportSettings, Reporter, is_stdout};

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
#[command(mut_arg("sandbox", |flag| flag.default_value("strict")), after_help = "\
Examples:
  judge grade problems --students moodle.zip --csv marks.csv
  judge grade problems --students class --feedback pages --hide-secret

Exit status: 0 all are marked, whatever the marks; 2 or 3 some cell is unmarked.")]
pub struct Args {
    /// A problem, a folder of problems, or a zip
    #[arg(value_name = "PROBLEMS", default_value = ".")]
    paths: Vec<PathBuf>,
    /// A folder or zip with a folder or zip for each student
    #[arg(long, value_name = "DIR|ZIP")]
    students: PathBuf,
    /// A name on each line, to list those too who have no folder
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Write the marks for a spreadsheet; `-` is stdout, here and below
    #[arg(long, value_name = "FILE", help_heading = "Report")]
    csv: Option<PathBuf>,
    /// Write one HTML file with the marks and every failure
    #[arg(long, value_name = "FILE", help_heading = "Report")]
    html: Option<PathBuf>,
    /// Write the marks and all results as JSON
    #[arg(long, value_name = "FILE", help_heading = "Report")]
    json: Option<PathBuf>,
    /// Write an HTML page for each student into this folder
    #[arg(long, value_name = "DIR", help_heading = "Report")]
    feedback: Option<PathBuf>,
    /// Keep the contents of all cases but the samples out of every output
    #[arg(long, help_heading = "Report")]
    hide_secret: bool,
    /// Print only warnings, errors, and the last line
    #[arg(short, long, help_heading = "Report")]
    quiet: bool,
    #[command(flatten, next_help_heading = "Report")]
    color: ColourFlag,
    #[command(flatten)]
    trial: TrialFlags,
}

pub fn main(args: Args, context: &Context) -> Result<Status, Fault> {
    let Args { paths, students, roster, csv, html, json, feedback, hide_secret, quiet, color, trial } = args;
    let is_explained = html.is_some() || json.is_some() || feedback.is_some();
    let report =
        ReportFlags { html: html.clone(), json, hide_secret, quiet, color, ..ReportFlags::default() };
    let flags = JudgeFlags { paths, choose: Default::default(), trial, fail_fast: false, report };
    let mut plan = flags.plan(Purpose::Grade);
    // A crash's line costs a second build, which is wasted on the table alone.
    let recheck = if flags.trial.explain { Recheck::CrashesAndWrongAnswers } else { Recheck::Crashes };
    plan.options.explain = is_explained.then_some(recheck);

    let mut settings = ReportSettings::from(&flags.report);
    settings.reports.extend(csv.clone().map(|path| (ReportFormat::Csv, path)));
    let mut reporter = Reporter::new(settings, Purpose::Grade)?;
    let cache = context.cache()?;
    let mut csv =
        Editable { flag: "--csv", files: csv.into_iter().filter(|path| !is_stdout(path)).collect() };
    csv.protect(cache, |_| {})?;
    if let Some(folder) = feedback.as_ref().filter(|folder| located(folder).starts_with(identity(&students)))
    {
        return Err(Fault::problem(format!("{} would be taken for a student's work.", folder.display()))
            .help(format!("Give --feedback a folder outside {}.", students.display())));
    }

    let request = ClassRequest { students, roster };
    let mut problems = discover::load(&plan.request, cache);
    reporter.protect(&discover::inputs(&problems))?;
    let class = class::load(&request, &mut problems, cache)?;
    let (mut report, mut pages) =
        (Report::new(Purpose::Grade), Editable { flag: "--feedback", files: Vec::new() });
    if let Some(folder) = &feedback {
        pages.files = reporter.add_feedback(folder, &class.students)?;
        pages.protect(cache, |_| {})?;
        report.diagnostics.extend(grade::stale_pages(folder, pages.files.iter().chain(&html)));
    }

    let hidden = problems.iter().flatten().map(|problem| problem.root.clone()).chain([request.students]);
    let session = Session::hiding(&context.machine(&flags.trial.machine)?, hidden.collect())?;
    report.diagnostics.extend(session.warnings());
    let call = Call::new(&plan, session, problems);
    grade::grade(&call, &class, &mut report, &|event| reporter.observe(event))?;
    // A person may have saved one while the judging ran.
    let mut editable = [csv, pages];
    let checks = editable.iter_mut().map(|files| files.protect(cache, |file| reporter.withdraw(file)));
    let untouched = checks.fold(Ok(()), Result::and);
    let finished = reporter.finish(&report);
    editable.iter().for_each(|files| files.remember(cache));
    call.session.close();
    untouched.and(finished).map(|()| report.status)
}
