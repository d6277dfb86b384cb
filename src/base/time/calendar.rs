//! The proleptic Gregorian calendar, and time zones.

use crate::heap::{Heap, Sexp};
use crate::native;
use std::cell::Cell;

const DAY: i64 = 86_400;

/// The days from 1970-01-01 to the first of `month` (from 0, and any size) in `year`.
#[inline]
pub fn days_before(year: i64, month: i64) -> i64 {
    // Years start in March here, which puts the leap day last.
    // Whole cycles of 400 years are added, so that the divisions need no signs.
    const CYCLES: i64 = 1 << 30;
    let months = ((year + 400 * CYCLES) * 12 + month - 2) as u64;
    let (year, month) = (months / 12, months % 12);
    (year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5) as i64 - 719_468 - 146_097 * CYCLES
}

/// `time.floor()`, which would be a call where the processor is not known to have an instruction for it.
#[inline]
fn whole_seconds(time: f64) -> i64 {
    (time as i64).saturating_sub(i64::from(time as i64 as f64 > time))
}

/// A reading of a clock and a calendar. Fields may be out of range until it is normalised.
#[derive(Clone, Copy, Debug, Default)]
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
    /// The zone's short name, as a `CHARSXP`.
    pub zone: Option<Sexp>,
}

impl Civil {
    /// What a clock in Greenwich reads at `time`.
    #[inline]
    pub fn at(time: f64) -> Option<Self> {
        if time.is_nan() || time.abs() > 6e16 {
            return None;
        }
        let whole = whole_seconds(time);
        let (days, seconds) = (whole.div_euclid(DAY), whole.rem_euclid(DAY) as u32);
        // Cycles of 400 years, in which each year starts in March.
        let (cycle, in_cycle) = ((days + 719_468).div_euclid(146_097), (days + 719_468).rem_euclid(146_097) as u32);
        let year = (in_cycle - in_cycle / 1460 + in_cycle / 36_524 - in_cycle / 146_096) / 365;
        let in_year = in_cycle - (365 * year + year / 4 - year / 100);
        let month = (5 * in_year + 2) / 153;
        Some(Self {
            year: 400 * cycle + i64::from(year + (month + 2) / 12),
            month: ((month + 2) % 12).into(),
            day: (in_year - (153 * month + 2) / 5 + 1).into(),
            hour: (seconds / 3600).into(),
            minute: (seconds / 60 % 60).into(),
            second: f64::from(seconds % 60) + (time - whole as f64),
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
    /// The address of the abbreviation that was last wanted, and its `CHARSXP`.
    last_name: Cell<(*const u8, Sexp)>,
}

impl Zone {
    /// The zone called `name`, or the system's if that is empty. An unknown zone keeps Greenwich time, with a warning.
    pub fn named(rt: &crate::eval::Runtime, name: &str) -> Self {
        let rules = match name {
            "UTC" | "GMT" => None,
            "" => tz::TimeZone::local().ok(),
            _ => crate::os::find_zone(native::process(rt), name, &crate::package::prefix_folders(rt, "share/zoneinfo"))
                .or_else(|| {
                    rt.heap.warn(format!("unknown timezone '{name}'"));
                    None
                }),
        };
        let letters = name.split(|letter: char| !letter.is_ascii_alphabetic()).next().filter(|start| !start.is_empty());
        Self { rules, name: letters.unwrap_or("UTC").to_owned(), last_name: Cell::new((std::ptr::null(), Sexp::NIL)) }
    }

    /// The offset, whether it is summer time, and the abbreviation at `time`.
    #[inline]
    pub fn rule(&self, time: f64) -> (i32, bool, &str) {
        match self.rules.as_ref().and_then(|rules| rules.find_local_time_type(whole_seconds(time)).ok()) {
            Some(rule) => (rule.ut_offset(), rule.is_dst(), rule.time_zone_designation()),
            None => (0, false, &self.name),
        }
    }

    /// The abbreviations of standard and of summer time in recent years.
    pub fn abbreviations(&self) -> [&str; 2] {
        let [january, july] = [0, 6].map(|month| self.rule((days_before(2022, month) * DAY) as f64));
        if january.1 { [july.2, january.2] } else { [january.2, july.2] }
    }

    /// One of the zone's own abbreviations as a `CHARSXP`, which is a temporary.
    #[inline]
    pub fn chars(&self, h: &Heap, abbreviation: &str) -> Sexp {
        if self.last_name.get().0 != abbreviation.as_ptr() {
            self.last_name.set((abbreviation.as_ptr(), h.chars(abbreviation)));
        }
        self.last_name.get().1
    }

    #[inline]
    pub fn civil(&self, h: &Heap, time: f64) -> Option<Civil> {
        let (offset, summer, zone) = self.rule(time);
        let civil = Civil::at(time + f64::from(offset))?;
        Some(Civil { summer: summer.into(), offset: Some(offset), zone: Some(self.chars(h, zone)), ..civil })
    }

    /// The time at which clocks here read `civil`. Its summer flag chooses when they read it twice.
    #[inline]
    pub fn time(&self, civil: &Civil) -> f64 {
        if self.rules.is_none() { civil.seconds() } else { self.time_by_rules(civil) }
    }

    /// The rule that is in force when clocks here read `civil`.
    #[inline]
    pub fn rule_for(&self, civil: &Civil) -> (i32, bool, &str) {
        self.rule(if self.rules.is_none() { 0.0 } else { self.time_by_rules(civil) })
    }

    fn time_by_rules(&self, civil: &Civil) -> f64 {
        let reading = civil.seconds();
        let near = [-1, 1, -180, 180].map(|days| self.rule(reading + (days * DAY) as f64));
        let fits = |rule: &&(i32, bool, &str)| self.rule(reading - f64::from(rule.0)).0 == rule.0;
        let is_wanted = |rule: &&(i32, bool, &str)| civil.summer < 0 || rule.1 == (civil.summer > 0);
        let exact = near[..2].iter().filter(is_wanted).find(fits);
        // A flag that contradicts the rule in force asks for the nearest rule that has it.
        let flagged = || near.iter().find(is_wanted).filter(|_| civil.summer >= 0);
        reading - f64::from(exact.or_else(flagged).or_else(|| near[..2].iter().find(fits)).unwrap_or(&near[1]).0)
    }
}
