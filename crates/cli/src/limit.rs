//! What ends a check early: Ctrl-C, and `--time-limit`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use offerlab_scenario::parse_duration;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::terminal::error;

const LONGEST_TIME: Duration = Duration::from_secs(365 * 24 * 3600);

/// A bare number is seconds.
pub(crate) fn time(text: &str) -> Result<Duration, &'static str> {
    let written = parse_duration(text).or_else(|_| parse_duration(&format!("{text}s"))).ok();
    let time = written.map(|time| Duration::from_millis(time.0)).filter(|time| !time.is_zero());
    time.map(|time| time.min(LONGEST_TIME))
        .ok_or("write a time above zero, such as 500ms, 90s or 5m")
}

/// A flag that a signal or the end of `time` sets. A signal after that ends the process.
pub(crate) fn stop_flag(time: Option<Duration>) -> Result<Arc<AtomicBool>, String> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, stop.clone())
            .and_then(|_| flag::register(signal, stop.clone()))
            .map_err(|cause| error(&cause.to_string()))?;
    }
    if let Some((time, stop)) = time.zip(Some(stop.clone())) {
        let alarm = move || {
            thread::sleep(time);
            stop.store(true, Ordering::Relaxed);
        };
        thread::Builder::new().spawn(alarm).map_err(|cause| error(&cause.to_string()))?;
    }
    Ok(stop)
}
