//! The kinds of task, which say how a solution is run and who judges its output.

use serde::{Deserialize, Serialize};

use super::Tool;

/// `T` is a [`Tool`] in a loaded problem, and the built program once the toolkit has compiled it.
#[derive(Clone, Debug, Serialize)]
pub enum Task<T = Tool> {
    /// The solution reads an input and writes an output.
    Batch(Batch<T>),
    /// The solution talks with an interactor.
    Interactive(Interactive<T>),
    /// A manager talks with copies of the solution, and gives the score in the CMS protocol.
    Communication(Communication<T>),
    /// As a batch task, but a solution may also be a folder of outputs that are ready.
    OutputOnly(Batch<T>),
    /// After each run, the checker or the interactor may ask for another on a new input.
    MultiPass { most: u32, each: Box<Task<T>> },
}

#[derive(Clone, Debug, Serialize)]
pub struct Batch<T = Tool> {
    pub io: Io,
    /// All of them must accept. With none, the case's `comparison` decides.
    pub checkers: Vec<T>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Interactive<T = Tool> {
    pub interactor: T,
    /// They judge what the interactor wrote to its output file.
    pub checkers: Vec<T>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Communication<T = Tool> {
    pub manager: T,
    pub copies: usize,
    pub channel: Channel,
    /// If there are any, as TPS allows, they judge what the manager printed, which then need be no score.
    pub checkers: Vec<T>,
}

/// Each copy takes threads and descriptors of the judge, and this many fit within the usual limits.
pub const MOST_COPIES: usize = 64;

/// How a copy of the solution reaches the manager, which always uses FIFOs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    /// It reads stdin and writes stdout.
    #[default]
    Stdio,
    /// Its first two arguments name the FIFOs from and to the manager.
    Fifos,
}

/// Names of files in the solution's working folder that stand in for stdin and stdout.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Io {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self::new(Io::default(), Vec::new(), None)
    }
}

impl<T> Task<T> {
    /// The task is interactive if there is an interactor, and then it has no use for `io`.
    pub fn new(io: Io, checkers: Vec<T>, interactor: Option<T>) -> Self {
        match interactor {
            Some(interactor) => Self::Interactive(Interactive { interactor, checkers }),
            None => Self::Batch(Batch { io, checkers }),
        }
    }

    /// How one run reads its input and has its output judged, unless it talks with another program.
    pub fn batch(&self) -> Option<&Batch<T>> {
        match self {
            Self::Batch(task) | Self::OutputOnly(task) => Some(task),
            Self::Interactive(_) | Self::Communication(_) | Self::MultiPass { .. } => None,
        }
    }

    pub fn checkers(&self) -> &[T] {
        match self {
            Self::Batch(task) | Self::OutputOnly(task) => &task.checkers,
            Self::Interactive(task) => &task.checkers,
            Self::Communication(task) => &task.checkers,
            Self::MultiPass { each, .. } => each.checkers(),
        }
    }

    /// The program that the solution talks with. A manager is one too.
    pub fn interactor(&self) -> Option<&T> {
        match self {
            Self::Batch(_) | Self::OutputOnly(_) => None,
            Self::Interactive(task) => Some(&task.interactor),
            Self::Communication(task) => Some(&task.manager),
            Self::MultiPass { each, .. } => each.interactor(),
        }
    }

    /// What messages call [`Self::interactor`].
    pub fn interactor_role(&self) -> &'static str {
        if matches!(self, Self::Communication(_)) { "manager" } else { "interactor" }
    }

    /// Each of its programs, with the word for its role.
    pub fn tools(&self) -> Vec<(&'static str, &T)> {
        let interactor = self.interactor().map(|interactor| (self.interactor_role(), interactor));
        interactor.into_iter().chain(self.checkers().iter().map(|checker| ("checker", checker))).collect()
    }

    /// The same task, with what `convert` makes of each role and program.
    pub fn try_map<U, E>(
        &self,
        convert: &mut impl FnMut(&'static str, &T) -> Result<U, E>,
    ) -> Result<Task<U>, E> {
        let role = self.interactor_role();
        let mut all =
            |checkers: &[T]| checkers.iter().map(|it| convert("checker", it)).collect::<Result<_, E>>();
        Ok(match self {
            Self::Batch(task) => Task::new(task.io.clone(), all(&task.checkers)?, None),
            Self::OutputOnly(task) => {
                Task::OutputOnly(Batch { io: task.io.clone(), checkers: all(&task.checkers)? })
            }
            Self::Interactive(task) => {
                Task::new(Io::default(), all(&task.checkers)?, Some(convert(role, &task.interactor)?))
            }
            Self::Communication(task) => Task::Communication(Communication {
                checkers: all(&task.checkers)?,
                manager: convert(role, &task.manager)?,
                copies: task.copies,
                channel: task.channel,
            }),
            Self::MultiPass { most, each } => {
                Task::MultiPass { most: *most, each: Box::new(each.try_map(convert)?) }
            }
        })
    }

    /// Whether the output is compared with the expected file, so that the rules of comparison matter.
    pub fn compares(&self) -> bool {
        self.tools().is_empty()
    }

    /// Whether a case has an answer: one output of one run, which an expected file can hold.
    pub fn has_answers(&self) -> bool {
        self.batch().is_some()
    }

    /// Whether it is a batch task whose solutions read stdin and write stdout.
    pub fn uses_streams(&self) -> bool {
        matches!(self, Self::Batch(task) if task.io == Io::default())
    }

    pub fn is_output_only(&self) -> bool {
        matches!(self, Self::OutputOnly(_))
    }

    /// Whether a program may be given a case's expected file. A manager never is.
    pub fn reads_expected(&self) -> bool {
        !matches!(self, Self::Communication(task) if task.checkers.is_empty())
    }
}
