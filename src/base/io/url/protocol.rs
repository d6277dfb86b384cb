//! What a connection to a URL and `rsub-get url` say to each other. Both programs include this file.
//!
//! The request is a line of JSON. The answer is a line of JSON, with a [`Head`] or a complaint, and then the body. If
//! the body breaks off, the program says why on its standard error, and fails.

use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
pub struct Request {
    pub address: String,
    pub headers: Vec<(String, String)>,
    /// For how many seconds the server may be silent.
    pub timeout: u64,
    pub wants_body: bool,
    pub follows_redirects: bool,
}

#[derive(Deserialize, Serialize)]
pub struct Head {
    pub status: u16,
    /// The status in words.
    pub reason: String,
    /// The status line and the headers of each response on the way, each followed by an empty line.
    pub lines: Vec<String>,
}
