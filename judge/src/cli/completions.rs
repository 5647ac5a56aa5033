//! `judge completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::base::diagnostic::{Fault, Status};
use crate::report::print_raw;

#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "\
Examples:
  judge completions fish > ~/.config/fish/completions/judge.fish
  source <(judge completions bash)   in ~/.bashrc
  source <(judge completions zsh)    in ~/.zshrc, after compinit")]
pub struct Args {
    /// The shell to print the script for
    shell: Shell,
}

pub fn main(args: &Args) -> Result<Status, Fault> {
    // The script goes into memory first, since the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "judge", &mut script);
    print_raw(&script).map(|()| Status::Success)
}
