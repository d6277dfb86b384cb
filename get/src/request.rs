//! `rsub-get url`: one request for R's `url` and `download.file`. Conda's settings have no say in it.

use crate::Result;
use crate::network::{MOST_REDIRECTS, header, login_in, proxy, secure};
use crate::settings::variable;
use crate::url_protocol::{Head, Request};
use std::io::{self, Read, Write};
use std::time::Duration;
use ureq::http::Response;
use ureq::{Agent, Body, Error};
use url::Url;

pub fn serve() -> Result<()> {
    let request: Request = serde_json::from_reader(io::stdin())?;
    let mut output = io::stdout().lock();
    let (head, body) = match follow(&request) {
        Ok((head, response)) => (Ok(head), Some(response.into_body())),
        Err(cause) => (Err(cause.to_string()), None),
    };
    writeln!(output, "{}", serde_json::to_string(&head)?)?;
    let Some(mut body) = body.map(Body::into_reader) else { return Ok(()) };
    let mut chunk = vec![0; 1 << 16];
    // Each piece is passed on as it comes, since the server may be streaming.
    while let count @ 1.. = body.read(&mut chunk).map_err(|cause| describe(cause.into(), &request))? {
        output.write_all(&chunk[..count])?;
        output.flush()?;
    }
    Ok(())
}

fn describe(cause: Error, request: &Request) -> String {
    match cause {
        Error::Timeout(_) => format!("Timeout of {} seconds was reached", request.timeout),
        Error::Io(cause) => cause.to_string(),
        cause => cause.to_string(),
    }
}

fn follow(request: &Request) -> Result<(Head, Response<Body>)> {
    let limit = Some(Duration::from_secs(request.timeout));
    let agent: Agent = Agent::config_builder()
        .tls_config(secure(variable(&["CURL_CA_BUNDLE"]))?)
        .user_agent(concat!("rsub/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_resolve(limit)
        .timeout_connect(limit)
        .timeout_per_read(limit)
        .build()
        .into();
    let first = Url::parse(&request.address)?;
    let (mut address, mut lines) = (first.clone(), Vec::new());
    for _ in 0..MOST_REDIRECTS {
        if !["http", "https"].contains(&address.scheme()) {
            return Err(format!("{}: URLs are not supported by rsub", address.scheme()).into());
        }
        let response = ask(&agent, request, &first, &address).map_err(|cause| describe(cause, request))?;
        let status = response.status();
        lines.push(format!("{:?} {status}", response.version()));
        let fields = response.headers().iter();
        lines.extend(fields.map(|(name, value)| format!("{name}: {}", String::from_utf8_lossy(value.as_bytes()))));
        lines.push(String::new());
        match header(&response, "Location").filter(|_| status.is_redirection() && request.follows_redirects) {
            Some(next) => address = address.join(next)?,
            None => {
                let reason = status.canonical_reason().unwrap_or_default().to_owned();
                return Ok((Head { status: status.as_u16(), reason, lines }, response));
            }
        }
    }
    Err(Error::TooManyRedirects.into())
}

/// Logins and cookies go only to the server that they were meant for, wherever that redirects.
fn ask(agent: &Agent, request: &Request, first: &Url, address: &Url) -> std::result::Result<Response<Body>, Error> {
    let mut bare = address.clone();
    _ = (bare.set_username(""), bare.set_password(None));
    let call = if request.wants_body { agent.get(bare.as_str()) } else { agent.head(bare.as_str()) };
    let mut call = call.config().proxy(proxy(address, &[])?).build();
    let is_same_server = first.origin() == address.origin();
    let is_private = |name: &str| ["authorization", "cookie", "host"].contains(&&*name.to_lowercase());
    for (name, value) in request.headers.iter().filter(|(name, _)| is_same_server || !is_private(name)) {
        call = call.header(name, value);
    }
    let has_login = call.headers_ref().is_some_and(|headers| headers.contains_key("Authorization"));
    if let Some(login) = login_in(if is_same_server { first } else { address }).filter(|_| !has_login) {
        call = call.header("Authorization", login);
    }
    call.call()
}
