//! Units of time and of data. Any other unit, such as "parcels", only counts things.

/// The sizes of a second and of a bit. A formula is sound in its units if its result is the same
/// whichever sizes these are given.
#[derive(Clone, Copy)]
pub struct Bases {
    pub second: f64,
    pub bit: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Size {
    Seconds(f64),
    Bits(f64),
}

/// A word of a unit, as it was written.
#[derive(Debug, Clone, PartialEq)]
struct Name {
    text: String,
    size: Option<Size>,
}

/// Such as "GB/camera/day".
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Unit {
    of: Option<Name>,
    per: Vec<Name>,
}

const YEAR: f64 = 365.0 * 86400.0;
/// How many words after one of the user's numbers can belong to its unit.
const REACH: usize = 6;

fn size(word: &str) -> Option<Size> {
    let singular = word.strip_suffix('s').filter(|rest| rest.len() > 2).unwrap_or(word);
    let seconds = match &*singular.to_lowercase() {
        "ms" | "millisecond" => 0.001,
        "s" | "sec" | "second" => 1.0,
        "min" | "minute" => 60.0,
        "h" | "hr" | "hrs" | "hour" => 3600.0,
        "day" => 86400.0,
        // As bills count them: 52 and 12 to the year.
        "wk" | "week" => YEAR / 52.0,
        "fortnight" => YEAR / 26.0,
        "mo" | "month" => YEAR / 12.0,
        "quarter" => YEAR / 4.0,
        "yr" | "year" | "annum" => YEAR,
        lower => {
            let (prefix, bits) = match singular.strip_suffix('B') {
                Some(prefix) => (prefix, 8.0),
                // People who type "40gb" mean bytes.
                None if singular == lower && lower.ends_with('b') => {
                    (lower.strip_suffix('b')?, 8.0)
                }
                None if lower.ends_with("byte") => (lower.strip_suffix("byte")?, 8.0),
                None => (lower.strip_suffix("bit").or(singular.strip_suffix('b'))?, 1.0),
            };
            let times = match &*prefix.to_lowercase() {
                "" if lower.len() > 1 => 1.0,
                "k" | "kilo" => 1e3,
                "m" | "mega" => 1e6,
                "g" | "giga" => 1e9,
                "t" | "tera" => 1e12,
                "ki" => 1024.0,
                "mi" => 1024f64.powi(2),
                "gi" => 1024f64.powi(3),
                "ti" => 1024f64.powi(4),
                _ => return None,
            };
            return Some(Size::Bits(times * bits));
        }
    };
    Some(Size::Seconds(seconds))
}

impl Name {
    /// The first of its words decides its size.
    fn new(words: &str) -> Option<Self> {
        let size = size(words.split_whitespace().next()?);
        Some(Self { text: words.trim().to_owned(), size })
    }

    fn seconds(&self) -> Option<f64> {
        if let Some(Size::Seconds(seconds)) = self.size { Some(seconds) } else { None }
    }

    fn scale(&self, bases: Bases) -> f64 {
        match self.size {
            Some(Size::Seconds(seconds)) => bases.second * seconds,
            Some(Size::Bits(bits)) => bases.bit * bits,
            None => 1.0,
        }
    }
}

impl Unit {
    /// As a formula has it, with a slash or "per" in a rate.
    pub fn written(words: &str) -> Self {
        let words = format!(" {words}").replace("bps", "bit/s").replace(" per ", "/");
        let mut names = words.split('/').map(Name::new);
        Self { of: names.next().flatten(), per: names.flatten().collect() }
    }

    /// The time and the data in the prose that follows a number, as in " GB of video a month".
    pub fn stated(prose: &str) -> Self {
        let prose = prose.replace("bps", "bit/s").replace('/', " per ");
        let clause = prose.split(['.', '?', '(']).next().unwrap_or_default();
        // In a table's row, the name of the next number's column comes before that number.
        let clause =
            clause.strip_suffix(": ").and_then(|it| it.rsplit_once("; ")).map_or(clause, |it| it.0);
        let words = clause.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let words: Vec<_> = words.take(REACH).collect();
        let measure = |word: &str| Name::new(word).filter(|name| name.size.is_some());
        let rates = words.windows(2).filter(|two| ["a", "an", "per"].contains(&two[0]));
        Self {
            of: words.first().and_then(|word| measure(word)),
            per: rates.filter_map(|two| measure(two[1])).collect(),
        }
    }

    /// This, with what the user's own words say in its place.
    pub fn corrected(self, stated: &Self) -> Self {
        Self {
            of: stated.of.clone().or(self.of),
            per: if stated.per.is_empty() { self.per } else { stated.per.clone() },
        }
    }

    /// Whether it only changes one unit into another when `value` stands before it, as "8 bits/byte" does.
    pub fn is_conversion(&self, value: f64) -> bool {
        let bases = Bases { second: 3.0, bit: 7.0 };
        value != 1.0 && (value * self.scale(bases) - 1.0).abs() < 0.03
    }

    /// Whether it divides a unit by itself, as "minutes/minute" does, which only hides that unit.
    pub fn is_void(&self) -> bool {
        self.of
            .as_ref()
            .is_some_and(|of| of.size.is_some() && self.per.iter().any(|per| per.size == of.size))
    }

    /// The seconds in the time that it measures, if it measures one.
    pub fn time(&self) -> Option<f64> {
        self.of.as_ref().and_then(Name::seconds)
    }

    /// The seconds in each time that it is a rate of.
    pub fn periods(&self) -> impl Iterator<Item = f64> {
        self.per.iter().filter_map(Name::seconds)
    }

    /// The words that it is a rate of, but for times and sizes.
    pub fn things(&self) -> impl Iterator<Item = &str> {
        self.per.iter().filter(|name| name.size.is_none()).map(|name| &*name.text)
    }

    /// Takes the time that it measures for a count of things, as in "15 days × £430".
    pub fn count_time(&mut self) {
        if let Some(name) = self.of.as_mut().filter(|name| name.seconds().is_some()) {
            name.size = None;
        }
    }

    pub fn scale(&self, bases: Bases) -> f64 {
        let of = self.of.as_ref().map_or(1.0, |name| name.scale(bases));
        self.per.iter().fold(of, |scale, name| scale / name.scale(bases))
    }

    /// A long time in the largest of minutes and hours of which there are two or more.
    pub fn readable(&self, value: f64) -> (f64, Self) {
        let Some(own) = self.time().filter(|_| self.per.is_empty()) else {
            return (value, self.clone());
        };
        let larger = [("hours", 3600.0), ("minutes", 60.0)].into_iter();
        let mut larger = larger.filter(|it| it.1 > own && value * own >= 2.0 * it.1);
        larger.next().map_or((value, self.clone()), |it| (value * own / it.1, Self::written(it.0)))
    }

    /// As it stands after a number.
    pub fn suffix(&self) -> String {
        let of = self.of.iter().map(|name| format!(" {}", name.text));
        of.chain(self.per.iter().map(|name| format!("/{}", name.text))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_gives_only_its_times_and_sizes() {
        for (prose, unit) in [
            (" GB of video traffic a month.", " GB/month"),
            (" per school per month. A day", "/month"),
            (" photographs an hour", "/hour"),
            (" Mbps down", " Mbit/s"),
            ("; unit: per GB per month", "/GB/month"),
            (" flats. Each day", ""),
            (" lamb chops", ""),
            (" vans go out every day", ""),
            ("; texts per month: ", ""),
        ] {
            assert_eq!(Unit::stated(prose).suffix(), unit, "{prose}");
        }
    }

    #[test]
    fn sizes_are_read_by_name_and_by_symbol() {
        let bases = Bases { second: 1.0, bit: 1.0 };
        for (unit, scale) in [
            ("gigabytes", 8e9),
            ("MB/frame", 8e6),
            ("Mb/s", 1e6),
            ("gb", 8e9),
            ("KiB", 8192.0),
            ("kbit per minute", 1e3 / 60.0),
            ("hours of tape", 3600.0),
            ("buses", 1.0),
        ] {
            assert_eq!(Unit::written(unit).scale(bases), scale, "{unit}");
        }
    }

    #[test]
    fn a_long_time_is_given_in_a_larger_unit() {
        for (value, unit, expected) in [
            (3600.0, "seconds", "60 minutes"),
            (540.0, "minutes", "9 hours"),
            (90.0, "minutes", "90 minutes"),
            (400.0, "minutes/day", "400 minutes/day"),
        ] {
            let (value, unit) = Unit::written(unit).readable(value);
            assert_eq!(format!("{value}{}", unit.suffix()), expected);
        }
    }
}
