//! What the standard library's sockets lack.

use std::ffi::c_int;
use std::io;
use std::net::{SocketAddr, TcpStream};
use std::os::fd::{AsRawFd, FromRawFd};

/// A non-blocking stream that has begun to connect. Once it can be written, `take_error` says how that went.
pub fn begin_connecting(address: SocketAddr) -> io::Result<TcpStream> {
    fn begin<T>(family: c_int, address: &T) -> io::Result<TcpStream> {
        // SAFETY: the new descriptor has no other owner, and the address has the size that is given.
        unsafe {
            let descriptor = libc::socket(family, libc::SOCK_STREAM | libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC, 0);
            if descriptor < 0 {
                return Err(io::Error::last_os_error());
            }
            let stream = TcpStream::from_raw_fd(descriptor);
            let status = libc::connect(stream.as_raw_fd(), std::ptr::from_ref(address).cast(), size_of::<T>() as u32);
            let cause = io::Error::last_os_error();
            if status == 0 || cause.raw_os_error() == Some(libc::EINPROGRESS) { Ok(stream) } else { Err(cause) }
        }
    }
    match address {
        SocketAddr::V4(address) => begin(
            libc::AF_INET,
            &libc::sockaddr_in {
                sin_family: libc::AF_INET as u16,
                sin_port: address.port().to_be(),
                sin_addr: libc::in_addr { s_addr: address.ip().to_bits().to_be() },
                sin_zero: [0; 8],
            },
        ),
        SocketAddr::V6(address) => begin(
            libc::AF_INET6,
            &libc::sockaddr_in6 {
                sin6_family: libc::AF_INET6 as u16,
                sin6_port: address.port().to_be(),
                sin6_flowinfo: address.flowinfo(),
                sin6_addr: libc::in6_addr { s6_addr: address.ip().octets() },
                sin6_scope_id: address.scope_id(),
            },
        ),
    }
}

/// `listen`, for connections that send what is written at once.
///
/// Servers such as httpuv write an answer in two parts. By default the second waits until the first is acknowledged,
/// which a client that keeps its connection puts off for 40 ms.
pub fn listen_without_delay(socket: c_int, backlog: c_int) -> c_int {
    let on: c_int = 1;
    // SAFETY: the option has the size that is given. Only a socket that is not TCP's refuses it, and needs none.
    unsafe {
        libc::setsockopt(socket, libc::IPPROTO_TCP, libc::TCP_NODELAY, (&raw const on).cast(), size_of::<c_int>() as _);
        libc::syscall(libc::SYS_listen, socket, backlog) as c_int
    }
}
