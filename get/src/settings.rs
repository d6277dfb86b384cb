//! Conda's settings for mirrors, proxies and certificates.

use crate::Result;
use serde_yaml::Value;
use std::env;
use std::path::PathBuf;

/// The contents of each settings file, from the one that counts most.
pub struct Settings(Vec<Value>);

pub fn variable(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()))
}

impl Settings {
    pub fn read() -> Result<Self> {
        let named = ["MAMBARC", "CONDARC"].into_iter().filter_map(|name| variable(&[name])).map(PathBuf::from);
        let own = [".mambarc", ".condarc", ".conda/.condarc", ".config/conda/.condarc"];
        let own = own.into_iter().filter_map(|name| Some(env::home_dir()?.join(name)));
        let system = ["/etc/conda/.condarc", "/etc/conda/condarc"].map(PathBuf::from);
        let read = |file: &PathBuf| -> Result<Value> { Ok(serde_yaml::from_slice(&std::fs::read(file)?)?) };
        let files = named.chain(own).chain(system).filter(|file| file.is_file());
        let contents = files.map(|file| read(&file).map_err(|cause| format!("{}: {cause}", file.display()).into()));
        contents.collect::<Result<_>>().map(Self)
    }

    fn text(&self, pick: impl Fn(&Value) -> &Value) -> Option<String> {
        self.0.iter().find_map(|file| pick(file).as_str()).map(String::from)
    }

    /// The address of a mirror of the channel.
    pub fn mirror(&self, channel: &str) -> Option<String> {
        let under = |server: String| format!("{}/{channel}", server.trim_end_matches('/'));
        variable(&["MAMBA_CHANNEL_ALIAS", "CONDA_CHANNEL_ALIAS"])
            .map(under)
            .or_else(|| self.text(|file| &file["mirrored_channels"][channel][0]))
            .or_else(|| self.text(|file| &file["custom_channels"][channel]).map(under))
            .or_else(|| self.text(|file| &file["channel_alias"]).map(under))
    }

    pub fn proxy(&self, scheme: &str) -> Option<String> {
        self.text(|file| &file["proxy_servers"][scheme])
    }

    /// A file of certificates to trust beside the system's. Verification itself is never turned off.
    pub fn certificates(&self) -> Option<String> {
        let chosen = variable(&["MAMBA_SSL_VERIFY", "CONDA_SSL_VERIFY"]).or(self.text(|file| &file["ssl_verify"]));
        chosen.filter(|value| value.contains('/')).or_else(|| variable(&["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"]))
    }
}
