//! Reading files from servers and folders, with conda's settings for logins, proxies, certificates and retries.

use crate::Result;
use crate::protocol::without_secrets;
use crate::settings::{Settings, variable};
use base64::Engine;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use netrc::Netrc;
use percent_encoding::percent_decode_str;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use ureq::http::Response;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, Error, Proxy};
use url::Url;

pub const MOST_REDIRECTS: usize = 20;
/// A time-out is not followed by another try once a file has taken this long.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
const PASSING_STATUSES: [u16; 7] = [408, 413, 429, 500, 502, 503, 504];

pub struct Network {
    agent: Agent,
    logins: Netrc,
    /// By a scheme, or by a scheme and a host.
    proxies: Vec<(String, String)>,
    retries: u32,
    backoff: f64,
    bars: MultiProgress,
}

pub enum Reply {
    Absent,
    /// With the status. Some servers say this of any file that they lack.
    Refused(u16),
    Unchanged,
    /// With the server's tag for this state of the file, if it gives one.
    Copied(File, Option<String>),
}

/// An address, or the path of a file or a folder.
pub fn parse(place: &str) -> Result<Url> {
    if place.contains("://") {
        // What cannot be parsed cannot be cleared of secrets either, so it is not shown.
        return Ok(Url::parse(place).map_err(|cause| format!("an address is not valid: {cause}"))?);
    }
    Ok(Url::from_file_path(std::path::absolute(place)?).map_err(|()| format!("{place} is not a path"))?)
}

/// The address of a file under a folder's. A login and a query stay.
pub fn under(folder: &Url, file: &str) -> Url {
    let mut address = folder.clone();
    address.set_path(&format!("{}/{file}", folder.path().trim_end_matches('/')));
    address
}

pub fn shown(address: &Url) -> String {
    without_secrets(address.as_str())
}

pub fn refusal(address: &Url, status: u16) -> String {
    let advice = if matches!(status, 401 | 403) { "; give a login in ~/.netrc or in the address" } else { "" };
    format!("cannot download {}: the server answers with status {status}{advice}", shown(address))
}

impl Network {
    pub fn new(settings: &Settings) -> Result<Self> {
        let chosen = settings.text("ssl_verify").filter(|value| value.contains('/'));
        let tls = secure(chosen.or_else(|| variable(&["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])))?;
        let seconds = |key, usual| settings.number(key, usual).map(|seconds| Some(Duration::from_secs_f64(seconds)));
        let configuration = Agent::config_builder()
            .tls_config(tls)
            .user_agent(concat!("rsub/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(seconds("remote_connect_timeout_secs", 9.15)?)
            .timeout_per_read(seconds("remote_read_timeout_secs", 60.0)?);
        // The parser's own message may quote a password.
        let read = |file: &Path| Netrc::from_file(file).map_err(|_| format!("cannot read {}", file.display()));
        Ok(Self {
            agent: configuration.build().into(),
            logins: Netrc::get_file().map(|file| read(&file)).transpose()?.unwrap_or_default(),
            proxies: settings.entries("proxy_servers"),
            retries: settings.number("remote_max_retries", 3.0)? as u32,
            backoff: settings.number("remote_backoff_factor", 1.0)?,
            bars: MultiProgress::new(),
        })
    }

    /// Copies a file into one with no name in `folder`, unless it is still in the state that has the tag `known`.
    pub fn download(&self, address: &Url, known: Option<&str>, folder: &Path) -> Result<Reply> {
        if address.scheme() == "file" {
            let path = address.to_file_path().map_err(|()| format!("{address} is not a path"))?;
            return match File::open(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Reply::Absent),
                opened => Ok(Reply::Copied(opened.map_err(|cause| format!("{}: {cause}", path.display()))?, None)),
            };
        }
        let (mut failures, start) = (0, Instant::now());
        loop {
            let cause = match self.try_once(address, known, folder) {
                Ok(reply) => return Ok(reply),
                Err(cause) => cause,
            };
            let may_pass = matches!(
                cause,
                Error::StatusCode(_) | Error::Io(_) | Error::Timeout(_) | Error::ConnectionFailed | Error::Protocol(_)
            );
            let is_silent = matches!(cause, Error::Timeout(_)) && start.elapsed() >= LONGEST_SILENCE;
            if !may_pass || is_silent || failures == self.retries {
                let advice = "check the network, and the settings for mirrors, proxies and certificates";
                return Err(format!("cannot download {}: {cause}; {advice}", shown(address)).into());
            }
            self.bars.suspend(|| eprintln!("* trying {} again: {cause}", shown(address)));
            // The first retry comes at once, and then the pauses double.
            let pause = if failures == 0 { 0.0 } else { self.backoff * 2f64.powf(failures.into()) };
            std::thread::sleep(Duration::from_secs_f64(pause.min(120.0)));
            failures += 1;
        }
    }

    fn try_once(&self, address: &Url, known: Option<&str>, folder: &Path) -> std::result::Result<Reply, Error> {
        let response = self.follow(address, known)?;
        match response.status().as_u16() {
            200 => {}
            304 => return Ok(Reply::Unchanged),
            404 | 410 => return Ok(Reply::Absent),
            status if PASSING_STATUSES.contains(&status) => return Err(Error::StatusCode(status)),
            status => return Ok(Reply::Refused(status)),
        }
        let tag = header(&response, "ETag").map(String::from);
        let (body, mut file) = (response.into_body(), tempfile::tempfile_in(folder)?);
        let name = address.path().rsplit('/').next().unwrap_or_default();
        if self.bars.is_hidden() && !name.is_empty() {
            eprintln!("* downloading {name}");
        }
        let style =
            ProgressStyle::with_template("{bar:24} {bytes:>11} of {total_bytes:11} {msg}").expect("it is valid");
        let bar = body.content_length().map_or_else(ProgressBar::no_length, ProgressBar::new);
        let bar = self.bars.add(bar.with_style(style).with_message(name.to_owned()));
        let copied = io::copy(&mut bar.wrap_read(body.into_reader()), &mut file);
        bar.finish_and_clear();
        copied.and_then(|_| file.rewind())?;
        Ok(Reply::Copied(file, tag))
    }

    /// Each step of a redirect has its own proxy and login. That of the first address goes only to its own server.
    fn follow(&self, first: &Url, known: Option<&str>) -> std::result::Result<Response<Body>, Error> {
        let mut address = first.clone();
        for _ in 0..MOST_REDIRECTS {
            let is_made_secure =
                first.host() == address.host() && address.scheme() == "https" && address.port().is_none();
            let login = self.login(if first.origin() == address.origin() || is_made_secure { first } else { &address });
            let mut bare = address.clone();
            _ = (bare.set_username(""), bare.set_password(None));
            let mut request = self.agent.get(bare.as_str()).config().proxy(proxy(&address, &self.proxies)?).build();
            for (name, value) in [("Authorization", login.as_deref()), ("If-None-Match", known)] {
                request = value.into_iter().fold(request, |request, value| request.header(name, value));
            }
            let response = request.call()?;
            match header(&response, "Location").filter(|_| response.status().is_redirection()) {
                Some(next) => address = bare.join(next).map_err(|_| Error::RedirectFailed)?,
                None => return Ok(response),
            }
        }
        Err(Error::TooManyRedirects)
    }

    fn login(&self, address: &Url) -> Option<String> {
        login_in(address).or_else(|| {
            let entry = self.logins.hosts.get(address.host_str()?).or(self.logins.hosts.get("default"))?;
            Some(basic(format!("{}:{}", entry.login, entry.password).into_bytes()))
        })
    }

    /// The names in a folder. A server that has no page for one gives none.
    pub fn list(&self, address: &Url) -> Result<Vec<String>> {
        if let Some(folder) = address.to_file_path().ok().filter(|_| address.scheme() == "file") {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            return Ok(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect());
        }
        let mut page = Vec::new();
        if let Reply::Copied(mut file, _) = self.download(&under(address, ""), None, &std::env::temp_dir())? {
            file.read_to_end(&mut page)?;
        }
        let page = String::from_utf8_lossy(&page);
        let links = page.split("href=\"").skip(1).filter_map(|rest| rest.split('"').next()?.rsplit('/').next());
        Ok(links.map(String::from).collect())
    }
}

pub fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// Trusts the system's certificates, and those in a file or a folder. Verification itself is never turned off.
pub fn secure(more_roots: Option<String>) -> Result<TlsConfig> {
    let mut roots = rustls_native_certs::load_native_certs().certs;
    if let Some(place) = more_roots {
        let place = Some(Path::new(&place));
        let mut more = rustls_native_certs::load_certs_from_paths(
            place.filter(|place| !place.is_dir()),
            place.filter(|place| place.is_dir()),
        );
        more.errors.pop().map_or(Ok(()), |cause| Err(format!("cannot read the certificates: {cause}")))?;
        roots.extend(more.certs);
    }
    let roots: Vec<_> = roots.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
    #[expect(deprecated, reason = "the other provider takes minutes to build, and nothing here is secret for long")]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::new_with_certs(&roots))
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    Ok(tls.build())
}

/// The `Authorization` header for the user and the password in an address.
pub fn login_in(address: &Url) -> Option<String> {
    let pair = format!("{}:{}", address.username(), address.password().unwrap_or_default());
    (pair != ":").then(|| basic(percent_decode_str(&pair).collect()))
}

fn basic(pair: Vec<u8>) -> String {
    format!("Basic {}", base64::prelude::BASE64_STANDARD.encode(pair))
}

/// The proxy for an address: one of `proxies`, or else the one that the environment names.
pub fn proxy(address: &Url, proxies: &[(String, String)]) -> std::result::Result<Option<Proxy>, Error> {
    let (scheme, host) = (address.scheme(), address.host_str().unwrap_or_default());
    let with_port = format!("{host}:{}", address.port_or_known_default().unwrap_or_default());
    let is_direct = |entry: &str| {
        let domain = entry.trim_start_matches(['*', '.']).to_lowercase();
        entry == "*" || [host, &with_port].iter().any(|name| format!(".{name}").ends_with(&format!(".{domain}")))
    };
    if variable(&["no_proxy", "NO_PROXY"]).is_some_and(|list| list.split(',').map(str::trim).any(is_direct)) {
        return Ok(None);
    }
    let listed = |key: &str| proxies.iter().find(|proxy| proxy.0 == key).map(|proxy| proxy.1.clone());
    let name = format!("{scheme}_proxy");
    let chosen = listed(&format!("{scheme}://{host}")).or_else(|| listed(scheme));
    let chosen = chosen.or_else(|| variable(&[&name, &name.to_uppercase(), "all_proxy", "ALL_PROXY"]));
    chosen.map(|proxy| Proxy::new(&proxy)).transpose()
}
