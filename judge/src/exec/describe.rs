//! Facts in words.

use super::{Command, Exit, Facts, Limit, Refusal, Waiting, system};
use crate::base::units::{show_size, show_time};

/// How the run ended, to follow the program's name: "exited with status 3".
pub fn describe_end(facts: &Facts, command: &Command) -> String {
    let output = show_size(command.output);
    match (facts.limit, facts.exit) {
        (Some(Limit::Cpu), _) => format!("used more than {} of CPU time", show_time(command.cpu)),
        (Some(Limit::Wall), _) => {
            let doing = match facts.waiting {
                Some(Waiting::ToRead) => "waiting for input",
                Some(Waiting::ToWrite) => "waiting for its output to be read",
                None => "sleeping or waiting",
            };
            let (wall, cpu) = (show_time(command.wall), show_time(facts.cpu));
            format!("reached the wall limit of {wall} with only {cpu} of CPU time: it was idle, {doing}")
        }
        (Some(Limit::Memory), _) => {
            let cause = if facts.deep_stack {
                ", most of it stack: a stack overflow from deep or endless recursion"
            } else {
                ""
            };
            format!("used more than {} of memory{cause}", show_size(command.memory))
        }
        (Some(Limit::Stdout), _) => format!("printed more than {output}"),
        (Some(Limit::Stderr), _) => format!("printed more than {output} on stderr"),
        (Some(Limit::Files), _) => {
            format!("wrote more than {output} of files, too many files, or folders nested too deeply")
        }
        (Some(Limit::Processes), _) => "started too many processes".to_owned(),
        (None, Exit::Code(3)) if cfg!(windows) => {
            "exited with status 3, as a failed assertion or an uncaught exception does on Windows".to_owned()
        }
        (None, Exit::Code(code)) => format!("exited with status {code}"),
        (None, Exit::Signal(signal)) => format!("was killed by {}", system::describe_signal(signal)),
    }
}

/// What the sandbox refused, to follow "The sandbox refused".
pub fn describe_refusal(refusal: Refusal) -> String {
    let words = match refusal {
        Refusal::Network => "it a network connection",
        Refusal::LocalSocket => {
            "it a named socket, which only the namespaces back end allows. In Python, use \
             `multiprocessing.get_context(\"fork\")` and no `Manager`"
        }
        Refusal::Processes => &format!("it more than {} processes and threads", super::MOST_TASKS),
        Refusal::OtherProcess => "to let it signal or change another process",
        Refusal::SharedMemory => "it more shared memory than twice the memory limit",
        Refusal::Metadata => "a change to a file outside its working folder",
        Refusal::SystemCall => "a system call that reaches beyond the program",
    };
    words.to_owned()
}
