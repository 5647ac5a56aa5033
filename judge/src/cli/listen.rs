//! `judge listen`.

use std::path::PathBuf;
use std::time::Duration;

use super::Context;
use crate::base::diagnostic::{Diagnostic, Fault, Status};
use crate::commands::listen::{PORTS, ProblemStore, Server};
use crate::report::{print_diagnostic, print_fault, print_received, print_status};

#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "\
Examples:
  judge listen                               problems arrive in this folder
  judge listen --into round --language cpp   in round/, with C++ solutions
  judge listen --flat                        a.rs, b.rs and so on, in this folder

Then open a problem or a contest in the browser, and press Competitive
Companion's + button.")]
pub struct Args {
    /// The port, on loopback only [default: the first free one of the extension's]
    #[arg(short, long, value_name = "P")]
    port: Option<u16>,
    /// The folder that problems go into
    #[arg(long, value_name = "DIR", default_value = ".")]
    into: PathBuf,
    /// The solutions' language [default: that of your template, or rust]
    #[arg(short, long, value_name = "L")]
    language: Option<String>,
    /// Put the solutions side by side, as a.cpp and b.cpp, and the cases in tests/
    #[arg(long)]
    flat: bool,
}

pub fn main(args: &Args, context: &Context) -> Result<Status, Fault> {
    let server = Server::bind(args.port.as_ref().map_or(&PORTS[..], std::slice::from_ref))?;
    let store =
        ProblemStore::open(args.into.clone(), args.language.clone(), args.flat, context.cache()?.clone())?;
    context.follow_signals()?;
    print_status(&format!(
        "listening on localhost:{}; problems go into {}\n\
         Press Competitive Companion's + button on a problem or a contest. Ctrl-C stops.",
        server.port,
        args.into.display()
    ));
    if !PORTS.contains(&server.port) {
        print_diagnostic(&Diagnostic::warning(format!(
            "the extension posts to {} only if it is among its custom ports.",
            server.port
        )));
    }
    let tell =
        |arrival: Result<_, _>| arrival.map_or_else(|fault| print_fault(&fault), |it| print_received(&it));
    server.serve(store, tell, || {
        while context.cancel.check().is_ok() {
            std::thread::sleep(Duration::from_millis(100));
        }
    })?;
    Err(Fault::Interrupted)
}
