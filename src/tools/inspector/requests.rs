//! The page's requests, which `page/protocol.d.ts` describes.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Inspector, answers};
use crate::agent::{Game, Tap};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::term::Term;
use crate::tools::recording::Cursor;
use crate::tools::trace::brief;
use crate::world::World;

/// The layout of a map is read again after the page has asked this many times who is where.
const LAYOUT_EVERY: u32 = 40;
/// The most patterns that are followed, and the most holds.
const MOST_PATTERNS: usize = 64;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Update {
        cursor: Option<Cursor>,
        #[serde(default)]
        with_map: bool,
    },
    Npcs,
    Character {
        npc: String,
    },
    WhyNot {
        npc: String,
        thing: String,
    },
    Query {
        text: String,
        npc: Option<String>,
    },
    Watch {
        npc: String,
        is_on: bool,
    },
    Follow {
        pattern: String,
        is_on: bool,
    },
    Hold {
        npc: String,
        before: String,
        is_on: bool,
    },
    Release {
        npc: String,
    },
}

type Answer = Result<Value, Diagnostics>;

impl Inspector {
    /// Answers one request of the page. Both are JSON, whose form is the page's own and may change.
    /// `game` answers the host predicates that the request reaches.
    ///
    /// Most requests are brief, but "why not" may search for a plan, as [`World::why_not`] does.
    pub fn answer(&mut self, world: &mut World, game: &mut dyn Game, request: &str) -> String {
        let request = serde_json::from_str(request).map_err(|error| {
            Diagnostic::error("bad-request", format!("the request is not understood: {error}"))
                .help("load the page again, as it may be from another version of npc")
        });
        let answer = request.map_err(Into::into).and_then(|own| self.carry_out(world, game, own));
        answer.unwrap_or_else(|errors| {
            json!({ "error": format!("{:#}", errors[0]), "code": errors[0].code() }).to_string()
        })
    }

    fn carry_out(
        &mut self,
        world: &mut World,
        game: &mut dyn Game,
        request: Request,
    ) -> Result<String, Diagnostics> {
        let answer = match request {
            Request::Update { cursor, with_map } => {
                let cursor = cursor.unwrap_or_default();
                return Ok(self
                    .with_tap(world, |own, world, tap| own.update(world, tap, &cursor, with_map)));
            }
            Request::Npcs => Ok(world.npcs().iter().map(|npc| brief(world, npc)).collect()),
            Request::Character { npc } => answers::character(world, game, &world.parse(&npc)?),
            Request::WhyNot { npc, thing } => {
                let why = world.why_not(game, &world.parse(&npc)?, &world.parse(&thing)?)?;
                Ok(answers::tree(&why))
            }
            Request::Query { text, npc } => {
                let viewer = npc.map(|npc| world.parse(&npc)).transpose()?;
                answers::query(world, game, (&text, viewer.as_ref()), self.may_change)
            }
            Request::Watch { npc, is_on } => {
                let npc = known_npc(world, &npc, is_on)?;
                self.with_tap(world, |own, world, tap| own.watch(world, tap, &npc, is_on));
                Ok(json!({}))
            }
            Request::Follow { pattern, is_on } => {
                let pattern = world.as_facts(world.parse(&pattern)?);
                self.with_tap(world, |own, world, tap| own.follow(world, tap, pattern, is_on))
            }
            Request::Hold { npc, before, is_on } => {
                let hold = (known_npc(world, &npc, is_on)?, world.parse(&before)?);
                if matches!(hold.1, Term::Var(_)) && !before.trim().starts_with('_') {
                    let slip = "a name that starts with a capital letter is a variable";
                    let help = "write it in lower case, or write _ for every goal and action";
                    return Err(Diagnostic::error("usage", slip).help(help).into());
                }
                self.with_tap(world, |own, world, tap| own.hold(world, tap, hold, is_on))
            }
            Request::Release { npc } => {
                let npc = world.parse(&npc)?;
                self.with_tap(world, |_, _, tap| release(tap, &npc));
                Ok(json!({}))
            }
        };
        answer.map(|value| value.to_string())
    }

    fn update(&mut self, world: &mut World, tap: &Tap, cursor: &Cursor, with_map: bool) -> String {
        let Some(recording) = &mut self.recording else { return String::new() };
        if with_map && !tap.watches_all && self.behind.is_none() {
            recording.catch_up_with_map(world, self.map_age == 0);
            self.map_age = (self.map_age + 1) % LAYOUT_EVERY;
        }
        recording.end_line();
        let show = |term| brief(world, term);
        let pair = |(npc, before): &(Term, Term)| json!({ "npc": brief(world, npc), "before": brief(world, before) });
        let live = json!({
            "mayChange": self.may_change,
            "watchesAll": tap.watches_all,
            "watched": tap.watched.iter().map(show).collect::<Value>(),
            "followed": tap.followed.iter().map(show).collect::<Value>(),
            "holds": tap.holds.iter().map(pair).collect::<Value>(),
            "held": tap.held.iter().map(pair).collect::<Value>(),
        });
        // A `Value` of the whole update would take many times its size.
        let update =
            serde_json::to_string(&recording.since(cursor, world.now())).unwrap_or_default();
        format!(r#"{{"recording":{update},"live":{live}}}"#)
    }

    fn watch(&mut self, world: &mut World, tap: &mut Tap, npc: &Term, is_on: bool) {
        let is_new = if is_on { tap.watched.insert(npc.clone()) } else { tap.watched.remove(npc) };
        if !is_on {
            tap.holds.retain(|(own, _)| own != npc);
            release(tap, npc);
        }
        if is_new && !tap.watches_all && self.behind.is_none() {
            self.recording.iter_mut().for_each(|own| own.catch_up_with(world, npc, is_on));
        }
    }

    fn follow(&mut self, world: &mut World, tap: &mut Tap, pattern: Term, is_on: bool) -> Answer {
        tap.followed.retain(|own| *own != pattern);
        if !is_on {
            return Ok(json!({}));
        }
        let name = pattern.name().unwrap_or_default();
        if world.predicates().iter().all(|(own, _)| own != name) {
            let message = format!("there are no facts such as {}", brief(world, &pattern));
            let help = "give the name of a fact or a quantity, or a pattern such as at(guard, _)";
            return Err(Diagnostic::error("unknown-name", message).help(help).into());
        }
        check_room(tap.followed.len(), "patterns are followed")?;
        if self.behind.is_none() {
            self.recording.iter_mut().for_each(|own| own.catch_up_with_facts(world, &pattern));
        }
        tap.followed.push(pattern);
        Ok(json!({}))
    }

    fn hold(
        &mut self,
        world: &mut World,
        tap: &mut Tap,
        hold: (Term, Term),
        is_on: bool,
    ) -> Answer {
        if !self.may_change {
            let help = "the game must let its inspector change the world, as --allow-changes does";
            let refusal = Diagnostic::error("read-only", "this inspector may only look");
            return Err(refusal.help(help).into());
        }
        if is_on {
            answers::check_goal_or_action(world, &hold.1)?;
            check_room(tap.holds.len(), "holds are set")?;
            self.watch(world, tap, &hold.0, true);
            tap.holds.insert(hold);
        } else {
            tap.holds.remove(&hold);
        }
        Ok(json!({}))
    }
}

fn release(tap: &mut Tap, npc: &Term) {
    tap.released.retain(|(own, _)| own != npc);
    tap.released.extend(tap.held.extract_if(.., |(own, _)| own == npc));
}

fn check_room(count: usize, what: &str) -> Result<(), Diagnostic> {
    if count < MOST_PATTERNS {
        return Ok(());
    }
    Err(Diagnostic::error("limit", format!("{count} {what} already")).help("remove one first"))
}

/// Reads the name of an NPC. One that has left can be named still, if it `must_exist` no longer.
fn known_npc(world: &mut World, text: &str, must_exist: bool) -> Result<Term, Diagnostics> {
    let npc = world.parse(text)?;
    if must_exist && !world.npcs().contains(&npc) && world.player().as_ref() != Some(&npc) {
        return Err(world.unknown_npc(&npc).into());
    }
    Ok(npc)
}
