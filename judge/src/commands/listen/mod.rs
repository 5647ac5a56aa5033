//! Receives problems from the Competitive Companion browser extension.

mod http;
mod place;
mod sent;
mod store;

use std::io::{self, Read};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use http::HttpError;
use sent::SentProblem;
pub use store::ProblemStore;

use crate::base::diagnostic::{Diagnostic, Fault, cause};
use crate::base::sync::lock;
use crate::model::Received;

/// The extension posts every problem to all of these.
pub const PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
const REQUEST_TIME: Duration = Duration::from_secs(5);
/// Each address gets more threads than the six connections that a browser opens, so idle ones delay nothing.
const THREADS: usize = 8;

/// It is told of each problem that arrives, or of why a request was refused or could not be stored.
type Tell = fn(Result<Received, Fault>);

/// One port on both loopback addresses, since a browser may take `localhost` for either.
pub struct Server {
    sockets: Vec<TcpListener>,
    pub port: u16,
}

impl Server {
    /// Listens on the first of `ports` that is free.
    pub fn bind(ports: &[u16]) -> Result<Self, Fault> {
        let mut failure = io::Error::from(io::ErrorKind::AddrInUse);
        for &port in ports {
            match Self::on(port) {
                Ok(server) => return Ok(server),
                Err(error) => failure = error,
            }
        }
        let ports: Vec<_> = ports.iter().map(u16::to_string).collect();
        Err(Fault::machine(format!("cannot listen on port {}: {}.", ports.join(" or "), cause(&failure)))
            .help("Choose another with --port, and add it to the custom ports in the extension's options."))
    }

    fn on(port: u16) -> io::Result<Self> {
        let mut sockets = vec![TcpListener::bind((Ipv4Addr::LOCALHOST, port))?];
        let port = sockets[0].local_addr()?.port();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Ok(socket) => sockets.push(socket),
            // Whoever has it would get the problems.
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => return Err(error),
            // This machine has no IPv6.
            Err(_) => {}
        }
        Ok(Self { sockets, port })
    }

    /// Stores and announces problems, one at a time, until `wait` returns. The process should then end.
    pub fn serve(self, store: ProblemStore, tell: Tell, wait: impl FnOnce()) -> Result<(), Fault> {
        // These are not a pool's threads: they run no program, and are never joined, as `accept` cannot be woken.
        let store = Arc::new(Mutex::new(store));
        for socket in self.sockets.iter().flat_map(|socket| [socket; THREADS]) {
            let store = store.clone();
            socket
                .try_clone()
                .and_then(|socket| thread::Builder::new().spawn(move || accept(&socket, &store, tell)))
                .map_err(|error| Fault::system("start listening", &error))?;
        }
        wait();
        // Holding the lock for good lets a problem that is being stored finish, and no other begin.
        std::mem::forget(store.lock());
        Ok(())
    }
}

fn accept(socket: &TcpListener, store: &Mutex<ProblemStore>, tell: Tell) {
    for stream in socket.incoming() {
        match stream {
            Ok(stream) => handle(&stream, store, tell),
            // The process is most likely out of file descriptors, which will pass.
            Err(_) => thread::sleep(Duration::from_millis(50)),
        }
    }
}

fn handle(stream: &TcpStream, store: &Mutex<ProblemStore>, tell: Tell) {
    let mut peer = Peer { stream, deadline: Instant::now() + REQUEST_TIME };
    let Some(body) = http::read_post(&mut peer, stream).transpose() else { return };
    let task = body.and_then(|body| {
        serde_json::from_slice::<SentProblem>(&body)
            .map_err(|error| HttpError::new("400 Bad Request", format!("it is not a problem: {error}")))
    });
    let (status, text) = {
        let mut store = lock(store);
        let (status, text, arrival) = match task.map(|task| store.store(&task)) {
            Ok(Ok(received)) => ("200 OK", "stored".to_owned(), Ok(received)),
            Ok(Err(fault)) => ("500 Internal Server Error", "not stored".to_owned(), Err(fault)),
            Err(HttpError { status, why }) => {
                let warning = Diagnostic::warning(format!("refused a request: {why}."));
                (status, format!("refused: {why}"), Err(warning.into()))
            }
        };
        tell(arrival);
        (status, text)
    };
    // The extension does not wait for the answer, so failing to give it is no loss.
    if http::respond(stream, status, &text).and_then(|()| stream.shutdown(Shutdown::Write)).is_ok() {
        // Closing with unread bytes would reset the connection before the peer has read the answer.
        io::copy(&mut peer, &mut io::sink()).ok();
    }
}

/// A connection with one deadline for everything, so that trickling bytes cannot hold it open.
struct Peer<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for Peer<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_the_first_free_port_on_loopback_only() {
        let taken = Server::bind(&[0]).unwrap();
        let server = Server::bind(&[taken.port, 0]).unwrap();
        assert_ne!(server.port, taken.port);
        assert!(server.sockets.iter().all(|socket| socket.local_addr().unwrap().ip().is_loopback()));
    }
}
