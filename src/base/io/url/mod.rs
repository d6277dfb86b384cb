//! Connections that read a URL. `rsub-get` makes the request, so that a runtime carries no HTTP and no TLS.

mod protocol;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use super::connection::Connection;
use super::device::{Device, Mode, unsupported};
use super::variables::pass_on;
use super::waiting::wait_for;
use crate::base::command_line::installed_command;
use crate::base::prelude::*;
use crate::os::Interest;
use protocol::{Head, Request};

pub const TABLE: &[Builtin] = &[function(".url_headers", "url, redirect, timeout", url_headers)];

/// What `summary` calls such a connection.
pub const CLASS: &str = "url-libcurl";
const USUAL_TIMEOUT: u64 = 60;

pub fn is_remote(description: &str) -> bool {
    ["http://", "https://", "ftp://", "ftps://"].iter().any(|scheme| description.starts_with(scheme))
}

/// The headers in a named character vector.
pub fn headers(given: Sexp) -> Result<Vec<(String, String)>> {
    let (values, names) = (given.elts(), given.attr(Known::Names));
    let text =
        |chars: Sexp| String::from_utf8(chars.utf8_bytes().to_vec()).map_err(|_| error!("a header is not UTF-8"));
    values.iter().enumerate().map(|(index, &value)| Ok((text(names.elt(index))?, text(value)?))).collect()
}

/// A connection that is not yet open.
pub fn connection(rt: &Runtime, address: &str, mut headers: Vec<(String, String)>) -> Connection {
    add_user_agent(rt, &mut headers);
    Connection::new(address, CLASS, "r", Url { address: address.to_owned(), headers, transfer: None })
}

fn add_user_agent(rt: &Runtime, headers: &mut Vec<(String, String)>) {
    let agent = rt.options.get("HTTPUserAgent");
    if agent.ty() == Type::String && !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("User-Agent")) {
        headers.insert(0, ("User-Agent".into(), rt.heap.as_chars(agent).shown().into_owned()));
    }
}

fn timeout_option(rt: &Runtime) -> u64 {
    u64::try_from(rt.heap.as_int(rt.options.get("timeout")))
        .ok()
        .filter(|&seconds| seconds > 0)
        .unwrap_or(USUAL_TIMEOUT)
}

/// A request that is being answered. Dropping it ends the request.
struct Transfer {
    client: Child,
    output: BufReader<ChildStdout>,
}

impl Transfer {
    fn start(rt: &Runtime, request: &Request) -> Result<Self> {
        let program = installed_command(rt).map(|command| command.with_file_name("rsub-get"));
        let Some(program) = program.filter(|program| program.exists()) else {
            bail!("reading a URL needs the program rsub-get, which is not beside rsub; `rsub bundle --urls` adds it");
        };
        let mut command = Command::new(program);
        pass_on(rt, command.arg("url").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()));
        let mut client = command.spawn()?;
        let (mut input, output) = client.stdin.take().zip(client.stdout.take()).expect("they are piped");
        let transfer = Self { client, output: BufReader::new(output) };
        input.write_all(&serde_json::to_vec(request).map_err(io::Error::from)?)?;
        Ok(transfer)
    }

    /// The server's answer, or why there is none. The client keeps the time-out.
    fn head(&mut self) -> Result<Result<Head, String>> {
        wait_for(self.output.get_ref(), Interest::Reading, Duration::MAX)?;
        let mut line = String::new();
        self.output.read_line(&mut line)?;
        match serde_json::from_str(&line) {
            Ok(answer) => Ok(answer),
            Err(_) => bail!("rsub-get gave no answer: {}", self.complaint()?.unwrap_or_default()),
        }
    }

    /// What went wrong, once the client has closed its output.
    fn complaint(&mut self) -> io::Result<Option<String>> {
        let said = self.client.stderr.take().map(io::read_to_string).transpose()?.unwrap_or_default();
        let status = self.client.wait()?;
        let cause = if said.is_empty() { status.to_string() } else { said.trim_start_matches("rsub-get: ").into() };
        Ok((!status.success()).then(|| cause.trim_end().to_owned()))
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        // It has usually ended already.
        _ = self.client.kill();
        _ = self.client.wait();
    }
}

struct Url {
    address: String,
    headers: Vec<(String, String)>,
    transfer: Option<Transfer>,
}

impl Url {
    /// As in GNU R, the cause of a failure is a warning that comes before the error.
    fn request(&self, rt: &Runtime) -> Result<Transfer> {
        let request = Request {
            address: self.address.clone(),
            headers: self.headers.clone(),
            timeout: timeout_option(rt),
            wants_body: true,
            follows_redirects: true,
        };
        let (mut transfer, address) = (Transfer::start(rt, &request)?, &self.address);
        rt.heap.warn(match transfer.head()? {
            Ok(Head { status: 200..300, .. }) => return Ok(transfer),
            Ok(Head { status, reason, .. }) => {
                format!("cannot open URL '{address}': HTTP status was '{status} {reason}'")
            }
            Err(cause) => format!("URL '{address}': {cause}"),
        });
        bail!("cannot open the connection to '{address}'")
    }
}

impl Device for Url {
    fn open(&mut self, mode: &str) -> io::Result<()> {
        if Mode::parse(mode).write {
            return Err(io::Error::other("can only open URLs for reading"));
        }
        self.transfer = Runtime::if_current(|rt| self.request(rt)).transpose()?;
        Ok(())
    }

    fn close(&mut self) -> io::Result<Option<i32>> {
        self.transfer = None;
        Ok(None)
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(transfer) = &mut self.transfer else { return unsupported("read") };
        if transfer.output.buffer().is_empty() {
            wait_for(transfer.output.get_ref(), Interest::Reading, Duration::MAX)?;
        }
        let count = transfer.output.read(buffer)?;
        if count == 0
            && !buffer.is_empty()
            && let Some(cause) = transfer.complaint()?
        {
            return Err(io::Error::other(format!("cannot read from URL '{}': {cause}", self.address)));
        }
        Ok(count)
    }
}

fn url_headers(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let given = u64::try_from(rt.heap.as_int(args.get("timeout")?)).ok().filter(|&seconds| seconds > 0);
    let mut request = Request {
        address: args.text("url")?.into_owned(),
        headers: Vec::new(),
        timeout: given.unwrap_or_else(|| timeout_option(rt)),
        wants_body: false,
        follows_redirects: args.flag("redirect")?,
    };
    add_user_agent(rt, &mut request.headers);
    let head = Transfer::start(rt, &request)?.head()?.map_err(|cause| error!("URL '{}': {cause}", request.address))?;
    let lines = rt.heap.strings(head.lines.iter().map(|line| format!("{line}\r\n")));
    Ok(rt.heap.store_attr(lines, "status", rt.heap.int(head.status.into())))
}
