//! Reading the files of a channel, on a server or in a folder.

use crate::Result;
use crate::settings::{Settings, variable};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use rattler_conda_types::ChannelConfig;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};
use url::Url;

const NAME: &str = "conda-forge";
const PATIENCE: Option<Duration> = Some(Duration::from_secs(60));

pub struct Channel {
    base: Url,
    agent: Agent,
    bars: MultiProgress,
}

pub enum Reply {
    Absent,
    Unchanged,
    /// With the server's tag for this state of the file, if it gives one.
    Copied(Option<String>),
}

impl Channel {
    /// `chosen` is an address or a folder.
    pub fn open(chosen: Option<String>) -> Result<Self> {
        let settings = Settings::read()?;
        let usual = || format!("{}{NAME}", ChannelConfig::default_with_root_dir("/".into()).channel_alias);
        let place = chosen.or(variable(&["RSUB_CHANNEL"])).or_else(|| settings.mirror(NAME)).unwrap_or_else(usual);
        let base = match place.contains("://") {
            true => Url::parse(&format!("{}/", place.trim_end_matches('/')))?,
            false => Url::from_directory_path(std::path::absolute(&place)?).map_err(|()| "the channel is no folder")?,
        };
        let mut roots = rustls_native_certs::load_native_certs().certs;
        if let Some(file) = settings.certificates() {
            let mut more = rustls_native_certs::load_certs_from_paths(Some(Path::new(&file)), None);
            more.errors.pop().map_or(Ok(()), |cause| Err(format!("cannot read the certificates: {cause}")))?;
            roots.extend(more.certs);
        }
        let roots: Vec<_> = roots.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
        #[expect(deprecated, reason = "the other provider takes minutes to build, and nothing here is secret for long")]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::new_with_certs(&roots))
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let proxy = settings.proxy(base.scheme()).map(|proxy| Proxy::new(&proxy)).transpose()?;
        let configuration = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy.or_else(Proxy::try_from_env))
            .user_agent(concat!("rsub/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(PATIENCE)
            .timeout_recv_response(PATIENCE);
        Ok(Self { base, agent: configuration.build().into(), bars: MultiProgress::new() })
    }

    /// Its address, without any login or token.
    pub fn name(&self) -> String {
        let mut shown = self.base.clone();
        _ = (shown.set_username(""), shown.set_password(None), shown.set_query(None));
        let mut parts: Vec<_> = self.base.path().split('/').collect();
        if let Some(at) = parts[..parts.len() - 2].iter().position(|part| *part == "t").filter(|_| shown.has_host()) {
            parts[at + 1] = "***";
        }
        shown.set_path(&parts.join("/"));
        shown.into()
    }

    /// Copies a file to `sink`, unless it is still in the state that has the tag `known`.
    pub fn download(&self, file: &str, known: Option<&str>, sink: &mut impl Write) -> Result<Reply> {
        self.copy(file, known, sink).map_err(|cause| {
            let advice = "check the network, and the settings for mirrors, proxies and certificates";
            format!("cannot download {}{file}: {cause}; {advice}", self.name()).into()
        })
    }

    fn copy(&self, file: &str, known: Option<&str>, sink: &mut impl Write) -> Result<Reply> {
        let address = self.base.join(file)?;
        if let Some(path) = address.to_file_path().ok().filter(|_| address.scheme() == "file") {
            return match File::open(path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Reply::Absent),
                opened => self.show(file, None, opened?, sink).map(|()| Reply::Copied(None)),
            };
        }
        let request =
            known.into_iter().fold(self.agent.get(address.as_str()), |get, tag| get.header("If-None-Match", tag));
        let response = match request.call() {
            Err(ureq::Error::StatusCode(404)) => return Ok(Reply::Absent),
            response => response?,
        };
        if response.status() == 304 {
            return Ok(Reply::Unchanged);
        }
        let tag = response.headers().get("ETag").and_then(|tag| tag.to_str().ok()).map(String::from);
        let body = response.into_body();
        self.show(file, body.content_length(), body.into_reader(), sink).map(|()| Reply::Copied(tag))
    }

    fn show(&self, file: &str, size: Option<u64>, source: impl Read, sink: &mut impl Write) -> Result<()> {
        let style = ProgressStyle::with_template("{bar:24} {bytes:>11} of {total_bytes:11} {msg}")?;
        if self.bars.is_hidden() {
            eprintln!("* downloading {file}");
        }
        let bar = self.bars.add(size.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style));
        bar.set_message(file.to_owned());
        let copied = io::copy(&mut bar.wrap_read(source), sink);
        bar.finish_and_clear();
        Ok(copied.map(drop)?)
    }
}
