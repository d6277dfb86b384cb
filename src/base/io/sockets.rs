//! Connections over TCP. Every descriptor is non-blocking, and a connection that blocks does its own waiting.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream, ToSocketAddrs};
use std::os::fd::AsRawFd;
use std::time::Duration;

use super::connection::Connection;
use super::device::{Device, unsupported};
use super::reason;
use super::table::{self, lookup, register};
use super::waiting::{wait_for, wait_for_any};
use crate::base::prelude::*;
use crate::os::Interest;
use crate::os::sockets::begin_connecting;

pub const TABLE: &[Builtin] = &[
    function(".connect_socket", "host, port, server, blocking, open, encoding, timeout, options", connect_socket),
    function(".accept_socket", "socket, blocking, open, encoding, timeout, options", accept_socket),
    function("serverSocket", "port", server_socket),
    function("socketSelect", "socklist, write = FALSE, timeout = NULL", select),
    function("socketTimeout", "socket, timeout = -1", timeout),
];

pub struct Socket {
    stream: Option<TcpStream>,
    blocks: bool,
    /// How long the other side may be silent, in seconds.
    timeout: i32,
    /// Whether the last read found nothing yet.
    pub is_incomplete: bool,
}

impl Device for Socket {
    fn open(&mut self, _mode: &str) -> io::Result<()> {
        if self.stream.is_some() { Ok(()) } else { unsupported("open") }
    }

    fn close(&mut self) -> io::Result<Option<i32>> {
        self.stream = None;
        Ok(None)
    }

    /// As in GNU R, a read that has timed out gives nothing.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(stream) = &mut self.stream else { return unsupported("read") };
        self.is_incomplete = false;
        loop {
            match stream.read(buffer) {
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => {}
                Err(cause) => return Err(failure("reading from", &cause)),
                count => return count,
            }
            if !self.blocks || !wait_for(stream, Interest::Reading, seconds(self.timeout))? {
                self.is_incomplete = !self.blocks;
                return Ok(0);
            }
        }
    }

    fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        let Some(stream) = &mut self.stream else { return unsupported("write") };
        while !bytes.is_empty() {
            match stream.write(bytes) {
                Ok(count) => bytes = &bytes[count..],
                Err(cause) if cause.kind() != ErrorKind::WouldBlock => return Err(failure("writing to", &cause)),
                Err(_) if wait_for(stream, Interest::Writing, seconds(self.timeout))? => {}
                Err(_) => return Err(failure("writing to", &ErrorKind::TimedOut.into())),
            }
        }
        Ok(())
    }
}

/// Packages tell a lost worker by the start of this message.
fn failure(action: &str, cause: &io::Error) -> io::Error {
    io::Error::other(format!("error {action} connection: {}", reason(cause)))
}

fn seconds(timeout: i32) -> Duration {
    u64::try_from(timeout).map_or(Duration::MAX, Duration::from_secs)
}

struct Server(TcpListener);

impl Device for Server {}

fn port(args: &Args) -> Result<u16> {
    u16::try_from(args.int("port")?).map_err(|_| args.invalid("port"))
}

/// As in GNU R, it listens on every interface, so that workers on other hosts can reach it.
fn listen(port: u16) -> io::Result<TcpListener> {
    let listener = TcpListener::bind((Ipv4Addr::UNSPECIFIED, port))?;
    listener.set_nonblocking(true).and(Ok(listener))
}

/// The outer error is an interrupt, and the inner one the network's.
fn accept(listener: &TcpListener, limit: Duration) -> Result<io::Result<TcpStream>> {
    while wait_for(listener, Interest::Reading, limit)? {
        match listener.accept() {
            Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::ConnectionAborted) => {}
            outcome => return Ok(outcome.map(|(stream, _)| stream)),
        }
    }
    Ok(Err(ErrorKind::TimedOut.into()))
}

/// Tries each of the host's addresses. Those of IPv4 come first, since R listens only there.
fn connect(host: &str, port: u16, limit: Duration) -> Result<io::Result<TcpStream>> {
    let mut addresses: Vec<_> = match (host, port).to_socket_addrs() {
        Ok(found) => found.collect(),
        Err(cause) => return Ok(Err(cause)),
    };
    addresses.sort_by_key(|address| address.is_ipv6());
    let mut first_failure = None;
    for address in addresses {
        let cause = match begin_connecting(address) {
            Err(cause) => cause,
            Ok(stream) if !wait_for(&stream, Interest::Writing, limit)? => ErrorKind::TimedOut.into(),
            Ok(stream) => match stream.take_error()? {
                Some(cause) => cause,
                None => return Ok(Ok(stream)),
            },
        };
        first_failure.get_or_insert(cause);
    }
    Ok(Err(first_failure.unwrap_or(ErrorKind::AddrNotAvailable.into())))
}

/// Registers the stream that `reach` gets within the time-out. `complaint` starts the warning if it gets none.
fn establish(
    rt: &Runtime,
    args: &Args,
    description: &str,
    complaint: &str,
    reach: impl FnOnce(Duration) -> Result<io::Result<TcpStream>>,
) -> Result<Sexp> {
    if !matches!(&*args.text("encoding")?, "" | "native.enc" | "UTF-8") {
        bail!("a socket with an encoding other than UTF-8 is not supported by rsub");
    }
    let options = args.strings("options")?;
    if let Some(unknown) = options.iter().find(|option| option.bytes() != b"no-delay") {
        rt.heap.warn(format!("there is no socket option '{}'", unknown.shown()));
    }
    let (blocks, timeout, mode) = (args.flag("blocking")?, args.int("timeout")?, args.text("open")?);
    table::make_room(rt)?;
    let stream = reach(seconds(timeout))?.map_err(|cause| {
        rt.heap.warn(format!("{complaint}: {}", reason(&cause)));
        error!("cannot open the connection")
    })?;
    stream.set_nonblocking(true)?;
    stream.set_nodelay(options.iter().any(|option| option.bytes() == b"no-delay"))?;
    let socket = Socket { stream: Some(stream), blocks, timeout, is_incomplete: false };
    let mut connection = Connection::new(description, "sockconn", "a+", socket);
    connection.blocking = blocks;
    connection.open(if mode.is_empty() { "a+" } else { &mode })?;
    register(rt, connection)
}

fn connect_socket(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (host, port) = (args.text("host")?, port(args)?);
    let place = format!("{}:{port}", &*host);
    if args.flag("server")? {
        establish(rt, args, &format!("<-{place}"), "problem in listening on this socket", |limit| match listen(port) {
            Ok(listener) => accept(&listener, limit),
            Err(cause) => Ok(Err(cause)),
        })
    } else {
        let complaint = format!("{place} cannot be opened");
        establish(rt, args, &format!("->{place}"), &complaint, |limit| connect(&host, port, limit))
    }
}

fn accept_socket(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let handle = lookup(rt, args.first()?)?;
    let listener = handle.get()?.device_as::<Server>().ok_or_else(|| args.invalid("socket"))?.0.try_clone()?;
    let description = format!("<-localhost:{}", listener.local_addr()?.port());
    let complaint = "problem in accepting connections on this socket";
    establish(rt, args, &description, complaint, |limit| accept(&listener, limit))
}

fn server_socket(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let port = port(args)?;
    table::make_room(rt)?;
    let listener = listen(port).map_err(|cause| {
        error!("creation of server socket failed: port {port} cannot be opened: {}", reason(&cause))
    })?;
    let mut connection = Connection::new("localhost", "servsockconn", "a+", Server(listener));
    connection.is_open = true;
    register(rt, connection)
}

fn select(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let sockets = args.first()?;
    if sockets.ty() != Type::List || sockets.is_empty() {
        bail!("not a list of sockets");
    }
    let writes = args.typed("write", Type::Logical)?.slice::<i32>();
    if writes.is_empty() {
        return Err(args.invalid("write"));
    }
    let limit = match args.get("timeout")?.non_nil().map(|_| args.real("timeout")).transpose()? {
        None => Duration::MAX,
        Some(seconds @ 0.0..) => Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX),
        Some(_) => bail!("'timeout' must be NULL or a non-negative number"),
    };
    let (mut wanted, mut has_input) = (Vec::new(), Vec::new());
    for (index, socket) in sockets.elts().into_iter().enumerate() {
        let handle = lookup(rt, socket)?;
        let mut connection = handle.get()?;
        let is_reading = *recycled(&writes, index) == 0;
        let listener = connection.device_as::<Server>().map(|server| server.0.as_raw_fd());
        let stream = connection.device_as::<Socket>().and_then(|socket| Some(socket.stream.as_ref()?.as_raw_fd()));
        let descriptor = listener.or(stream).ok_or_else(|| error!("not a socket connection"))?;
        wanted.push((descriptor, if is_reading { Interest::Reading } else { Interest::Writing }));
        has_input.push(is_reading && connection.has_read_ahead());
    }
    let found = wait_for_any(&wanted, if has_input.contains(&true) { Duration::ZERO } else { limit })?;
    Ok(rt.heap.logicals(found.iter().zip(has_input).map(|(&is_ready, has_input)| is_ready || has_input)))
}

fn timeout(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (handle, wanted) = (lookup(rt, args.first()?)?, args.int("timeout")?);
    let mut connection = handle.get()?;
    let socket = connection.device_as::<Socket>().ok_or_else(|| args.invalid("socket"))?;
    let before = socket.timeout;
    if wanted >= 0 {
        socket.timeout = wanted;
    }
    Ok(rt.heap.int(before))
}
