//! The one table of the language's steps, and what the arguments of steps and of control constructs
//! are.

/// What an argument is to the step or predicate that takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Argument {
    Data,
    /// A goal that is called with this many more arguments.
    Goal(usize),
    /// A condition that may be evaluated any number of times.
    Condition,
    /// A condition that is evaluated at a fixed moment, and so may draw random numbers.
    Test,
    /// A condition for the planner to bring about.
    Wanted,
    Plan,
    /// A list of plans.
    Branches,
    Action,
    /// A clause that is asserted.
    Asserted,
    /// A clause that is retracted or looked up.
    Inspected,
    /// The body of a grammar rule.
    Grammar,
}

use Argument::*;

/// The `until` that `keeps` stands for, which an author's own `until/2` does not replace.
pub(crate) const KEEPS: &str = "$until";
/// The same for the section `with`.
pub(crate) const WITH: &str = "$with";
/// The step that holds the plan of one branch.
pub(super) const BRANCH: &str = "$branch";
/// The one step of an enlisted NPC's queue.
pub(crate) const SERVE: &str = "$serve";

/// The steps of the language.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    Do,
    Try,
    Achieve,
    If,
    While,
    Wait,
    Sleep,
    Each,
    Either,
    Until,
    Within,
    Finally,
    Claim,
    Seek,
    FindOut,
    Together,
    Race,
    With,
    Ask,
    Branch,
    Serve,
}

/// One way to write a step.
pub(super) struct Entry {
    pub name: &'static str,
    pub word: Word,
    pub arguments: &'static [Argument],
    /// Whether no script or predicate can take its place.
    pub is_reserved: bool,
}

const fn reserved(name: &'static str, word: Word, arguments: &'static [Argument]) -> Entry {
    Entry { name, word, arguments, is_reserved: true }
}

/// An author's script or predicate of this name wins. Every step that is added must be one of these.
const fn yielding(name: &'static str, word: Word, arguments: &'static [Argument]) -> Entry {
    Entry { name, word, arguments, is_reserved: false }
}

pub(super) const STEPS: &[Entry] = &[
    reserved("do", Word::Do, &[Action]),
    reserved("try", Word::Try, &[Action]),
    reserved("try", Word::Try, &[Action, Condition]),
    reserved("achieve", Word::Achieve, &[Wanted]),
    reserved("achieve", Word::Achieve, &[Wanted, Condition]),
    reserved("if", Word::If, &[Test, Plan]),
    reserved("if", Word::If, &[Test, Plan, Plan]),
    reserved("while", Word::While, &[Test, Plan]),
    reserved("wait", Word::Wait, &[Condition]),
    reserved("sleep", Word::Sleep, &[Data]),
    yielding("each", Word::Each, &[Test, Plan]),
    yielding("either", Word::Either, &[Plan, Plan]),
    yielding("until", Word::Until, &[Condition, Plan]),
    yielding("within", Word::Within, &[Data, Plan]),
    yielding("finally", Word::Finally, &[Plan, Plan]),
    yielding("claim", Word::Claim, &[Data, Plan]),
    yielding("seek", Word::Seek, &[Condition]),
    yielding("find_out", Word::FindOut, &[Condition]),
    yielding("together", Word::Together, &[Branches]),
    yielding("race", Word::Race, &[Branches]),
    yielding("with", Word::With, &[Data, Plan]),
];

/// The steps that are known by their form, and have no name for an author to take.
pub(super) fn inner_step(name: &str, arity: usize) -> Option<Word> {
    Some(match (name, arity) {
        (KEEPS, 2) => Word::Until,
        (WITH, 2) => Word::With,
        (":", 2) => Word::Ask,
        (BRANCH, 1) => Word::Branch,
        (SERVE, 0) => Word::Serve,
        _ => return None,
    })
}

pub(super) fn step(name: &str, arity: usize) -> Option<&'static Entry> {
    STEPS.iter().find(|entry| entry.name == name && entry.arguments.len() == arity)
}

/// Whether `name/arity` is one of the language's own steps.
pub(crate) fn is_step(name: &str, arity: usize) -> bool {
    step(name, arity).is_some()
}

pub(super) fn is_reserved(name: &str, arity: usize) -> bool {
    step(name, arity).is_some_and(|entry| entry.is_reserved)
}

/// The leading arguments of a built-in that takes goals. The rest are data.
pub(crate) fn meta_arguments(name: &str, arity: usize) -> Vec<Argument> {
    const GOAL: Argument = Goal(0);
    match (name, arity) {
        ("," | ";" | "|" | "->" | "*->" | "forall" | "call_cleanup" | "foreach", 2) => {
            vec![GOAL, GOAL]
        }
        ("not" | r"\+" | "once" | "ignore" | "really" | "assertion" | "time" | "distinct", 1)
        | ("call_nth", 2) => vec![GOAL],
        ("setup_call_cleanup", 3) => vec![GOAL, GOAL, GOAL],
        ("catch", 3) => vec![GOAL, Data, GOAL],
        ("findall", 3 | 4)
        | ("bagof" | "setof" | "aggregate" | "aggregate_all", 3)
        | ("^" | "with_output_to" | "limit" | "offset" | "order_by" | "distinct", 2) => {
            vec![Data, GOAL]
        }
        ("aggregate" | "aggregate_all" | "findnsols", 4) => vec![Data, Data, GOAL],
        ("call" | "maplist", 1..) => vec![Goal(arity - 1)],
        ("foldl" | "scanl", 4..) => vec![Goal(arity - 1)],
        ("include" | "exclude", 3) | ("partition", 4) | ("map_assoc", 2) => vec![Goal(1)],
        ("convlist" | "map_list_to_pairs" | "map_assoc" | "max_member" | "min_member", 3)
        | ("partition", 6) => vec![Goal(2)],
        ("predsort", 3) => vec![Goal(3)],
        ("phrase", 2 | 3) => vec![Grammar],
        ("assert" | "asserta" | "assertz", 1) => vec![Asserted],
        ("retract" | "retractall", 1) | ("clause", 2) => vec![Inspected],
        ("$holds", 1) => vec![Condition],
        ("spawn", 2) => vec![Data, Plan],
        ("plan", 5) => vec![Data, Condition, Condition],
        ("goalseek", 3) => vec![Data, Condition],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::STEPS;
    use crate::solver::Reference;

    #[test]
    fn the_manual_and_the_editors_have_exactly_these_steps() {
        let mut own: Vec<_> =
            STEPS.iter().map(|entry| (entry.name, entry.arguments.len())).collect();
        let topic = Reference::all().iter().find(|entry| entry.name == "do").unwrap().topic;
        let entries = Reference::all().iter().filter(|entry| entry.topic == topic);
        let mut manual: Vec<_> = entries.map(|entry| (entry.name, entry.arity)).collect();
        own.sort_unstable();
        manual.sort_unstable();
        assert_eq!(own, manual);
        for grammar in [
            include_str!("../../editors/vim/syntax/npc.vim"),
            include_str!("../../editors/vscode/syntaxes/npc.tmLanguage.json"),
        ] {
            let line = grammar.lines().find(|line| line.contains("find_out")).unwrap();
            let words: Vec<&str> = line.split(|c: char| !c.is_alphabetic() && c != '_').collect();
            assert!(STEPS.iter().all(|entry| words.contains(&entry.name)), "{line}");
        }
    }
}
