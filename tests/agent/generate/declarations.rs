//! Random rules, actions, scripts, hides, goals, reactions and NPCs.

use super::{Author, NAMES, Scope, actor};

/// Actions for which NPCs stand in line.
const SHARED_TOOLS: &str = "\
action work(_, N) needs not(on(N)) takes 3 claims tool(N) costs 99.
action haul(_) keeps not(on(2)) takes 2 claims tool(0), tool(1) costs 99.";

/// The same actions, with claims that nobody else wants.
const OWN_TOOLS: &str = "\
action work(Who, N) needs not(on(N)) takes 3 claims tool(Who, N) costs 99.
action haul(Who) keeps not(on(2)) takes 2 claims tool(Who, 0), tool(Who, 1) costs 99.";

const DRIVES: &str = "\
:- use_module(library(drives)).
clock(5, 90).
drive(_, hunger, 7).  drive(n(_), thirst, 3.3).  drive(mate, calm, -4).
timetable(n(_), 9, 17:30, watch).  timetable(_, 22, 3, rest).";

impl Author<'_> {
    pub(super) fn declarations(&mut self, has_lines: bool, has_minds: bool) -> Vec<String> {
        let tools = if has_lines { SHARED_TOOLS } else { OWN_TOOLS };
        let mut lines = vec![include_str!("setting.npc").trim_end().to_owned(), tools.into()];
        lines.extend(self.has_drives.then(|| DRIVES.into()));
        for _ in 0..self.roll(3) {
            lines.extend((0..=self.roll(3)).map(|_| self.clause()));
            self.rules += 1;
        }
        for _ in 0..=self.roll(3) {
            lines.extend((0..=self.roll(2)).map(|_| self.action()));
            lines.push(format!("veto act{}(_, _, _).", self.actions));
            self.actions += 1;
        }
        for _ in 0..self.roll(3) {
            lines.extend([self.script(true), self.script(false)]);
            self.scripts += 1;
        }
        lines.extend((0..self.roll(3)).map(|_| self.hide()));
        if has_minds {
            lines.extend((0..self.roll(4)).map(|number| self.goal(number)));
            lines.extend((0..self.roll(3)).map(|number| self.reaction(number)));
        }
        let count = 2 + self.roll(3) as usize;
        lines.extend(NAMES[..count].iter().map(|name| self.npc(name)));
        lines.push(self.sometimes(2, "npc clerk steps while(true, [sleep(13), census]).".into()));
        lines
    }

    /// A clause of the next rule, which binds its second argument to a small integer.
    fn clause(&mut self) -> String {
        let mut scope = Scope::new("Who", false);
        let (goals, cut) = (self.goals(&mut scope), self.sometimes(3, ", !".into()));
        let (last, out) = (self.source(&mut scope), self.number(&scope));
        format!("rule{}(Who, {out}) :- {goals}{cut}, {last}.", self.rules)
    }

    /// A declaration of the next action, which takes one small integer and gives another.
    fn action(&mut self) -> String {
        let mut scope = Scope { numbers: vec!["In".into()], ..Scope::new("Who", false) };
        scope.may_raise = actor(self.actions, "Who") != "Who";
        let (needs, out) = (self.goals(&mut scope), self.number(&scope));
        let (effects, keeps) = (self.effects(&scope, 2), self.test(&scope, 0));
        let takes = format!(" takes {} + 1", self.number(&scope));
        let options = [(2, takes), (4, format!(" keeps {keeps}")), (4, SAYS.into())];
        let options = options.map(|(times, text)| self.sometimes(times, text)).concat();
        let head = format!("act{}({}, In, {out})", self.actions, actor(self.actions, "Who"));
        format!("action {head} needs [integer(In), {needs}] causes {effects}{options}.")
    }

    /// A declaration of the next script, which takes one small integer and gives another.
    fn script(&mut self, has_when: bool) -> String {
        let mut scope = Scope { numbers: vec!["In".into()], ..Scope::new("Who", true) };
        let when = if has_when { format!(" when {}", self.goals(&mut scope)) } else { "".into() };
        let (steps, out) = (self.steps(&mut scope, 1), self.number(&scope));
        match self.roll(3) {
            0 if self.scripts > 0 => format!(
                "script part{}(Who, In, Out){when} steps {steps}, part0(Who, {out}, Out).",
                self.scripts
            ),
            _ => format!("script part{}(Who, In, got({out})){when} steps {steps}.", self.scripts),
        }
    }

    fn hide(&mut self) -> String {
        let audience = self.pick(&["", " from n(_)", " from crew(_, _)", " from n(1)"]);
        match self.roll(7) {
            0 => format!("hide blocked(_){audience} when not(on(0))."),
            1 | 2 => format!("hide wall(_, _){audience}."),
            3 => format!("hide mark(N, _){audience} when lit(N)."),
            4 => "hide holds(Other, item(rope, _)) from Who when Other \\== Who.".into(),
            5 => "hide at(Other, Room) from Who when Other \\== Who, not(at(Who, Room)).".into(),
            _ => format!("hide mark(_, {}){audience} when now(T), T mod 7 < 3.", self.roll(3)),
        }
    }

    /// The term after `for`, which names the NPC in the rest of the declaration.
    fn audience(&mut self) -> &'static str {
        self.pick(&["Me", "n(K)", "n(K)", "crew(Deck, Post)", "n(0)", "n(1)", "mate"])
    }

    fn goal(&mut self, number: u32) -> String {
        let me = self.audience();
        let mut scope = Scope::new(me, true);
        let (mut when, mut priority) = (self.goals(&mut scope), self.number(&scope));
        match self.roll(4) {
            0 | 1 if self.has_drives => {
                when += &format!(", urge({me}, _, Level), Level > {}", 10 * self.roll(8));
                priority = "Level / 20".into();
            }
            2 => priority += &format!(" + {} * 0.5", self.number(&scope)),
            _ => priority += " + 1",
        }
        let (argument, keeps) = (self.number(&scope), self.test(&scope, 0));
        let argument = self.sometimes(2, format!("({argument})"));
        let keeps = self.sometimes(2, format!(" keeps ({keeps} ; on(1))"));
        let body = match self.roll(6) {
            0 => format!("wants at({me}, room({}))", self.number(&scope)),
            1 => format!("wants not(on({}))", self.number(&scope)),
            _ => format!("steps {}", self.plan(&scope, 2)),
        };
        format!(
            "goal g{number}{argument} for {me} when {when} priority {priority}{keeps} retry {} {body}.",
            self.roll(4)
        )
    }

    fn reaction(&mut self, number: u32) -> String {
        let me = self.audience();
        let mut scope = Scope::new(me, true);
        let (name, event) = match self.roll(3) {
            0 => (format!("r{number}"), format!("bang({number})")),
            kind => {
                let n = self.bind(&mut scope);
                let event =
                    if kind == 1 { format!("bang({n})") } else { format!("found(item(_, {n}))") };
                (format!("r{number}({n})"), event)
            }
        };
        let when = format!(" when {}", self.test(&scope, 1));
        let (when, priority) = (self.sometimes(3, when), self.number(&scope));
        let steps = self.plan(&scope, 2);
        format!("reaction {name} for {me} on {event}{when} priority {priority} steps {steps}.")
    }

    /// An NPC whose name is written out in its steps, or held in a variable.
    fn npc(&mut self, name: &str) -> String {
        let (head, me) = match self.roll(2) {
            0 => (name.to_owned(), name),
            _ => (format!("Me when Me = {name}"), "Me"),
        };
        let scope = Scope::new(me, true);
        let steps = match self.roll(4) {
            0 => self.plan(&scope, 3),
            1 => format!("while(true, {})", self.plan(&scope, 3)),
            _ => {
                let tries = self.several(4, |it| format!("either({}, true)", it.plan(&scope, 1)));
                format!("while(true, [{tries}])")
            }
        };
        format!("npc {head} steps {steps}.")
    }
}

const SAYS: &str = r#" says "{Who} has {In}.""#;
