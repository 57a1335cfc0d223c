//! Random expressions, conditions and effects.

use super::{Author, NAMES, Scope};

impl Author<'_> {
    /// An expression whose value is 0, 1 or 2. Now and then it divides by zero.
    pub(super) fn integer(&mut self, scope: &Scope) -> String {
        let (a, b) = (self.number(scope), self.number(scope));
        match self.roll(24 + u32::from(scope.may_raise)) {
            0..=7 => format!("({a} + {b} + 1) mod 3"),
            8..=12 => format!("({a} * 5 - {b}) mod 3"),
            13..=16 => format!("min(2, abs({a} - {b}))"),
            17..=20 => format!("truncate({a} * 1.5 + {b} / 2) mod 3"),
            21..=23 => format!("(9007199254740993 + {a}) mod 3"),
            _ => format!("(4 // {a}) mod 3"),
        }
    }

    fn comparison(&mut self) -> &'static str {
        self.pick(&["<", ">", "=<", ">=", "=:=", "=\\="])
    }

    /// Goals with commas between them, which leave their variables bound in `scope`.
    pub(super) fn goals(&mut self, scope: &mut Scope) -> String {
        let most = 1 + self.roll(3);
        self.several(most, |author| match author.roll(2) {
            0 => author.source(scope),
            _ => author.test(scope, 1),
        })
    }

    /// A condition as one term.
    pub(super) fn condition(&mut self, scope: &mut Scope) -> String {
        match self.roll(4) {
            0 | 1 => self.test(scope, 1),
            2 => format!("[{}]", self.goals(scope)),
            _ => format!("({})", self.goals(scope)),
        }
    }

    /// Goals that bind a new variable to a small integer.
    pub(super) fn source(&mut self, scope: &mut Scope) -> String {
        let before = scope.clone();
        let (n, who, v) = (self.number(&before), self.someone(&before), self.bind(scope));
        match self.roll(17) {
            0 => format!("on({v})"),
            1 => format!("mark({n}, {v})"),
            2 => format!("mark({v}, {})", self.bind(scope)),
            3 => format!("mark({v}, {v})"),
            4 => format!("at({who}, room({v}))"),
            5 => format!("holds(_, item(_, {v}))"),
            6 => format!("between(0, 2, {v})"),
            7 => format!("rank({who}, {v})"),
            8 => format!("reach({n}, {v})"),
            9 => format!("sees({who}, room({v}))"),
            10 => format!("(on({v}) ; mark({v}, _))"),
            11 => format!("({} -> {v} is {n} ; {v} = 1)", self.test(&before, 0)),
            12 => format!("tally({who}, T{v}), {v} is T{v} mod 3"),
            13 => format!("now(T{v}), {v} is T{v} // 4 mod 3"),
            14 | 15 if self.rules > 0 => format!("rule{}({who}, {v})", self.roll(self.rules)),
            _ => format!("{v} is {}", self.integer(&before)),
        }
    }

    /// One goal, whose variables nothing else uses.
    pub(super) fn test(&mut self, scope: &Scope, depth: u32) -> String {
        let (n, m, who) = (self.number(scope), self.number(scope), self.someone(scope));
        let (v, compared) = (self.variable(), self.comparison());
        if depth > 0 && self.roll(5) == 0 {
            let (a, b) = (self.test(scope, depth - 1), self.test(scope, depth - 1));
            return match self.roll(5) {
                0 => format!("({a} ; {b})"),
                1 => format!("({a} -> {b} ; on({n}))"),
                2 => format!("not(({a}, {b}))"),
                3 => format!("forall(on(_), {a})"),
                _ => format!("\\+ ({})", self.goals(&mut scope.clone())),
            };
        }
        match self.roll(32) {
            0..=3 => format!("on({n})"),
            4..=7 => format!("not(on({n}))"),
            8 => format!("blocked({n})"),
            9 => "through".into(),
            10 => format!("mark({n}, {m})"),
            11 => format!("not(mark({n}, _))"),
            12 => format!("at({who}, room({n}))"),
            13 => format!("not(holds({who}, item(_, {n})))"),
            14 => format!("lit({n})"),
            15 => format!("idle({who})"),
            16 => format!("grade({n}, {})", self.pick(&["low", "middle", "high"])),
            17 => format!("sees({who}, room({n}))"),
            18 => format!("really(mark({n}, _))"),
            19 => format!("(level({who}, {v}), {v} {compared} {n} * 0.25)"),
            20 => format!("(tally({who}, {v}), {v} {compared} {n} + 1.0)"),
            21 => format!("{n} {} {m}", self.pick(&["=", "\\=", "==", "\\==", "@<"])),
            22 => format!("\\+ \\+ (now({v}), {v} mod 5 =:= {n})"),
            23 => format!("(now({v}), {v} {compared} {})", self.roll(30)),
            24 if scope.reads_minds => format!("claimed(tool({n}), _)"),
            25 if scope.reads_minds => format!("intends({}, [_|_])", self.pick(&NAMES)),
            26 if scope.reads_minds => format!("intends({}, [walk(_, _)|_])", self.pick(&NAMES)),
            27 | 28 if self.has_drives => {
                format!("(urge({who}, _, {v}), {v} {compared} {})", 10 * self.roll(11))
            }
            29 if self.has_drives => format!("scheduled({who}, {})", self.pick(&["watch", "_"])),
            30 if scope.may_raise && self.roll(4) == 0 => format!("(at({who}, {v}), {v} > 0)"),
            _ => format!("{} {compared} {n}", self.integer(scope)),
        }
    }

    /// Effects with commas between them. They change nothing that a plan depends on.
    pub(super) fn effects(&mut self, scope: &Scope, depth: u32) -> String {
        self.several(3, |author| author.effect(scope, depth))
    }

    fn effect(&mut self, scope: &Scope, depth: u32) -> String {
        let (n, m, who) = (self.number(scope), self.number(scope), self.someone(scope));
        let kind = self.pick(&["rope", "lamp"]);
        if depth > 0 && self.roll(3) == 0 {
            let mut inner = scope.clone();
            let (goals, effects) = (self.goals(&mut inner), self.effects(&inner, depth - 1));
            return match self.roll(3) {
                0 => format!("if([{goals}], [{effects}])"),
                1 => format!("if([{goals}], [{effects}], [{}])", self.effects(scope, 0)),
                _ => format!("each([{goals}], [{effects}])"),
            };
        }
        match self.roll(12) {
            0..=2 => format!("mark({n}, {m})"),
            3 => format!("not(mark({n}, {m}))"),
            4 => format!("not(mark(_, {n}))"),
            5..=7 => format!("holds({who}, item({kind}, {n}))"),
            8 => format!("not(holds({who}, _))"),
            9 => format!("not(holds(_, item({kind}, _)))"),
            10 => format!("not(holds(n(_), item(_, {n})))"),
            _ => format!("notify({who}, found(item({kind}, {n})))"),
        }
    }
}
