//! The proleptic Gregorian calendar, and time zones.

const DAY: i64 = 86_400;

/// The days from 1970-01-01 to the first of `month` (from 0, and any size) in `year`.
pub fn days_before(year: i64, month: i64) -> i64 {
    // Years start in March here, which puts the leap day last.
    let months = year * 12 + month - 2;
    let (year, month) = (months.div_euclid(12), months.rem_euclid(12));
    year * 365 + year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400) + (153 * month + 2) / 5 - 719_468
}

/// A zone's short name. One is made for each element of a vector of times, so it is kept off the heap.
#[derive(Clone, Debug, Default)]
pub struct Abbreviation(smallvec::SmallVec<[u8; 16]>);

impl From<&str> for Abbreviation {
    fn from(name: &str) -> Self {
        Self(smallvec::SmallVec::from_slice(name.as_bytes()))
    }
}

impl std::ops::Deref for Abbreviation {
    type Target = str;

    fn deref(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }
}

/// A reading of a clock and a calendar. Fields may be out of range until it is normalised.
#[derive(Clone, Debug, Default)]
pub struct Civil {
    pub year: i64,
    /// From 0.
    pub month: i64,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: f64,
    /// Negative if it is not known.
    pub summer: i32,
    /// Seconds east of Greenwich.
    pub offset: Option<i32>,
    pub zone: Abbreviation,
}

impl Civil {
    /// What a clock in Greenwich reads at `time`.
    pub fn at(time: f64) -> Option<Self> {
        if time.is_nan() || time.abs() > 6e16 {
            return None;
        }
        let whole = time.floor() as i64;
        let (days, seconds) = (whole.div_euclid(DAY), whole.rem_euclid(DAY));
        // Cycles of 400 years, in which each year starts in March.
        let (cycle, in_cycle) = ((days + 719_468).div_euclid(146_097), (days + 719_468).rem_euclid(146_097) as u32);
        let year = (in_cycle - in_cycle / 1460 + in_cycle / 36_524 - in_cycle / 146_096) / 365;
        let in_year = in_cycle - (365 * year + year / 4 - year / 100);
        let month = (5 * in_year + 2) / 153;
        Some(Self {
            year: 400 * cycle + i64::from(year + (month + 2) / 12),
            month: ((month + 2) % 12).into(),
            day: (in_year - (153 * month + 2) / 5 + 1).into(),
            hour: seconds / 3600,
            minute: seconds / 60 % 60,
            second: (seconds % 60) as f64 + (time - time.floor()),
            ..Self::default()
        })
    }

    pub fn days(&self) -> i64 {
        days_before(self.year, self.month) + self.day - 1
    }

    /// The time at which a clock in Greenwich reads this.
    pub fn seconds(&self) -> f64 {
        (self.days() * DAY + self.hour * 3600 + self.minute * 60) as f64 + self.second
    }

    /// From 0 for Sunday.
    pub fn weekday(&self) -> i64 {
        (self.days() + 4).rem_euclid(7)
    }

    /// From 0.
    pub fn day_of_year(&self) -> i64 {
        self.days() - days_before(self.year, 0)
    }

    /// The year and the week in ISO 8601, where a week belongs to the year of its Thursday.
    pub fn iso_week(&self) -> (i64, i64) {
        let thursday = Self::at(((self.days() + 3 - (self.weekday() + 6) % 7) * DAY) as f64).unwrap_or_default();
        (thursday.year, thursday.day_of_year() / 7 + 1)
    }

    pub fn is_valid(&self) -> bool {
        let month_length = || days_before(self.year, self.month + 1) - days_before(self.year, self.month);
        (0..12).contains(&self.month)
            && ((1..=28).contains(&self.day) || (1..=month_length()).contains(&self.day))
            && ((0..24).contains(&self.hour) || self.hour == 24 && self.minute == 0 && self.second == 0.0)
            && (0..60).contains(&self.minute)
            && (0.0..62.0).contains(&self.second)
    }
}

pub struct Zone {
    rules: Option<tz::TimeZone>,
    name: String,
}

impl Zone {
    /// The zone called `name`, or the system's if that is empty. An unknown zone keeps Greenwich time, with a warning.
    pub fn named(rt: &crate::eval::Runtime, name: &str) -> Self {
        let rules = match name {
            "UTC" | "GMT" => None,
            "" => tz::TimeZone::local().ok(),
            _ => crate::os::find_zone(rt.process(), name, &crate::package::prefix_folders(rt, "share/zoneinfo"))
                .or_else(|| {
                    rt.heap.warn(format!("unknown timezone '{name}'"));
                    None
                }),
        };
        let letters = name.split(|letter: char| !letter.is_ascii_alphabetic()).next().filter(|start| !start.is_empty());
        Self { rules, name: letters.unwrap_or("UTC").to_owned() }
    }

    /// The offset, whether it is summer time, and the abbreviation at `time`.
    pub fn rule(&self, time: f64) -> (i32, bool, &str) {
        match self.rules.as_ref().and_then(|rules| rules.find_local_time_type(time.floor() as i64).ok()) {
            Some(rule) => (rule.ut_offset(), rule.is_dst(), rule.time_zone_designation()),
            None => (0, false, &self.name),
        }
    }

    /// The abbreviations of standard and of summer time in recent years.
    pub fn abbreviations(&self) -> [&str; 2] {
        let [january, july] = [0, 6].map(|month| self.rule((days_before(2022, month) * DAY) as f64));
        if january.1 { [july.2, january.2] } else { [january.2, july.2] }
    }

    pub fn civil(&self, time: f64) -> Option<Civil> {
        let (offset, summer, zone) = self.rule(time);
        let civil = Civil::at(time + f64::from(offset))?;
        Some(Civil { summer: summer.into(), offset: Some(offset), zone: zone.into(), ..civil })
    }

    /// The time at which clocks here read `civil`. Its summer flag chooses when they read it twice.
    pub fn time(&self, civil: &Civil) -> f64 {
        let reading = civil.seconds();
        if self.rules.is_none() {
            return reading;
        }
        let near = [-1, 1, -180, 180].map(|days| self.rule(reading + (days * DAY) as f64));
        let fits = |rule: &&(i32, bool, &str)| self.rule(reading - f64::from(rule.0)).0 == rule.0;
        let wanted = near.iter().find(|rule| civil.summer >= 0 && rule.1 == (civil.summer > 0));
        reading - f64::from(wanted.or(near[..2].iter().find(fits)).unwrap_or(&near[1]).0)
    }
}
