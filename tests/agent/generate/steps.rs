//! Random plans.

use super::{Author, NAMES, Scope, actor};

impl Author<'_> {
    /// A list of steps, whose variables nothing after it uses.
    pub(super) fn plan(&mut self, scope: &Scope, depth: u32) -> String {
        format!("[{}]", self.steps(&mut scope.clone(), depth))
    }

    /// Steps with commas between them, which leave their variables bound in `scope`.
    pub(super) fn steps(&mut self, scope: &mut Scope, depth: u32) -> String {
        self.several(3, |author| match author.roll(6) {
            0..=2 if depth > 0 => author.construct(scope, depth - 1),
            0 | 3 => author.computation(scope),
            _ => author.deed(scope),
        })
    }

    fn construct(&mut self, scope: &Scope, depth: u32) -> String {
        let (n, mut inner) = (self.number(scope), scope.clone());
        let (test, plan) = (self.condition(&mut inner), self.plan(scope, depth));
        match self.roll(11) {
            0 => format!("if({test}, {}, {plan})", self.plan(&inner, depth)),
            1 => format!("if({test}, {})", self.plan(&inner, depth)),
            2 => format!("while({test}, {})", self.plan(&inner, depth)),
            3 => format!("each({test}, {})", self.plan(&inner, depth)),
            4 | 5 => format!("either({plan}, {})", self.plan(scope, depth)),
            6 => format!("until({test}, {plan})"),
            7 => format!("within({n} + 1, {plan})"),
            8 => format!("finally({plan}, {})", self.plan(scope, depth)),
            9 => format!("claim(tool({n}), {plan})"),
            _ => format!("{0} = {plan}, {0}", self.variable()),
        }
    }

    /// A step that binds, prints or changes something by itself.
    fn computation(&mut self, scope: &mut Scope) -> String {
        let (me, n, m) = (scope.me.clone(), self.number(scope), self.number(scope));
        match self.roll(16) {
            0 => format!("once(({}))", self.source(scope)),
            1 => format!("count({me}, {0}), writeln({0})", self.variable()),
            2 => format!(
                "retract(tally({me}, {0})), N{0} is ({0} + {n}) mod 5, assertz(tally({me}, N{0}))",
                self.variable()
            ),
            3 => format!("if(not(mark({n}, {m})), assertz(mark({n}, {m})), retract(mark(_, {m})))"),
            4 => format!("writeln({me} - {n})"),
            5..=8 if self.scripts > 0 => {
                let script = self.roll(self.scripts);
                format!("part{script}({me}, {n}, got({0})), writeln({0})", self.bind(scope))
            }
            5..=11 if self.actions > 0 => {
                let action = self.roll(self.actions);
                format!("do(act{action}({}, {n}, {}))", actor(action, &me), self.bind(scope))
            }
            12 if self.has_drives => format!("satisfy({me}, hunger)"),
            13 if self.has_drives => format!("change_urge({me}, _, 25 - {n} * 30)"),
            14 => format!("if(wall(room({n}), _), retractall(wall(_, _)), {WALL})"),
            _ => {
                let value = self.integer(scope);
                format!("{} is {value}", self.bind(scope))
            }
        }
    }

    /// A step that takes time or involves other NPCs.
    fn deed(&mut self, scope: &mut Scope) -> String {
        let (me, n, other) = (scope.me.clone(), self.number(scope), self.pick(&NAMES));
        match self.roll(46) {
            0..=3 => format!("do(flip({me}, {n}))"),
            4..=7 => format!("do(flop({me}, {n}))"),
            8..=11 => format!("do(work({me}, {n}))"),
            12..=13 => format!("do(haul({me}))"),
            14 => format!("do(block({me}, {n}))"),
            15..=16 => "achieve([through])".into(),
            17..=18 => format!("achieve([not(on({n}))])"),
            19 => format!("try(flop({me}, {n}))"),
            20 => format!("do(back({me}))"),
            21 => "seek(through)".into(),
            22 => format!("find_out(on({n}))"),
            23..=25 => format!("wait({})", self.condition(scope)),
            26..=27 => format!("sleep({n})"),
            28 => format!("notify({other}, bang({n}))"),
            29 => format!("chore({me}, {n})"),
            30 => format!("if(maybe(0.3), writeln({me}))"),
            31 => format!("if(maybe(0.3), despawn({other}))"),
            32 => format!("catch(spawn({other}, while(true, do(work({other}, {n})))), _, true)"),
            33 => "if(maybe(0.2), throw(oops))".into(),
            34 => format!("do(swap({me}, {n}))"),
            35..=37 => format!("achieve(at({me}, room({n})))"),
            38..=39 => format!("do(walk({me}, room({})))", self.bind(scope)),
            40..=42 => format!("do(dash({me}, room({})))", self.bind(scope)),
            43..=44 => format!("do(pour({me}, {n}))"),
            _ => self.test(scope, 1),
        }
    }
}

const WALL: &str = "assertz(wall(room(1), room(2)))";
