//! A line of the checker's log, in terms of the package's own files.

use super::Package;
use super::units::{Kind, Unit};
use super::varying;
use serde_json::Value;
use std::path::{Component, Path, PathBuf};

/// The role of the place where the running routine starts.
pub const ROUTINE: &str = "in the routine at";

#[derive(Clone, PartialEq)]
pub struct Frame {
    /// A path in the package, and a line.
    pub source: Option<(String, u64)>,
    pub function: String,
}

pub struct Place {
    pub role: String,
    /// Innermost first, and never empty: the frames in the package's own files, or else the first of any.
    pub frames: Vec<Frame>,
}

pub struct Finding {
    pub kind: String,
    pub problem: String,
    pub advice: String,
    pub routine: Option<String>,
    /// The first test that reaches it, with a line if that is known.
    pub test: String,
    /// The edge case that reaches it, if no test does.
    pub call: Option<String>,
    pub places: Vec<Place>,
    pub count: usize,
    /// Whether some place is in the package's code.
    pub is_own: bool,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl std::fmt::Display for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.source {
            Some((file, line)) => write!(f, "{file}:{line} ({})", self.function),
            None => f.write_str(&self.function),
        }
    }
}

impl Package {
    fn owns(&self, frame: &Value) -> bool {
        frame["library"] == crate::command::test::PROGRAM || self.binaries.iter().any(|file| frame["library"] == **file)
    }

    /// The longest end of a path in the build's folder that names one of the package's files.
    pub fn own_path(&self, built: &str) -> Option<String> {
        let mut parts = Vec::new();
        for part in Path::new(built).components() {
            match part {
                Component::ParentDir => _ = parts.pop(),
                Component::Normal(name) => parts.push(name),
                _ => {}
            }
        }
        let mut ends = (0..parts.len().saturating_sub(1)).map(|start| parts[start..].iter().collect::<PathBuf>());
        ends.find(|end| self.source.join(end).is_file()).map(|end| end.to_string_lossy().into_owned())
    }

    fn place(&self, place: &Value) -> Option<Place> {
        let all = place["frames"].as_array()?;
        let own_frame = |frame: &Value| {
            let source = (self.own_path(frame["file"].as_str()?)?, frame["line"].as_u64().filter(|&line| line > 0)?);
            Some(Frame { source: Some(source), function: text(&frame["function"]) })
        };
        let mut frames: Vec<Frame> = all.iter().filter(|frame| self.owns(frame)).filter_map(own_frame).collect();
        if frames.is_empty() {
            let frame = all.first()?;
            let file = frame["file"].as_str().and_then(|file| Path::new(file).file_name());
            let line = file.map(|file| format!(", {}:{}", file.display(), frame["line"])).unwrap_or_default();
            let function = format!("{} in {}{line}", text(&frame["function"]), text(&frame["library"]));
            frames.push(Frame { source: None, function });
        }
        Some(Place { role: text(&place["role"]), frames })
    }
}

impl Finding {
    pub fn new(line: &Value, unit: &Unit, package: &Package) -> Self {
        let places = line["places"].as_array().map_or(&[][..], Vec::as_slice);
        let mut frames = places.iter().filter_map(|place| place["frames"].as_array()).flatten();
        let is_unit = |file: &str| Path::new(file).file_name() == Path::new(&unit.file).file_name();
        let mut lines = line["lines"].as_array().into_iter().flatten().filter_map(|at| at.as_str()?.rsplit_once(':'));
        let number = lines.find(|at| is_unit(at.0)).and_then(|at| at.1.parse::<usize>().ok());
        let is_varied = unit.kind == Kind::Varied;
        Self {
            kind: text(&line["kind"]),
            problem: text(&line["problem"]),
            advice: text(&line["advice"]),
            routine: line["routine"].as_str().map(String::from),
            test: number.filter(|_| !is_varied).map_or(unit.file.clone(), |number| format!("{}:{number}", unit.file)),
            call: number.filter(|_| is_varied).and_then(|number| varying::call_at(unit, number)),
            places: places.iter().filter_map(|place| package.place(place)).collect(),
            count: 1,
            is_own: frames.any(|frame| package.owns(frame)),
        }
    }

    fn place(&self, role: &str) -> Option<&Place> {
        self.places.iter().find(|place| place.role == role)
    }

    /// The place to mend. A missing protection is mended where the object is made, whichever lines then use it.
    pub fn cause(&self) -> Option<&Place> {
        let is_own = |place: &&Place| place.frames[0].source.is_some();
        let made = self.place("collected at").and(self.place("allocated at")).filter(is_own);
        made.or(self.places.iter().find(is_own)).or(self.places.first())
    }

    /// The frames that all sightings of this bug have in common. The write to a shared value is not always seen, and
    /// an object that a helper makes is its caller's to protect.
    pub fn identity(&self) -> &[Frame] {
        let is_of_routine = ["shared-mutation", "protect-imbalance"].contains(&&*self.kind);
        let place = self.place(ROUTINE).filter(|_| is_of_routine).or(self.cause());
        let depth = if self.place("collected at").is_some() { 2 } else { 1 };
        place.map_or(&[], |place| &place.frames[..place.frames.len().min(depth)])
    }

    /// The line at which the function that lost an object got it, if it made it or had it made.
    fn obtained_at(&self) -> Option<&Frame> {
        let loser = &self.place("collected at")?.frames[0].function;
        self.place("allocated at")?.frames.iter().find(|frame| frame.function == *loser)
    }

    /// Whether the two are one bug.
    pub fn is_like(&self, other: &Self) -> bool {
        let share = |role: &str, depth: usize| {
            let frames = |finding: &Self| Some(finding.place(role)?.frames.iter().take(depth).cloned().collect());
            frames(self).is_some_and(|own: Vec<Frame>| own[0].source.is_some() && frames(other) == Some(own))
        };
        let are_collected = self.place("collected at").and(other.place("collected at")).is_some();
        (self.kind == other.kind || are_collected) && self.identity() == other.identity()
            // One line may lose objects that were made in several places, and several tools may see one access.
            || share("collected at", 2) && share("used at", 2)
            || share("collected at", 1) && self.obtained_at().is_some_and(|at| other.obtained_at() == Some(at))
            || share("at", 1)
    }

    /// Counts another sighting, and takes its places if it has more.
    pub fn absorb(&mut self, other: Self) {
        let count = self.count + other.count;
        if other.places.len() > self.places.len() && other.kind == self.kind && other.call == self.call {
            *self = other;
        }
        self.count = count;
    }
}
