//! The commands that move time: on, back, and until something happens.

use super::session::{Done, Session};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::tools::overflow::Overflow;
use crate::tools::text::{amount, count, grouped};
use crate::world::World;

/// Runs are deterministic, so going back is a restore and a replay of at most this many ticks.
const SNAPSHOT_EVERY: u64 = 250;
/// `:until` and `:run` give up after this many ticks.
const LONGEST_WAIT: u64 = 1_000;

impl Session<'_> {
    pub fn tick(&mut self, text: &str) -> Done {
        self.advance(ticks(text)?, |_| Ok(false))?;
        if self.world.is_idle() {
            self.screen.note(&format!("at tick {}, nothing more can happen", self.world.now()));
        }
        Ok(())
    }

    pub fn until(&mut self, condition: &str) -> Done {
        let holds = |world: &mut World| -> Result<_, Diagnostics> {
            Ok(world.query_text(condition)?.next().transpose()?)
        };
        let (mut answer, mut idle_since) = (holds(self.world)?, None);
        if answer.is_none() {
            self.advance(LONGEST_WAIT, |world| {
                answer = holds(world)?;
                idle_since = idle_since.or(Some(world.now())).filter(|_| world.is_idle());
                Ok(answer.is_some())
            })?;
        }
        let Some(answer) = answer else {
            // An idle world ran on only in case the condition reads the clock.
            idle_since.into_iter().try_for_each(|tick| self.rewind(tick))?;
            self.note_giving_up("it does not hold", idle_since.is_some());
            return Ok(());
        };
        self.screen.note(&format!("it holds at tick {}", self.world.now()));
        if answer.has_bindings() {
            self.screen.line(&format!("{answer}."));
        }
        Ok(())
    }

    pub fn run(&mut self, text: &str) -> Done {
        let (npc, steps) = self.actor_and_rest(text)?;
        let steps = self.world.parse(steps)?;
        self.world.order(&npc, &steps)?;
        let order = self.world.queues(&npc).into_iter().next();
        let order = order.map(|queue| (queue.goal, queue.priority));
        let has_ended = |world: &mut World| {
            world.queues(&npc).into_iter().all(|queue| Some((queue.goal, queue.priority)) != order)
        };
        self.advance(LONGEST_WAIT, |world| Ok(has_ended(world) || world.is_idle()))?;
        if !has_ended(self.world) {
            self.note_giving_up("the steps have not ended", self.world.is_idle());
        }
        Ok(())
    }

    fn note_giving_up(&mut self, state: &str, is_idle: bool) {
        let reason = if is_idle { ", and nothing more can happen" } else { "" };
        self.screen.note(&format!("at tick {} {state}{reason}", self.world.now()));
    }

    pub fn more(&mut self, text: &str) -> Done {
        let npc = if text.is_empty() { None } else { Some(self.actor_and_rest(text)?.0) };
        self.repl.overflow.show_held(npc.as_ref(), &mut self.screen);
        Ok(())
    }

    /// Ticks up to `most` times, until `is_enough` or an interruption. A long story is cut short
    /// only for a person, as a program that reads it needs every line.
    fn advance(
        &mut self,
        most: u64,
        is_enough: impl FnMut(&mut World) -> Result<bool, Diagnostics>,
    ) -> Done {
        let transcript = &mut self.repl.transcript;
        transcript.overflow = transcript.options.is_attended.then(Overflow::default);
        let done = self.run_ticks(most, is_enough);
        self.repl.overflow = self.repl.transcript.overflow.take().unwrap_or_default();
        self.repl.overflow.finish(&mut self.screen);
        if self.screen.host.is_interrupted() {
            self.screen.note(&format!("interrupted after tick {}", self.world.now()));
        }
        done
    }

    fn run_ticks(
        &mut self,
        most: u64,
        mut is_enough: impl FnMut(&mut World) -> Result<bool, Diagnostics>,
    ) -> Done {
        for done in 0..most {
            if done % SNAPSHOT_EVERY == 0 {
                self.repl.past.push(self.world.snapshot());
            }
            let events = self.screen.host.tick(self.world);
            if let Some(events) = &events {
                self.repl.transcript.show(self.world, events, self.screen.host);
            }
            let is_stopped = self.screen.host.is_interrupted() || events.is_none();
            if is_stopped || self.world.halted().is_some() || is_enough(self.world)? {
                break;
            }
            self.screen
                .host
                .progress(&|| format!("tick {}", grouped(self.world.now().unsigned_abs())));
        }
        Ok(())
    }

    pub fn back(&mut self, text: &str) -> Done {
        let now = self.world.now();
        let Some(earliest) = self.repl.past.earliest_tick().filter(|earliest| *earliest < now)
        else {
            let help = "it rewinds the ticks run here since the last :restore or :reset";
            return Err(Diagnostic::error("usage", "there is no earlier tick to go back to")
                .help(help)
                .into());
        };
        let wanted = now.saturating_sub_unsigned(ticks(text)?);
        let target = wanted.max(earliest);
        self.rewind(target)?;
        let limit = if target > wanted { ", the earliest that is kept" } else { "" };
        let distance = count(now - target, "tick");
        self.screen.note(&format!("went back {distance} to tick {target}{limit}"));
        Ok(())
    }

    fn rewind(&mut self, target: i64) -> Done {
        let is_kept = self.repl.past.earliest_tick().is_some_and(|earliest| earliest <= target);
        if !is_kept || target >= self.world.now() {
            return Ok(());
        }
        let Some(snapshot) =
            std::iter::from_fn(|| self.repl.past.pop()).find(|one| one.now() <= target)
        else {
            return Ok(());
        };
        let losses = self.world.restore_snapshot(&snapshot);
        self.repl.past.push(snapshot);
        self.screen.host.diagnostics(&losses?);
        for _ in self.world.now()..target {
            self.world.tick(&mut (), None);
        }
        Ok(())
    }

    pub fn trace(&mut self, text: &str) -> Done {
        (self.repl.transcript.options.trace, self.repl.transcript.only) = match text {
            "" => (!self.repl.transcript.options.trace, None),
            "on" | "off" => (text == "on", None),
            _ => (true, Some(self.npc(text)?)),
        };
        self.world.set_detail(self.repl.detail());
        self.screen.note(&match (self.repl.transcript.options.trace, &self.repl.transcript.only) {
            (_, Some(npc)) => format!("the trace is on for {}", self.world.write(npc)),
            (on, None) => format!("the trace is {}", if on { "on" } else { "off" }),
        });
        Ok(())
    }
}

fn ticks(text: &str) -> Result<u64, Diagnostic> {
    let wrong = |_| {
        Diagnostic::error("usage", "that is not a number of ticks").help("write one such as 10")
    };
    if text.is_empty() { Ok(1) } else { amount(text).map_err(wrong) }
}
