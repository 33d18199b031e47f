//! One connection to a client's GUI RPC.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use md5::{Digest, Md5};

use crate::error::Limit;
use crate::source::between;

const END: u8 = 3;
const TIME_LIMIT: Duration = Duration::from_secs(5);

pub struct Connection(TcpStream);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("the client asks for its password")]
    Unauthorized,
    /// The client's own text is not repeated, since it can hold a path.
    #[error("the client answered with an error")]
    Declined,
    #[error("the client did not answer in time")]
    Stalled,
    #[error("the client's answer was cut off")]
    Cut,
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::TimedOut | ErrorKind::WouldBlock => Self::Stalled,
            _ => Self::Cut,
        }
    }
}

impl Connection {
    /// To the first address that takes it.
    pub fn open(addresses: &[SocketAddr]) -> io::Result<Self> {
        let mut opened = Err(ErrorKind::NotFound.into());
        for address in addresses {
            opened = opened.or_else(|_| TcpStream::connect_timeout(address, TIME_LIMIT));
        }
        opened.map(Self)
    }

    /// The client closes the connection after a wrong one.
    pub fn log_in(&mut self, password: &[u8]) -> Result<(), Failure> {
        let challenge = self.call("<auth1/>")?;
        let challenge = String::from_utf8_lossy(&challenge);
        let nonce = between(&challenge, "<nonce>", "<").ok_or(Failure::Cut)?;
        let digest = Md5::new().chain_update(nonce).chain_update(password).finalize();
        let hash: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        self.call(&format!("<auth2>\n<nonce_hash>{hash}</nonce_hash>\n</auth2>")).map(drop)
    }

    /// The reply without its wrapping.
    pub fn call(&mut self, request: &str) -> Result<Vec<u8>, Failure> {
        let framed = format!("<boinc_gui_rpc_request>\n{request}\n</boinc_gui_rpc_request>\n\u{3}");
        self.0.write_all(framed.as_bytes())?;
        let reply = self.receive()?;
        let inside = reply.strip_prefix(b"<boinc_gui_rpc_reply>\n");
        let inside =
            inside.and_then(|rest| rest.trim_ascii_end().strip_suffix(b"</boinc_gui_rpc_reply>"));
        match inside.ok_or(Failure::Cut)? {
            inside if inside.starts_with(b"<unauthorized") => Err(Failure::Unauthorized),
            inside if inside.starts_with(b"<error>") => Err(Failure::Declined),
            inside => Ok(inside.to_vec()),
        }
    }

    /// The time limit is for the whole reply, so that one which only drips ends too.
    fn receive(&mut self) -> Result<Vec<u8>, Failure> {
        let deadline = Instant::now() + TIME_LIMIT;
        let (mut reply, mut buffer) = (Vec::new(), vec![0; 64 << 10]);
        while reply.len() <= Limit::DOCUMENT.max {
            let left =
                deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
            self.0.set_read_timeout(Some(left.ok_or(Failure::Stalled)?))?;
            let length = self.0.read(&mut buffer)?;
            match &buffer[..length] {
                [] => break,
                [last @ .., END] => return Ok([&reply, last].concat()),
                part => reply.extend(part),
            }
        }
        Err(Failure::Cut)
    }
}
