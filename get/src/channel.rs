//! Choosing conda channels, and reading their indexes.

use crate::fetch::hex;
use crate::network::{self, Reply, refusal, shown, under};
use crate::settings::{Settings, variable};
use crate::{Client, Result};
use rattler_conda_types::ChannelConfig;
use rattler_digest::{Sha256, compute_bytes_digest};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;
use url::Url;

const USUAL: &str = "conda-forge";
/// Conda asks only for the second of a channel.
const PLATFORMS: [&str; 2] = [if cfg!(target_arch = "aarch64") { "linux-aarch64" } else { "linux-64" }, "noarch"];

pub struct Channel {
    base: Url,
    listing: OnceLock<std::result::Result<Listing, String>>,
}

/// A build's file name and its record.
type Entry = (&'static str, &'static RawValue);

/// An index is hundreds of megabytes, so a record is parsed only once its package is known to matter.
#[derive(Default)]
pub struct Listing {
    /// Each package's builds, by their platforms and names. Of two forms of one build, the newer is kept.
    pub builds: HashMap<&'static str, BTreeMap<(&'static str, &'static str), Entry>>,
    /// Where a platform's files are, if that is not beside its index.
    places: HashMap<&'static str, Url>,
}

#[derive(Deserialize)]
struct Index<'a> {
    #[serde(default)]
    info: Option<Info>,
    #[serde(borrow, default)]
    packages: HashMap<&'a str, &'a RawValue>,
    #[serde(borrow, default, rename = "packages.conda")]
    newer: HashMap<&'a str, &'a RawValue>,
}

#[derive(Deserialize)]
struct Info {
    base_url: Option<String>,
}

/// The channels that are `given`, or else those of the environment or of conda's settings.
pub fn choose(given: Vec<String>, settings: &Settings) -> Result<Vec<Channel>> {
    let mut given = if given.is_empty() { Vec::from_iter(variable(&["RSUB_CHANNEL"])) } else { given };
    for place in given.iter_mut().filter(|place| Path::new(place).is_dir()) {
        *place = network::parse(place)?.into();
    }
    let places = if given.is_empty() { listed(settings) } else { given };
    let addresses = |places: Vec<String>| -> Result<Vec<_>> {
        let members =
            places.into_iter().flat_map(|it| settings.entry_list("custom_multichannels", &it).unwrap_or(vec![it]));
        members.map(|place| locate(&place, settings).map(|address| under(&address, ""))).collect()
    };
    let (allowed, denied) =
        (addresses(settings.list("allowlist_channels"))?, addresses(settings.list("denylist_channels"))?);
    let mut channels = Vec::<Channel>::new();
    for base in addresses(places)? {
        let is_it = |other: &Url| shown(other) == shown(&base);
        if denied.iter().any(is_it) || !(allowed.is_empty() || allowed.iter().any(is_it)) {
            return Err(format!("conda's settings do not allow the channel {}", shown(&base)).into());
        } else if !channels.iter().any(|channel| is_it(&channel.base)) {
            channels.push(Channel { base, listing: OnceLock::new() });
        }
    }
    Ok(channels)
}

/// Anaconda's `defaults` are left out, since their builds do not go with conda-forge's. A list with an address in it
/// may be a company's, so nothing is added to it.
fn listed(settings: &Settings) -> Vec<String> {
    let is_usual = |place: &String| place.trim_end_matches('/').rsplit('/').next() == Some(USUAL);
    let mut places = settings.list("channels");
    places.retain(|place| place != "defaults" && place != "nodefaults" && !place.contains("/pkgs/"));
    if !places.iter().any(is_usual) {
        places.extend(settings.list("default_channels").into_iter().filter(is_usual));
    }
    if !places.iter().any(|place| is_usual(place) || place.starts_with("http")) {
        places.push(USUAL.into());
    }
    places
}

/// The address of a channel that is given by its address, its path or its name.
fn locate(place: &str, settings: &Settings) -> Result<Url> {
    if place.contains("://") || place.starts_with(['/', '.', '~']) {
        return network::parse(&shellexpand::tilde(place));
    } else if let Some(mirrors) = settings.entry_list("mirrored_channels", place) {
        return network::parse(&mirrors[0]);
    }
    let owner = place.split('/').next().unwrap_or_default();
    let server = settings.entry("custom_channels", owner).or_else(|| settings.text("channel_alias"));
    let usual = || Ok(ChannelConfig::default_with_root_dir("/".into()).channel_alias);
    Ok(under(&server.map_or_else(usual, |server| network::parse(&server))?, place))
}

impl Channel {
    pub fn name(&self) -> String {
        shown(&self.base)
    }

    /// Where a build such as `noarch/FILE` is. Until the index has been read, that is taken to be beside it.
    pub fn address_of(&self, file: &str) -> Url {
        let (platform, name) = file.split_once('/').unwrap_or_default();
        let place = self.listing.get().and_then(|listing| listing.as_ref().ok()?.places.get(platform));
        place.map_or_else(|| under(&self.base, file), |place| under(place, name))
    }

    pub fn listing(&self, client: &Client) -> Result<&Listing> {
        let read = || self.read_listing(client).map_err(|cause| cause.to_string());
        Ok(self.listing.get_or_init(read).as_ref().map_err(String::clone)?)
    }

    fn read_listing(&self, client: &Client) -> Result<Listing> {
        let mut listing = Listing::default();
        for platform in PLATFORMS {
            let index = match self.read_index(client, platform)? {
                Some(index) => index,
                None if platform != "noarch" => continue,
                None => {
                    return Err(
                        format!("{} is not a conda channel: it has no noarch/repodata.json", self.name()).into()
                    );
                }
            };
            if let Some(place) = index.info.and_then(|info| info.base_url) {
                let mut place = under(&self.base, &format!("{platform}/")).join(&place)?;
                if place.origin() == self.base.origin() {
                    _ = (place.set_username(self.base.username()), place.set_password(self.base.password()));
                }
                listing.places.insert(platform, place);
            }
            for (file, record) in index.packages.into_iter().chain(index.newer) {
                let stem = file.trim_end_matches(".conda").trim_end_matches(".tar.bz2");
                let name = stem.rsplitn(3, '-').last().unwrap_or_default();
                listing.builds.entry(name).or_default().insert((platform, stem), (file, record));
            }
        }
        Ok(listing)
    }

    /// Not every server has the compressed index, and they say so in many ways.
    fn read_index(&self, client: &Client, platform: &str) -> Result<Option<Index<'static>>> {
        let mut failure = None;
        for name in ["repodata.json.zst", "repodata.json"] {
            let address = under(&self.base, &format!("{platform}/{name}"));
            let kept =
                client.cache.join(format!("index-{}", hex(&compute_bytes_digest::<Sha256>(shown(&address))[..8])));
            let parse = |bytes: &[u8]| {
                let text = if name.ends_with(".zst") { zstd::decode_all(bytes).ok()? } else { bytes.to_vec() };
                serde_json::from_slice::<Index>(text.leak()).ok()
            };
            // The file has the server's tag for a first line.
            let old = fs::read(&kept).unwrap_or_default();
            let mut parts = old.splitn(2, |&byte| byte == b'\n');
            let (tag, old) = (parts.next().and_then(|tag| str::from_utf8(tag).ok()), parts.next());
            let mut reply = client.network.download(&address, old.and(tag), &client.cache)?;
            if let Reply::Unchanged = reply {
                match old.and_then(parse) {
                    None => reply = client.network.download(&address, None, &client.cache)?,
                    index => return Ok(index),
                }
            }
            match reply {
                Reply::Copied(mut file, tag) => {
                    let mut bytes = Vec::new();
                    file.read_to_end(&mut bytes)?;
                    let Some(index) = parse(&bytes) else {
                        failure = Some(format!("{} is damaged, or is not an index", shown(&address)));
                        continue;
                    };
                    if let Some(tag) = tag {
                        let draft = tempfile::NamedTempFile::new_in(&client.cache)?;
                        fs::write(&draft, [tag.as_bytes(), b"\n", &bytes].concat())?;
                        draft.persist(kept)?;
                    }
                    return Ok(Some(index));
                }
                Reply::Refused(status) if name.ends_with(".json") => failure = Some(refusal(&address, status)),
                _ => {}
            }
        }
        failure.map_or(Ok(None), |failure| Err(failure.into()))
    }
}
