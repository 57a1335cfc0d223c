//! Random scripts in which NPCs interrupt, thwart and despawn one another.
//!
//! The oracle in `examples/oracle` uses this too, so it imports nothing from the tests.

mod conditions;
mod declarations;
mod steps;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The NPCs that a script may have, as `cast/1` in `setting.npc` lists them.
const NAMES: [&str; 4] = ["n(0)", "n(1)", "crew(aft, n(2))", "mate"];

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn roll(&mut self, sides: u32) -> u32 {
        self.0.random_range(0..sides)
    }

    /// A script with one declaration on each line.
    ///
    /// Release 0.1.0 mishandles an NPC that is interrupted while it waits for a claim. Without
    /// `interrupts_waiters`, a script has either lines for claims or interruptions, and not both.
    pub fn script(&mut self, interrupts_waiters: bool) -> String {
        let has_lines = interrupts_waiters || self.roll(4) == 0;
        let has_minds = interrupts_waiters || !has_lines;
        let has_drives = self.roll(3) == 0;
        let mut author =
            Author { dice: self, has_drives, variables: 0, rules: 0, actions: 0, scripts: 0 };
        author.declarations(has_lines, has_minds).join("\n") + "\n"
    }
}

/// Writes one script. It counts what it has declared, as only that may be called.
struct Author<'a> {
    dice: &'a mut Dice,
    has_drives: bool,
    variables: u32,
    rules: u32,
    actions: u32,
    scripts: u32,
}

/// What the text at one place in a declaration may use.
#[derive(Clone)]
struct Scope {
    /// A term for the NPC's name.
    me: String,
    /// The variables that are bound to small integers.
    numbers: Vec<String>,
    /// Whether conditions may read claims and intentions, which an action changes by starting.
    reads_minds: bool,
    /// Whether goals may raise errors. Those that a search runs may not, as it can run them or not.
    may_raise: bool,
}

impl Scope {
    fn new(me: &str, reads_minds: bool) -> Scope {
        Scope { me: me.into(), numbers: Vec::new(), reads_minds, may_raise: reads_minds }
    }
}

/// The first argument of a generated action. No search tries the odd-numbered ones, whose actor is
/// no NPC, so they may raise errors.
fn actor(action: u32, npc: &str) -> String {
    if action % 2 == 1 { format!("by({npc})") } else { npc.into() }
}

impl Author<'_> {
    fn roll(&mut self, sides: u32) -> u32 {
        self.dice.roll(sides)
    }

    fn pick<'t, T: ?Sized>(&mut self, items: &[&'t T]) -> &'t T {
        items[self.roll(items.len() as u32) as usize]
    }

    /// From one to `most` items, with commas between them.
    fn several(&mut self, most: u32, mut item: impl FnMut(&mut Self) -> String) -> String {
        (0..=self.roll(most)).map(|_| item(self)).collect::<Vec<_>>().join(", ")
    }

    /// `text` once in so many times, and otherwise nothing.
    fn sometimes(&mut self, times: u32, text: String) -> String {
        if self.roll(times) == 0 { text } else { String::new() }
    }

    fn variable(&mut self) -> String {
        self.variables += 1;
        format!("V{}", self.variables)
    }

    /// A new variable, which the caller binds to a small integer.
    fn bind(&mut self, scope: &mut Scope) -> String {
        let variable = self.variable();
        scope.numbers.push(variable.clone());
        variable
    }

    /// A small integer, or a variable that is bound to one.
    fn number(&mut self, scope: &Scope) -> String {
        if scope.numbers.is_empty() || self.roll(3) == 0 {
            return self.roll(3).to_string();
        }
        scope.numbers[self.roll(scope.numbers.len() as u32) as usize].clone()
    }

    /// The NPC itself, or less often some NPC by name.
    fn someone(&mut self, scope: &Scope) -> String {
        if self.roll(3) == 0 { self.pick(&NAMES).into() } else { scope.me.clone() }
    }
}
