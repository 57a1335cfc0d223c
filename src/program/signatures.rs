//! What the arguments of the steps and of the library's meta-predicates are.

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
    Action,
    /// A clause that is asserted.
    Asserted,
    /// A clause that is retracted or looked up.
    Inspected,
    /// The body of a grammar rule.
    Grammar,
}

use Argument::*;

/// The arguments of a step of the language.
pub(super) fn step(name: &str, arity: usize) -> Option<&'static [Argument]> {
    STEPS.iter().find(|(step, args)| *step == name && args.len() == arity).map(|(_, args)| *args)
}

/// Whether no script or predicate can take the place of the step with this name.
pub(super) fn is_reserved(name: &str, arity: usize) -> bool {
    step(name, arity).is_some()
        && matches!(name, "do" | "try" | "achieve" | "if" | "while" | "wait" | "sleep")
}

pub(super) const STEPS: &[(&str, &[Argument])] = &[
    ("do", &[Action]),
    ("try", &[Action]),
    ("try", &[Action, Condition]),
    ("achieve", &[Wanted]),
    ("achieve", &[Wanted, Condition]),
    ("if", &[Test, Plan]),
    ("if", &[Test, Plan, Plan]),
    ("while", &[Test, Plan]),
    ("wait", &[Condition]),
    ("sleep", &[Data]),
    ("each", &[Test, Plan]),
    ("either", &[Plan, Plan]),
    ("until", &[Condition, Plan]),
    ("within", &[Data, Plan]),
    ("finally", &[Plan, Plan]),
    ("claim", &[Data, Plan]),
    ("seek", &[Condition]),
    ("find_out", &[Condition]),
];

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
