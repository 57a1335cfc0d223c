//! Ctrl-C and SIGTERM, as flags that loops and the solver look at.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// What shells report for a program that Ctrl-C ended.
pub const STATUS: u8 = 130;

#[derive(Clone, Default)]
pub struct Interrupt {
    pressed: Arc<AtomicBool>,
    patient: Arc<AtomicBool>,
    /// Stops the solver at once.
    pub abort: Arc<AtomicBool>,
}

impl Interrupt {
    /// Starts catching Ctrl-C. If a press is not heeded, the next one ends the process.
    pub fn listen(&self) {
        let Interrupt { pressed, patient, abort } = self.clone();
        // Without a handler Ctrl-C ends the process, which is a fair way to fail.
        let _ = ctrlc::set_handler(move || {
            let urgent = pressed.swap(true, Relaxed) || !patient.load(Relaxed);
            if urgent && abort.swap(true, Relaxed) {
                std::process::exit(STATUS.into());
            }
        });
    }

    /// Lets a tick end before the first press counts, since a turn cut short loses its queue.
    pub fn be_patient(&self) {
        self.patient.store(true, Relaxed);
    }

    pub fn is_pressed(&self) -> bool {
        self.pressed.load(Relaxed)
    }

    pub fn reset(&self) {
        for flag in [&self.pressed, &self.patient, &self.abort] {
            flag.store(false, Relaxed);
        }
    }
}

/// Makes SIGTERM do whatever Ctrl-C does. Call it before any other thread starts.
///
/// `ctrlc` can catch SIGTERM itself, but only together with SIGHUP, which would defeat `nohup`.
#[cfg(unix)]
pub fn treat_sigterm_as_ctrl_c() {
    use std::time::{Duration, Instant};

    use nix::sys::signal::{SigSet, Signal, kill};
    use nix::unistd::Pid;

    /// `timeout` signals a process and then its group. Signals this close are one request.
    const ECHO: Duration = Duration::from_millis(500);

    let sigterm = SigSet::from(Signal::SIGTERM);
    let forward = move || {
        let mut last: Option<Instant> = None;
        while sigterm.wait().is_ok() {
            if last.is_none_or(|last| last.elapsed() > ECHO) {
                last = Some(Instant::now());
                let _ = kill(Pid::this(), Signal::SIGINT);
            }
        }
    };
    // If this cannot be set up, SIGTERM ends the process, which is a fair way to fail.
    if sigterm.thread_block().is_ok() && std::thread::Builder::new().spawn(forward).is_err() {
        let _ = sigterm.thread_unblock();
    }
}

#[cfg(not(unix))]
pub fn treat_sigterm_as_ctrl_c() {}
