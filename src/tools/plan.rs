//! Shows the cheapest plan, or what stands in the way of any.

use super::explain::explain;
use super::host::Host;
use super::options::Options;
use super::screen::Screen;
use super::text::count;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::term::Term;
use crate::world::World;

/// The work between two reports of progress, and two checks for an interruption.
const SLICE: u64 = 500_000;

/// Prints the cheapest plan by which `npc` reaches `goal` and keeps `protect` true, as `npc plan`
/// does, or says what stands in the way. It gives whether there is a plan.
///
/// ```
/// let mut world = npc::World::from_source("meal.npc", "action eat(Who) causes fed(Who).")?;
/// let mut text = String::new();
/// assert!(npc::tools::plan(&mut world, "ann", "fed(ann)", None, &Default::default(), &mut text)?);
/// assert_eq!(text, "eat(ann)\ncost: 1\n");
/// # Ok::<(), npc::Diagnostics>(())
/// ```
pub fn plan(
    world: &mut World,
    npc: &str,
    goal: &str,
    protect: Option<&str>,
    options: &Options,
    host: &mut dyn Host,
) -> Result<bool, Diagnostics> {
    let npc = name(world, npc)?;
    let (goal, protected) = conditions(world, goal, protect)?;
    Request { npc, goal, protected, trace: options.trace }
        .answer(world, &mut Screen::new(host, options))
}

/// Reads the name of an NPC.
pub fn name(world: &World, text: &str) -> Result<Term, Diagnostics> {
    let npc = world.parse(text)?;
    if !npc.is_ground() {
        let message = format!("{text} cannot name an NPC: a capital letter starts a variable");
        let help = format!("write {}, or put the name in single quotes", text.to_lowercase());
        return Err(Diagnostic::error("usage", message).help(help).into());
    }
    Ok(npc)
}

/// Reads a goal and a protected list, which share their variables as they do in `achieve`.
pub fn conditions(
    world: &World,
    goal: &str,
    protect: Option<&str>,
) -> Result<(Term, Term), Diagnostics> {
    let protect = protect.unwrap_or("[]");
    // Each is read alone first, so that a syntax error shows what the user typed.
    let apart = (world.parse(goal)?, world.parse(protect)?);
    let [goal, protect] = [goal, protect].map(|text| text.trim_end().trim_end_matches('.'));
    let together = world.parse(&format!("pair(({goal}\n), ({protect}\n))"));
    Ok(match together.as_ref().map(Term::args) {
        Ok([goal, protected]) => (goal.clone(), protected.clone()),
        _ => apart,
    })
}

pub(super) struct Request {
    pub npc: Term,
    pub goal: Term,
    pub protected: Term,
    pub trace: bool,
}

impl Request {
    /// Searches and prints the result. Says whether there is a plan.
    pub fn answer(&self, world: &mut World, screen: &mut Screen) -> Result<bool, Diagnostics> {
        let heading = format!("[{} {}]", world.now(), world.write(&self.npc));
        if self.trace {
            screen.host.say(&format!("{heading} goal {}", world.write(&self.goal)));
        }
        let work_before = world.work();
        let mut search = world.plan(&self.npc, &self.goal).protect(&self.protected);
        while !search.advance(SLICE)? {
            if screen.host.is_interrupted() {
                return Err(Diagnostic::error("interrupted", "the search was interrupted").into());
            }
            screen.host.progress(&|| format!("searching: {}", count(search.states(), "state")));
        }
        let (plan, explanation) = (search.find()?, search.explain());
        drop(search);
        if self.trace {
            let found = plan.as_ref().map(|plan| count(plan.actions.len(), "action"));
            let found = found.map_or("no plan".to_owned(), |size| format!("plan of {size}"));
            let work = count(world.work() - work_before, "inference");
            screen.host.say(&format!("{heading} {found} after {work}"));
        }
        if let Some(plan) = &plan {
            plan.actions.iter().for_each(|action| screen.line(&world.write(action)));
            screen.line(&format!("cost: {}", plan.cost));
            if !plan.is_cheapest {
                screen.note("planning is quick, and this plan is not proven the cheapest");
            }
        }
        if let Some(explanation) = explanation {
            screen.host.say(&explain(&explanation, screen.paint.0));
        }
        Ok(plan.is_some())
    }
}

/// The cost of a plan, as a trace shows it.
pub(super) fn plan_cost(cost: f64, is_cheapest: bool) -> String {
    if is_cheapest { cost.to_string() } else { format!("{cost}, not proven the cheapest") }
}
