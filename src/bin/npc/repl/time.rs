//! The commands that move time: on, back, and until something happens.

use npc::{Detail, World};

use super::session::{Done, Session};
use crate::failure::Failure;
use crate::limits::amount;
use crate::saves::Snapshot;
use crate::wording::{count, grouped};

/// Runs are deterministic, so going back is a restore and a replay of at most this many ticks.
const SNAPSHOT_EVERY: u64 = 250;
/// `:until` and `:run` give up after this many ticks.
const LONGEST_WAIT: u64 = 1_000;

impl Session<'_> {
    pub fn tick(&mut self, text: &str) -> Done {
        self.advance(ticks(text)?, |_| Ok(false))?;
        if self.world.is_idle() {
            self.console.note(&format!("at tick {}, nothing more can happen", self.world.now()));
        }
        Ok(())
    }

    pub fn until(&mut self, condition: &str) -> Done {
        let holds = |world: &mut World| -> Result<_, Failure> {
            Ok(world.query_text(condition)?.next().transpose()?)
        };
        let (mut answer, mut idle_since) = (holds(&mut self.world)?, None);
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
        self.console.note(&format!("it holds at tick {}", self.world.now()));
        if answer.has_bindings() {
            self.console.line(&format!("{answer}."));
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
        if !has_ended(&mut self.world) {
            self.note_giving_up("the steps have not ended", self.world.is_idle());
        }
        Ok(())
    }

    fn note_giving_up(&mut self, state: &str, is_idle: bool) {
        let reason = if is_idle { ", and nothing more can happen" } else { "" };
        self.console.note(&format!("at tick {} {state}{reason}", self.world.now()));
    }

    /// Ticks up to `most` times, until `is_enough` or Ctrl-C.
    fn advance(
        &mut self,
        most: u64,
        mut is_enough: impl FnMut(&mut World) -> Result<bool, Failure>,
    ) -> Done {
        self.project.interrupt.be_patient();
        for done in 0..most {
            if done % SNAPSHOT_EVERY == 0 {
                match Snapshot::of(&mut self.world) {
                    Ok(snapshot) => self.past.push(snapshot),
                    // Replaying across a gap would skip what was typed in it.
                    Err(_) => self.past = Default::default(),
                }
            }
            let events = self.world.tick(&mut (), None);
            self.transcript.show(&self.world, &events, self.console);
            if self.project.interrupt.is_pressed() {
                self.console.note(&format!("interrupted after tick {}", self.world.now()));
                break;
            }
            if self.is_over() || is_enough(&mut self.world)? {
                break;
            }
            self.console.beat(|| format!("tick {}", grouped(self.world.now().unsigned_abs())));
        }
        Ok(())
    }

    pub fn back(&mut self, text: &str) -> Done {
        let now = self.world.now();
        let Some(earliest) = self.past.earliest_tick().filter(|earliest| *earliest < now) else {
            let help = "it rewinds the ticks run here since the last :restore or :reset";
            return Err(Failure::usage("there is no earlier tick to go back to", help));
        };
        let wanted = now.saturating_sub_unsigned(ticks(text)?);
        let target = wanted.max(earliest);
        self.rewind(target)?;
        let limit = if target > wanted { ", the earliest that is kept" } else { "" };
        let distance = count(now - target, "tick");
        self.console.note(&format!("went back {distance} to tick {target}{limit}"));
        Ok(())
    }

    fn rewind(&mut self, target: i64) -> Done {
        let is_kept = self.past.earliest_tick().is_some_and(|earliest| earliest <= target);
        if !is_kept || target >= self.world.now() {
            return Ok(());
        }
        let Some(snapshot) = std::iter::from_fn(|| self.past.pop()).find(|one| one.tick <= target)
        else {
            return Ok(());
        };
        let losses = self.world.restore(&snapshot.save);
        self.past.push(snapshot);
        self.console.diagnostics(&losses?);
        for _ in self.world.now()..target {
            self.world.tick(&mut (), None);
        }
        Ok(())
    }

    pub fn trace(&mut self, text: &str) -> Done {
        (self.transcript.trace, self.transcript.only) = match text {
            "" => (!self.transcript.trace, None),
            "on" | "off" => (text == "on", None),
            _ => (true, Some(self.npc(text)?)),
        };
        self.project.detail = if self.transcript.trace { Detail::Trace } else { Detail::Actions };
        self.world.set_detail(self.project.detail);
        self.console.note(&match (self.transcript.trace, &self.transcript.only) {
            (_, Some(npc)) => format!("the trace is on for {}", self.world.write(npc)),
            (on, None) => format!("the trace is {}", if on { "on" } else { "off" }),
        });
        Ok(())
    }
}

fn ticks(text: &str) -> Result<u64, Failure> {
    let wrong = |_| Failure::usage("that is not a number of ticks", "write one such as 10");
    if text.is_empty() { Ok(1) } else { amount(text).map_err(wrong) }
}
