//! The client behind `rsub get` and R's connections to URLs. It is a program of its own, so that the command and
//! librsub.so carry no solver and no TLS.

#![forbid(unsafe_code)]

mod channel;
mod fetch;
mod network;
#[path = "../../src/command/get/protocol.rs"]
mod protocol;
mod request;
mod settings;
mod solve;
#[path = "../../src/base/io/url/protocol.rs"]
mod url_protocol;

use channel::Channel;
use network::Network;
use protocol::{Setup, Task};
use serde_json::{Value, to_value};
use settings::Settings;
use std::io::{IsTerminal, Write, stdin, stdout};
use std::path::PathBuf;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub struct Client {
    settings: Settings,
    network: Network,
    channels: Vec<Channel>,
    cache: PathBuf,
}

impl Client {
    fn new(Setup { channels, locked, cache }: Setup) -> Result<Self> {
        std::fs::create_dir_all(&cache).map_err(|cause| format!("{}: {cause}", cache.display()))?;
        let settings = Settings::read()?;
        let mut channels = channel::choose(channels, &settings)?;
        if !locked.is_empty() {
            // One that the settings forbid is not asked.
            channels.splice(..0, channel::choose(locked, &settings).unwrap_or_default());
        }
        Ok(Self { network: Network::new(&settings)?, settings, channels, cache })
    }

    fn answer(&self, task: Task) -> Result<Value> {
        Ok(match task {
            Task::Solve(problem) => to_value(solve::solve(self, &problem)?)?,
            Task::Fetch(builds) => to_value(fetch::fetch_all(self, &builds)?)?,
            Task::Download { address, sha256 } => to_value(fetch::download(self, &address, sha256.as_deref())?)?,
            Task::List(address) => to_value(self.network.list(&network::parse(&address)?)?)?,
            Task::Digest(folder) => to_value(fetch::digest_of_tree(&folder)?)?,
        })
    }
}

fn serve() -> Result<()> {
    if !stdin().is_terminal() && std::env::args_os().skip(1).eq(["url"]) {
        return request::serve();
    } else if stdin().is_terminal() || std::env::args_os().len() > 1 {
        return Err("this is run by `rsub get`, and takes no arguments".into());
    }
    let mut lines = stdin().lines();
    let client = Client::new(serde_json::from_str(&lines.next().ok_or("there is no input")??)?);
    for line in lines {
        let task = serde_json::from_str(&line?)?;
        let client = client.as_ref().map_err(ToString::to_string);
        let answer = client.and_then(|client| client.answer(task).map_err(|cause| cause.to_string()));
        writeln!(stdout(), "{}", serde_json::to_string(&answer)?)?;
    }
    Ok(())
}

fn main() {
    if let Err(cause) = serve() {
        eprintln!("rsub-get: {cause}");
        std::process::exit(1);
    }
}
