//! Output-only tasks: a solution that is a folder of outputs is read, and nothing is run.

use std::io::{self, Read};
use std::path::Path;

use super::Trial;
use crate::base::diagnostic::Fault;
use crate::base::files;
use crate::base::units::show_size;
use crate::model::{CaseResult, Verdict};

/// Stands in for a run of the solution: `read` gets the `file` that it brought for the case.
pub fn read<T>(
    trial: &Trial<'_>,
    file: &Path,
    read: impl FnOnce(&mut dyn Read) -> T,
) -> Result<(Option<T>, CaseResult), Fault> {
    if trial.held.is_some() {
        return Err(
            Fault::problem("a folder of outputs cannot answer a new input.").help("Name a program with -s.")
        );
    }
    let result = |verdict, message: &str| CaseResult::new(&trial.case.name, verdict, message);
    match files::open_with_size(file) {
        Ok((_, size)) if size > trial.limits.output => {
            let why = format!("its output is over the limit of {}", show_size(trial.limits.output));
            Ok((None, result(Verdict::Ole, &why)))
        }
        Ok((mut output, _)) => Ok((Some(read(&mut output)), result(Verdict::Ac, ""))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let name = trial.problem.output_names(&trial.case.name).next().unwrap_or_default();
            let why = format!("it has no output for this case; add {}", name.display());
            Ok((None, result(Verdict::Wa, &why)))
        }
        Err(error) => Err(Fault::system("read a solution's output", &error)),
    }
}
