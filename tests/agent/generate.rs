//! Random scripts in which NPCs interrupt, thwart and despawn one another.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// No two plans have the same cost, so a run does not depend on how ties are broken.
const ACTIONS: &str = "
    :- dynamic on/1, blocked/1.
    action flip(_, N) needs between(0, 2, N), not(on(N)) causes on(N) costs 1 + N / 7.
    action flop(_, N) needs on(N) causes not(on(N)), notify(_, bang(N)) takes 2 costs 2 + N / 11.
    action work(_, N) needs not(on(N)) takes 3 claims tool(N) costs 99.
    action haul(_) keeps not(on(2)) takes 2 claims tool(0), tool(1) costs 99.
    action block(_, N) causes blocked(N) costs 99.
    action pass(_, N) needs between(0, 2, N), on(N), not(blocked(N)) causes through costs 5 ** N.
    action back(_) needs through causes not(through), not(blocked(_)) takes 2.
    action swap(_, N) needs on(M), not(on(N)) causes not(on(M)), on(N) costs 99.
    recipe on(N) for Who steps do(flip(Who, N)).
    recipe through for Who steps between(0, 2, N), seek(on(N)), do(pass(Who, N)).
    inquiry on(N) for Who when integer(N) steps do(flip(Who, N)).
    script chore(Who, N) when N > 0 steps do(work(Who, N)), M is N - 1, chore(Who, M).
    script chore(_, _) steps true.
";

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn roll(&mut self, sides: u32) -> u32 {
        self.0.random_range(0..sides)
    }

    pub fn script(&mut self) -> String {
        let mut script = ACTIONS.to_owned();
        if self.roll(3) == 0 {
            script += "hide blocked(_) when not(on(0)).\n";
        }
        for number in 0..self.roll(3) {
            let (when, keeps, steps) = (self.condition(), self.condition(), self.plan(2));
            let (who, priority, retry) = (self.roll(4), self.roll(4), self.roll(4));
            script += &format!(
                "goal g{number} for n({who}) when myself(Me), {when} keeps ({keeps} ; on(1))
                     priority {priority} retry {retry} steps {steps}.\n"
            );
        }
        for number in 0..self.roll(3) {
            let (priority, steps) = (self.roll(4), self.plan(2));
            script += &format!(
                "reaction r{number} for Me on bang({number}) priority {priority} steps {steps}.\n"
            );
        }
        for number in 0..2 + self.roll(3) {
            let plan = self.plan(3);
            let steps = if self.roll(3) == 0 { plan } else { format!("while(true, {plan})") };
            script += &format!("npc Me when Me = n({number}) steps {steps}.\n");
        }
        script
    }

    fn condition(&mut self) -> String {
        let n = self.roll(3);
        match self.roll(12) {
            0..=3 => format!("on({n})"),
            4..=6 => format!("not(on({n}))"),
            7 => format!("claimed(tool({n}), _)"),
            8 => format!("blocked({n})"),
            9 => format!("intends(n({n}), [_|_])"),
            10 => format!("\\+ \\+ (now(T), T mod 5 =:= {n})"),
            _ => "through".into(),
        }
    }

    fn plan(&mut self, depth: u32) -> String {
        let steps: Vec<String> = (0..1 + self.roll(3)).map(|_| self.step(depth)).collect();
        format!("[{}]", steps.join(", "))
    }

    fn step(&mut self, depth: u32) -> String {
        let (n, test) = (self.roll(3), self.condition());
        if depth > 0 && self.roll(2) == 0 {
            let (plan, other) = (self.plan(depth - 1), self.plan(depth - 1));
            return match self.roll(8) {
                0 => format!("if({test}, {plan}, {other})"),
                1 => format!("while({test}, {plan})"),
                2 => format!("either({plan}, {other})"),
                3 => format!("until({test}, {plan})"),
                4 => format!("within({}, {plan})", n + 1),
                5 => format!("finally({plan}, {other})"),
                6 => format!("each(between(1, 2, _), {plan})"),
                _ => format!("claim(tool({n}), {plan})"),
            };
        }
        match self.roll(36) {
            0..=3 => format!("do(flip(Me, {n}))"),
            4..=7 => format!("do(flop(Me, {n}))"),
            8..=11 => format!("do(work(Me, {n}))"),
            12..=13 => "do(haul(Me))".into(),
            14 => format!("do(block(Me, {n}))"),
            34 => format!("do(swap(Me, {n}))"),
            15..=16 => "achieve([through])".into(),
            17..=18 => format!("achieve([not(on({n}))])"),
            19 => format!("try(flop(Me, {n}))"),
            20 => "do(back(Me))".into(),
            21 => "seek(through)".into(),
            22 => format!("find_out(on({n}))"),
            23..=25 => format!("wait({test})"),
            26..=27 => format!("sleep({n})"),
            28 => format!("notify(n({n}), bang({}))", self.roll(3)),
            29 => format!("chore(Me, {n})"),
            30 => "if(maybe(0.3), print(Me))".into(),
            31 => format!("if(maybe(0.3), despawn(n({n})))"),
            32 => format!("catch(spawn(n({n}), while(true, do(work(n({n}), {n})))), _, true)"),
            33 => "if(maybe(0.2), throw(oops))".into(),
            _ => test,
        }
    }
}
