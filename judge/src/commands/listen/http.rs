//! Just enough HTTP to take one POST from the browser extension, and from no web page.

use std::io::{self, Read, Write};

use crate::base::files::read_up_to;
use crate::base::units::{MIB, show_size};

const MAX_HEAD: usize = 16 * 1024;
const MAX_BODY: u64 = 16 * MIB;

#[derive(Debug, PartialEq, Eq)]
pub struct HttpError {
    pub status: &'static str,
    pub why: String,
}

impl HttpError {
    pub fn new(status: &'static str, why: impl Into<String>) -> Self {
        Self { status, why: why.into() }
    }
}

impl From<io::Error> for HttpError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
                Self::new("408 Request Timeout", "it took too long to arrive")
            }
            _ => Self::new("400 Bad Request", "it was cut short"),
        }
    }
}

/// The body of the request, or `None` if the peer sent nothing, as a browser's spare connections do.
pub fn read_post(peer: &mut impl Read, mut reply: impl Write) -> Result<Option<Vec<u8>>, HttpError> {
    let mut received = Vec::new();
    loop {
        let mut chunk = [0; 4096];
        match peer.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) if received.is_empty() => return Ok(None),
            Ok(0) => return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
            read => received.extend_from_slice(&chunk[..read?]),
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&received) {
            Ok(httparse::Status::Complete(head)) => {
                let length = admit(&request)?;
                if header(&request, "expect").is_some() {
                    reply.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
                }
                let body = read_up_to(received[head..].chain(peer), length)?;
                if body.len() as u64 != length {
                    return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
                }
                return Ok(Some(body));
            }
            Ok(httparse::Status::Partial) if received.len() < MAX_HEAD => {}
            Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => {
                let status = "431 Request Header Fields Too Large";
                return Err(HttpError::new(status, "its headers are too long"));
            }
            Err(_) => return Err(HttpError::new("400 Bad Request", "it is not HTTP")),
        }
    }
}

/// The length of the body, if the request is one that no web page can have made.
fn admit(request: &httparse::Request<'_, '_>) -> Result<u64, HttpError> {
    // A browser names the page or the extension behind every POST. Other programs name nobody.
    if header(request, "origin").is_some_and(|origin| !is_extension(&origin)) {
        return Err(HttpError::new("403 Forbidden", "it came from a web page, not from the extension"));
    }
    // A page whose own host name was pointed at this machine still sends that name.
    if !header(request, "host").is_some_and(|host| is_loopback(&host)) {
        return Err(HttpError::new("403 Forbidden", "it is not addressed to localhost"));
    }
    if request.method != Some("POST") {
        return Err(HttpError::new("405 Method Not Allowed", "it is not a POST"));
    }
    // A page may send this type only after a preflight request, which is never granted.
    let content_type = header(request, "content-type").unwrap_or_default();
    if content_type.split(';').next().map(str::trim) != Some("application/json") {
        return Err(HttpError::new("415 Unsupported Media Type", "its Content-Type is not application/json"));
    }
    match header(request, "content-length").and_then(|length| length.parse().ok()) {
        Some(length @ ..=MAX_BODY) => Ok(length),
        Some(_) => {
            Err(HttpError::new("413 Content Too Large", format!("it is over {}", show_size(MAX_BODY))))
        }
        None => Err(HttpError::new("411 Length Required", "it has no Content-Length")),
    }
}

fn header(request: &httparse::Request<'_, '_>, name: &str) -> Option<String> {
    let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(found.value).trim().to_ascii_lowercase())
}

fn is_extension(origin: &str) -> bool {
    let scheme = origin.split_once("://").map(|(scheme, _)| scheme);
    matches!(scheme, Some("chrome-extension" | "moz-extension" | "safari-web-extension"))
}

fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    matches!(name.map_or(host, |(name, _)| name), "localhost" | "127.0.0.1" | "[::1]")
}

pub fn respond(mut peer: impl Write, status: &str, text: &str) -> io::Result<()> {
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: {}\r\n\
         Connection: close\r\n\r\n{text}\n",
        text.len() + 1
    );
    peer.write_all(response.as_bytes())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Hands over its bytes a few at a time.
    struct Trickle<'a> {
        bytes: &'a [u8],
        step: usize,
    }

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let step = self.step.min(buffer.len());
            self.bytes.read(&mut buffer[..step])
        }
    }

    fn post(body: &[u8]) -> Vec<u8> {
        let head = "POST / HTTP/1.1\r\nHost: localhost:1327\r\nContent-Type: application/json";
        [format!("{head}\r\nContent-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(128))]

        #[test]
        fn a_body_arrives_whole_however_it_is_split(body: Vec<u8>, step in 1usize..200) {
            prop_assert_eq!(read_post(&mut Trickle { bytes: &post(&body), step }, io::sink()), Ok(Some(body)));
        }

        #[test]
        fn a_request_cut_short_is_refused(body: Vec<u8>, cut: prop::sample::Index) {
            let request = post(&body);
            let bytes = &request[..=cut.index(request.len() - 1)];
            let read = read_post(&mut Trickle { bytes, step: 50 }, io::sink());
            prop_assert_eq!(read.map_err(|refusal| refusal.status), Err("400 Bad Request"));
        }

        #[test]
        fn a_name_that_only_starts_like_loopback_is_not_loopback(rest in "[.@-][a-z.]{1,9}(:80)?") {
            for name in ["localhost", "127.0.0.1", "[::1]", "localhost:80"] {
                prop_assert!(is_loopback(name));
                prop_assert!(!is_loopback(&[name, &rest].concat()));
            }
        }
    }
}
