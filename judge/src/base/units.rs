//! Times and sizes, as people type and read them.

use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

pub const MIN_TIME_LIMIT: Duration = Duration::from_millis(1);
pub const MAX_TIME_LIMIT: Duration = Duration::from_secs(3600);
pub const MAX_SIZE_LIMIT: u64 = 1024 * GIB;

/// What one run of a program may use. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Limits {
    /// CPU time of all threads and children.
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Limits {
    pub const SOLUTION: Self = Self { time: Duration::from_secs(2), memory: GIB, output: 256 * MIB };
    /// The limits of a problem's own programs.
    pub const TOOL: Self = Self { time: Duration::from_secs(10), memory: 2 * GIB, output: 2 * GIB };
    pub const BUILD: Self = Self { time: Duration::from_secs(60), memory: 2 * GIB, output: GIB };

    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}

fn is_time_limit(time: &Duration) -> bool {
    (MIN_TIME_LIMIT..=MAX_TIME_LIMIT).contains(time)
}

/// That many seconds, if they make sense as a time limit.
pub fn time_limit(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds).ok().filter(is_time_limit)
}

pub fn is_size_limit(bytes: &u64) -> bool {
    (MIB..=MAX_SIZE_LIMIT).contains(bytes)
}

/// Reads `1.5s`, `500ms` or a bare number of seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let text = text.trim();
    let time = match text.parse::<f64>() {
        Ok(seconds) if seconds >= 100.0 && seconds.is_finite() => {
            return Err(format!("`{text}` needs a unit: write {text}ms or {text}s"));
        }
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(is_time_limit)
        .ok_or_else(|| "expected a time from 1ms to 1h, such as 1.5s or 500ms".to_owned())
}

/// Reads `256M`, `1.5GiB` or a bare number of MiB. Every unit is a power of 1024.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = match &text[number.len()..] {
        "k" | "kb" | "kib" => Some(KIB),
        "" | "m" | "mb" | "mib" => Some(MIB),
        "g" | "gb" | "gib" => Some(GIB),
        _ => None,
    };
    unit.zip(number.trim().parse::<f64>().ok())
        .map(|(unit, number)| (number * unit as f64) as u64)
        .filter(is_size_limit)
        .ok_or_else(|| "expected a size from 1M to 1024G, such as 256M or 1G".to_owned())
}

/// Milliseconds, to the microsecond.
pub fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// `0.6 ms`, `42 ms`, `1.25 s`.
pub fn show_millis(ms: f64) -> String {
    match ms {
        ..9.95 => format!("{} ms", rounded(ms, 1)),
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{} s", rounded(ms / 1000.0, 2)),
    }
}

pub fn show_time(time: Duration) -> String {
    show_millis(millis(time))
}

/// `12 B`, `3.5 KiB`, `256 MiB`.
pub fn show_size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        ..KIB => (1, "B"),
        KIB..MIB => (KIB, "KiB"),
        MIB..GIB => (MIB, "MiB"),
        GIB.. => (GIB, "GiB"),
    };
    let amount = bytes as f64 / unit as f64;
    format!("{} {name}", rounded(amount, usize::from(amount < 100.0)))
}

/// A number with at most `digits` decimals, and no trailing zeros.
pub fn rounded(number: f64, digits: usize) -> String {
    let text = format!("{number:.digits$}");
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

/// `1 case`, `2 cases`.
pub fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn times_and_sizes_read_as_people_write_them() {
        assert_eq!(parse_time("1.5s"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_time("2"), Ok(Duration::from_secs(2)));
        assert_eq!(parse_size("256M"), Ok(256 * MIB));
        assert_eq!(parse_size("1.5 GiB"), Ok(1536 * MIB));
        assert_eq!(parse_size("64"), Ok(64 * MIB));
    }

    #[test]
    fn senseless_or_ambiguous_amounts_are_refused() {
        for text in ["0", "-1", "nan", "inf", "1000", "2 days", ""] {
            assert!(parse_time(text).is_err(), "{text}");
        }
        for text in ["0", "-1M", "nan", "256X", "268435456", ""] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

        #[test]
        fn whole_amounts_are_read_exactly(amount in 1u64..100_000) {
            prop_assert_eq!(parse_time(&format!("{amount}ms")), Ok(Duration::from_millis(amount)));
            prop_assert_eq!(parse_size(&format!("{amount}MiB")), Ok(amount * MIB));
        }

        #[test]
        fn whatever_is_accepted_is_in_range(text in "[0-9.eé -]{0,8}[a-zA-Z]{0,3}") {
            prop_assert!(parse_time(&text).map_or(true, |time| !time.is_zero() && time <= MAX_TIME_LIMIT));
            prop_assert!(parse_size(&text).map_or(true, |size| (MIB..=MAX_SIZE_LIMIT).contains(&size)));
        }
    }
}
