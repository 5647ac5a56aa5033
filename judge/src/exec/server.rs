//! A program that stays running and answers requests, all within the limits of that one run.
//!
//! Each message, in both directions, is its length as eight little-endian bytes and then its content.

use std::io::{PipeReader, PipeWriter, Read, Write};
use std::sync::Arc;
use std::time::Instant;

use super::{Access, Command, Runner, Worker, system};
use crate::base::diagnostic::Fault;

/// Dropping it ends the program, and all that it has started.
pub struct Server {
    worker: Worker,
    requests: PipeWriter,
    replies: PipeReader,
    longest_reply: u64,
}

impl Server {
    /// It belongs to no thread, so abandoning a job of `runner` does not end it.
    pub fn start(runner: &Runner, access: &Arc<Access>, command: Command) -> Result<Self, Fault> {
        let mut worker = runner.sandbox.start_worker(access, &Arc::default())?;
        let ((stdin, requests), (replies, stdout)) = (system::pipe()?, system::pipe()?);
        let longest_reply = command.output;
        worker.start_piped(
            &Command { adopts_orphans: true, reports_memory: false, ..command },
            Some(&stdin),
            Some(&stdout),
        )?;
        Ok(Self { worker, requests, replies, longest_reply })
    }

    /// Sends each of `parts` as a message. It gives `None` if the program has ended.
    pub fn send(&mut self, parts: &[&[u8]]) -> Option<()> {
        let framed = parts.iter().map(|part| [&(part.len() as u64).to_le_bytes(), *part].concat());
        self.requests.write_all(&framed.collect::<Vec<_>>().concat()).ok()
    }

    /// The next message, if it begins before `deadline` and is within the output limit.
    pub fn receive(&mut self, deadline: Option<Instant>) -> Option<Vec<u8>> {
        let ready = system::wait_for_any(&[&self.worker], std::slice::from_ref(&self.replies), deadline);
        ready.ok()?.filter(|&position| position == 1)?;
        let mut length = [0; 8];
        self.replies.read_exact(&mut length).ok()?;
        let length = Some(u64::from_le_bytes(length)).filter(|&length| length <= self.longest_reply)?;
        let mut reply = vec![0; length as usize];
        self.replies.read_exact(&mut reply).ok().map(|()| reply)
    }
}
