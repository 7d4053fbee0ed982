//! `--memory`, `--timeout` and `--threads`, and their defaults.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::Args;

use crate::base::Limits;

#[derive(Args)]
pub struct LimitArguments {
    /// Stop beyond this much memory, such as 500M or 8G [default: 80% of what is free]
    #[arg(long, global = true, help_heading = "Limits", value_name = "SIZE", value_parser = size)]
    memory: Option<usize>,
    /// Stop after so many seconds
    #[arg(long, global = true, help_heading = "Limits", value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How many threads may work at once [default: one for each core]
    #[arg(long, global = true, help_heading = "Limits", value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl LimitArguments {
    pub fn limits(&self) -> Limits {
        Limits {
            memory: Some(self.memory.unwrap_or_else(super::memory::default_limit)),
            timeout: self.timeout,
            threads: self
                .threads
                .or_else(|| std::thread::available_parallelism().ok())
                .map_or(1, NonZeroUsize::get),
        }
    }
}

/// Bytes, with an optional unit that is a power of 1024.
pub(super) fn size(text: &str) -> Result<usize, String> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == unit);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => Ok((number * 1024f64.powi(power as i32)) as usize),
        _ => Err("expected a size such as 500M or 8G".to_owned()),
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a positive number of seconds, such as 30 or 0.5".to_owned())
}

#[cfg(test)]
mod tests {
    use super::size;

    #[test]
    fn sizes_take_the_usual_units() {
        for text in ["1536M", "1.5G", "1.5 GiB", "1536mb", "1572864 kB", "1610612736"] {
            assert_eq!(size(text), Ok(1536 << 20), "{text}");
        }
        for text in ["", "G", "-1G", "0", "12 parsecs", "max"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
