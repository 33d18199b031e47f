//! Asks a running client, and notes what it would not tell.

use std::io;
use std::net::SocketAddr;

use super::rpc::{Connection, Failure};
use crate::doctor::{Call, Gap, GivenFile, Running};

pub struct Client {
    addresses: Vec<SocketAddr>,
    password: Option<Vec<u8>>,
    /// `None` once it cannot be trusted to be in step. The next call then opens another.
    connection: Option<Connection>,
    pub gaps: Vec<Gap>,
}

impl Client {
    pub fn connect(addresses: Vec<SocketAddr>) -> io::Result<Self> {
        let connection = Some(Connection::open(&addresses)?);
        Ok(Self { addresses, password: None, connection, gaps: Vec::new() })
    }

    /// `file` is the content of `gui_rpc_auth.cfg`. Without a password in it, no call needs one.
    pub fn log_in(&mut self, file: &[u8]) {
        let password = file.split(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii();
        let Some(connection) = self.connection.as_mut().filter(|_| !password.is_empty()) else {
            self.password = Some(password.to_vec()).filter(|password| !password.is_empty());
            return;
        };
        match connection.log_in(password) {
            Ok(()) => self.password = Some(password.to_vec()),
            Err(failure) => {
                self.connection = None;
                self.gaps.push(gap(&failure, "auth").unwrap_or(Gap::WrongPassword));
            }
        }
    }

    pub fn messages(&mut self) -> Option<String> {
        self.text("get_messages", "<seqno>0</seqno>")
    }

    /// All but the messages.
    pub fn ask(&mut self, running: &mut Running) {
        running.state = self.text("get_state", "");
        running.status = self.text("get_cc_status", "");
        running.catalog = self.text("get_all_projects_list", "");
        running.configuration = self.configuration(running).ok();
    }

    pub fn make(&mut self, call: &Call) -> Result<(), Failure> {
        call.requests.iter().try_for_each(|request| self.send(request).map(drop))
    }

    fn configuration(&mut self, running: &Running) -> Result<Vec<GivenFile>, Failure> {
        let mut files = vec![GivenFile { url: None, bytes: self.get("get_cc_config", "")? }];
        for url in running.project_urls() {
            match self.get("get_app_config", &format!("<url>{url}</url>")) {
                // So the client says that there is no such file.
                Err(Failure::Declined) => {}
                file => files.push(GivenFile { url: Some(url.to_owned()), bytes: file? }),
            }
        }
        Ok(files)
    }

    fn text(&mut self, name: &'static str, inside: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&self.get(name, inside).ok()?).into_owned())
    }

    fn get(&mut self, name: &'static str, inside: &str) -> Result<Vec<u8>, Failure> {
        // A client that hangs would cost the time limit for every call.
        if self.gaps.iter().filter(|gap| matches!(gap, Gap::Stalled(_))).count() > 1 {
            return Err(Failure::Stalled);
        }
        let request = if inside.is_empty() {
            format!("<{name}/>")
        } else {
            format!("<{name}>\n{inside}\n</{name}>")
        };
        self.send(&request).inspect_err(|failure| self.gaps.extend(gap(failure, name)))
    }

    fn send(&mut self, request: &str) -> Result<Vec<u8>, Failure> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.reconnect()?,
        };
        let reply = connection.call(request);
        // A second refusal would close the connection.
        if matches!(reply, Ok(_) | Err(Failure::Declined)) {
            self.connection = Some(connection);
        }
        reply
    }

    fn reconnect(&self) -> Result<Connection, Failure> {
        let mut connection = Connection::open(&self.addresses)?;
        self.password.iter().try_for_each(|password| connection.log_in(password))?;
        Ok(connection)
    }
}

fn gap(failure: &Failure, call: &'static str) -> Option<Gap> {
    match failure {
        Failure::Stalled => Some(Gap::Stalled(call)),
        Failure::Cut => Some(Gap::Cut(call)),
        Failure::Unauthorized | Failure::Declined => None,
    }
}
