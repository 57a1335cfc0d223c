//! Deciding which variables of a clause can live in registers, and which need a frame.
//!
//! A stretch is code that runs with the registers undisturbed. A call ends one, and so does
//! backtracking after a call. A variable that is used in two stretches needs a slot.

use super::TooLarge;
use super::lower::{Body, Branch, BranchKind, Goal};
use crate::solver::code::{Register, Slot};
use crate::term::Term;

/// The most occurrences of variables that are followed, counting each branch that they are in.
const MOST_OCCURRENCES: usize = 100_000;

#[derive(Clone, Default)]
pub(super) struct Home {
    pub slot: Option<Slot>,
    /// How many of its occurrences are still to be compiled.
    pub uses: u32,
    /// The register in which a call will want it.
    pub wanted: Option<Register>,
    stretch: Option<u32>,
}

pub(super) struct Homes {
    pub variables: Vec<Home>,
    pub slots: Slot,
    /// The variable for the level of the clause's own cuts.
    pub level: usize,
    /// The most arguments of the head or of any call. The registers above are for scratch.
    pub arguments: usize,
    /// For each branch, in order, the variables that are used both in it and after it.
    pub escaping: Vec<Vec<u32>>,
}

struct Walk {
    homes: Homes,
    /// How many occurrences of each variable the walk has still to pass.
    ahead: Vec<u32>,
    stretch: u32,
    stretches: u32,
    followed: usize,
}

pub(super) fn allocate(head: &[Term], body: &Body) -> Result<Homes, TooLarge> {
    let mut all: Vec<u32> = head.iter().flat_map(Term::occurrences).collect();
    occurrences(&body.goals, &mut all);
    if all.len() > MOST_OCCURRENCES / 4 {
        return Err(TooLarge);
    }
    let mut variables = vec![Home::default(); body.variables as usize];
    all.iter().for_each(|variable| variables[*variable as usize].uses += 1);
    let ahead = variables.iter().map(|home| home.uses).collect();
    let level = body.level as usize;
    let homes = Homes { variables, slots: 0, level, arguments: head.len(), escaping: Vec::new() };
    let mut walk = Walk { homes, ahead, stretch: 0, stretches: 0, followed: 0 };
    walk.touch(body.level);
    head.iter().flat_map(Term::occurrences).for_each(|variable| walk.pass(variable));
    walk.goals(&body.goals)?;
    Ok(walk.homes)
}

fn occurrences(goals: &[Goal], out: &mut Vec<u32>) {
    for goal in goals {
        match goal {
            Goal::Call(_, goal, _)
            | Goal::Builtin(_, goal)
            | Goal::Unify(goal)
            | Goal::Is(goal)
            | Goal::Test(_, goal) => out.extend(goal.term.occurrences()),
            Goal::SaveLevel(level) | Goal::Cut(level) | Goal::SoftCut(level) => out.push(*level),
            Goal::Fail => {}
            Goal::Branch(branch) => {
                for part in [&branch.guard, &branch.then, &branch.otherwise] {
                    occurrences(part, out);
                }
            }
        }
    }
}

impl Walk {
    fn touch(&mut self, variable: u32) {
        let home = &mut self.homes.variables[variable as usize];
        if *home.stretch.get_or_insert(self.stretch) != self.stretch && home.slot.is_none() {
            home.slot = Some(self.homes.slots);
            self.homes.slots += 1;
        }
    }

    fn pass(&mut self, variable: u32) {
        self.ahead[variable as usize] -= 1;
        self.touch(variable);
    }

    fn begin_stretch(&mut self) {
        self.stretches += 1;
        self.stretch = self.stretches;
    }

    fn goals(&mut self, goals: &[Goal]) -> Result<(), TooLarge> {
        for goal in goals {
            let mut used = Vec::new();
            occurrences(std::slice::from_ref(goal), &mut used);
            self.followed += used.len();
            if self.followed > MOST_OCCURRENCES {
                return Err(TooLarge);
            }
            if let Goal::Branch(branch) = goal {
                self.branch(branch, used)?;
                continue;
            }
            used.into_iter().for_each(|variable| self.pass(variable));
            if let Goal::Call(_, goal, _) = goal {
                self.homes.arguments = self.homes.arguments.max(goal.term.args().len());
                for (register, arg) in (0..).zip(goal.term.args()) {
                    if let Term::Var(variable) = arg {
                        self.homes.variables[*variable as usize].wanted.get_or_insert(register);
                    }
                }
                self.begin_stretch();
            }
        }
        Ok(())
    }

    fn branch(&mut self, branch: &Branch, mut used: Vec<u32>) -> Result<(), TooLarge> {
        used.sort_unstable();
        let escapes = |run: &&[u32]| self.ahead[run[0] as usize] as usize > run.len();
        let escaping: Vec<u32> = used.chunk_by(u32::eq).filter(escapes).map(|run| run[0]).collect();
        escaping.iter().for_each(|variable| self.touch(*variable));
        self.homes.escaping.push(escaping);

        let (start, stretches) = (self.stretch, self.stretches);
        self.goals(&branch.guard)?;
        let undisturbed = branch.kind != BranchKind::Open && self.stretches == stretches;
        self.goals(&branch.then)?;
        let then_rejoins = self.stretch == start || matches!(branch.then.last(), Some(Goal::Fail));
        self.stretch = start;
        if !undisturbed {
            self.begin_stretch();
        }
        self.goals(&branch.otherwise)?;
        if !(then_rejoins && self.stretch == start) {
            self.begin_stretch();
        }
        Ok(())
    }
}
