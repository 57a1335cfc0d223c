//! Faults in human words, each with a stable code and the way to mend it.

use super::arithmetic::{Binary, Constant, Unary};
use super::{Fault, FaultKind, Kind, Machine, Reference};
use crate::diagnostic::{Diagnostic, Span, nearest};
use crate::limits::Limit;
use crate::term::Term;

struct Words {
    code: &'static str,
    message: String,
    /// What to write under the goal.
    label: &'static str,
    help: Option<String>,
}

impl Words {
    fn new(code: &'static str, message: impl Into<String>) -> Words {
        Words { code, message: message.into(), label: "in this goal", help: None }
    }

    fn label(self, label: &'static str) -> Words {
        Words { label, ..self }
    }

    fn help(self, help: impl Into<String>) -> Words {
        Words { help: Some(help.into()), ..self }
    }
}

impl Machine {
    /// The diagnostic for a fault that nothing caught. It is not yet located.
    pub fn explain(&self, fault: &Fault) -> Diagnostic {
        let words = match (&fault.wording, &fault.kind) {
            (Some((code, message, help)), _) => Words::new(code, message).help(help).label("here"),
            (None, FaultKind::Thrown(ball)) => self.thrown_words(ball, fault.culprit.as_ref()),
            (None, FaultKind::Limit(limit)) => self.limit_words(*limit, fault.culprit.as_ref()),
            (None, FaultKind::Halt(status)) => {
                Words::new("halt", format!("the script halted, with status {status}"))
            }
            (None, FaultKind::Interrupted) => Words::new("interrupted", "the goal was interrupted"),
        };
        let diagnostic = Diagnostic::error(words.code, words.message)
            .label(fault.span.unwrap_or(Span::NOWHERE), words.label);
        words.help.into_iter().filter(|help| !help.is_empty()).fold(diagnostic, Diagnostic::help)
    }

    fn limit_words(&self, limit: Limit, culprit: Option<&Term>) -> Words {
        let who = culprit.map_or_else(|| "this".to_owned(), indicator);
        let cause = match limit {
            Limit::TurnWork | Limit::DirectiveWork => "look for a loop that never ends, or ",
            Limit::MemoryBytes => "look for a rule that calls itself for ever, or ",
            _ => "",
        };
        Words::new("limit", format!("{who} passed {}", limit.describe(&self.limits)))
            .label("the limit was passed here")
            .help(format!("{cause}{}", limit.help()))
    }

    fn thrown_words(&self, ball: &Term, culprit: Option<&Term>) -> Words {
        let known = match ball.parts() {
            Some(("error", [formal, context])) => {
                // An error that was caught and thrown again still names its first culprit.
                let first = context.args().first().filter(|term| term.is("/", 2));
                self.error_words(formal, first.or(culprit))
            }
            _ => None,
        };
        known.unwrap_or_else(|| {
            Words::new("uncaught-exception", format!("nothing caught {}", ball.brief()))
                .label("thrown from here")
                .help("handle it with catch(Goal, Ball, Recovery)")
        })
    }

    fn error_words(&self, formal: &Term, culprit: Option<&Term>) -> Option<Words> {
        let who = culprit.map_or_else(|| "this goal".to_owned(), indicator);
        let with_usage = |words: Words| Words { help: culprit.and_then(usage), ..words };
        let (name, args) = formal.parts()?;
        Some(match (name, args.first().and_then(Term::name), args) {
            ("instantiation_error", _, []) => {
                let fix = "bind the variable in an earlier goal, and check its spelling";
                let help = culprit.and_then(usage).map_or(fix.into(), |u| format!("{fix}; {u}"));
                Words::new(
                    "unbound-variable",
                    format!("{who} needs a value where it has a variable"),
                )
                .label("a variable in this goal has no value yet")
                .help(help)
            }
            ("uninstantiation_error", _, [value]) => {
                Words::new("wrong-type", format!("{who} needs a variable, not {}", value.brief()))
            }
            ("type_error", Some("evaluable"), [_, function]) => unknown_function(function),
            ("type_error" | "domain_error", _, [wanted, value]) => {
                let code = if name == "type_error" { "wrong-type" } else { "wrong-value" };
                let message = format!("{who} needs {}, not {}", describe(wanted), value.brief());
                match (wanted.name(), value) {
                    (Some("integer"), Term::Float(_)) => Words::new(code, message)
                        .help("make a whole number of it with round/1 or truncate/1"),
                    (Some("integer" | "number"), Term::Compound(_)) => {
                        Words::new(code, message).help("work out its value first, with is/2")
                    }
                    _ => with_usage(Words::new(code, message)),
                }
            }
            ("existence_error", Some("procedure"), [_, wanted]) => self.unknown_predicate(wanted),
            ("existence_error", Some(kind), [_, wanted]) => missing(kind, wanted),
            ("permission_error", Some(verb), [_, kind, target]) => self.refusal(verb, kind, target),
            ("evaluation_error", Some(kind), [_]) => arithmetic_words(kind)?,
            ("representation_error" | "resource_error", _, [what]) => Words::new(
                "out-of-range",
                format!("{who} went beyond the bounds of {}", spaced(what)),
            ),
            ("syntax_error", _, [what]) => Words::new(
                "unreadable-text",
                format!("{who} cannot read its text: {}", spaced(what)),
            ),
            ("format", Some(problem), [_]) => Words::new("bad-format", format!("{who}: {problem}"))
                .help("give a list with one item for each directive, such as ~w, of the template"),
            ("format_argument_type", Some(letter), [_, value]) => Words::new(
                "bad-format",
                format!("~{letter} needs an integer, not {}", value.brief()),
            )
            .help("write a float with ~2f, or any term with ~w"),
            ("assertion_failed", _, [goal]) => {
                Words::new("assertion-failed", format!("{} does not hold", goal.brief()))
            }
            ("npc_error", _, [_, Term::Str(message)]) => {
                Words::new("uncaught-exception", message.as_str())
            }
            _ => return None,
        })
    }

    fn unknown_predicate(&self, wanted: &Term) -> Words {
        let words =
            Words::new("unknown-predicate", format!("nothing defines {}", indicator(wanted)))
                .label("no fact, rule or action effect has this name");
        let Some((name, arity)) = name_and_arity(wanted) else { return words };
        let mut known = self.library_indicators();
        known.extend(self.predicates().into_iter().map(|id| self.indicator(id)));
        known.retain(|(other, _)| !other.starts_with('$'));
        let closest = |name: &str| {
            let arities = known.iter().filter(|(other, _)| **other == *name).map(|entry| entry.1);
            arities.min_by_key(|other| (other.abs_diff(arity), *other))
        };
        let similar = nearest(name, known.iter().map(|(other, _)| other.as_str()));
        let is_step = |entry: &Reference| entry.topic == "Steps" && entry.name == name;
        words.help(
            match (closest(name), similar.and_then(|other| Some((other, closest(other)?)))) {
                _ if Reference::all().iter().any(is_step) => {
                    format!(
                        "{name} is a step, not a goal: put it in the steps of an npc or a script"
                    )
                }
                _ if let Some(advice) = advice_on_input(name, arity) => advice.to_owned(),
                _ if name.contains('(') => {
                    "this text was taken as one name; a game reads code with parse".to_owned()
                }
                _ if self.quantity_with(&name.into(), arity).is_some() => format!(
                    "{name} is a quantity: read it as a number, as in N is {}, or give it one more \
                     argument for its value",
                    if arity == 0 { name.to_owned() } else { format!("{name}(...)") }
                ),
                (Some(other), _) => format!("did you mean {name}/{other}? Count the arguments"),
                (None, Some((other, arity))) => format!("did you mean {other}/{arity}?"),
                (None, None) => {
                    format!(
                        "define it, or write `:- dynamic {}.` if it starts empty",
                        indicator(wanted)
                    )
                }
            },
        )
    }

    fn refusal(&self, verb: &str, kind: &Term, target: &Term) -> Words {
        let words = |message| Words::new("not-permitted", message);
        let (shown, wanted) = (indicator(target), name_and_arity(target));
        let has_rules = self.predicates().into_iter().any(|id| {
            let (name, arity) = self.indicator(id);
            wanted == Some((&name, arity)) && self.kind(id) == Kind::Rules
        });
        match kind.name() {
            Some("static_procedure") if has_rules => {
                words(format!("{shown} has rules, so it cannot change while the script runs"))
                    .help(format!("write `:- dynamic {shown}.` before its clauses"))
            }
            Some("static_procedure") => words(format!("{shown} is built in, so it cannot change"))
                .help("give your predicate another name"),
            Some("private_procedure") => words(format!("{shown} is built in, and has no clauses")),
            _ => words(format!("cannot {verb} the {} {shown}", spaced(kind))),
        }
    }
}

/// What to tell an author who calls one of Prolog's predicates for input.
pub(crate) fn advice_on_input(name: &str, arity: usize) -> Option<&'static str> {
    let is_input = match name {
        "read" | "get0" | "get" | "get_char" | "get_code" | "get_byte" | "peek_char"
        | "peek_code" | "readln" | "read_line" | "readline" => matches!(arity, 1 | 2),
        "read_term" | "read_line_to_string" | "read_line_to_codes" => matches!(arity, 2 | 3),
        "get_single_char" | "current_input" | "input" => arity == 1,
        "read_string" => matches!(arity, 3 | 5),
        "prompt" => arity == 2,
        _ => false,
    };
    is_input.then_some(
        "a script reads no input, as it may run inside a game; declare player(Who) and its actions, \
         and npc play reads the player's commands",
    )
}

fn name_and_arity(term: &Term) -> Option<(&str, usize)> {
    match term.parts()? {
        ("/", [Term::Atom(name), Term::Int(arity)]) => Some((name, (*arity).try_into().ok()?)),
        _ => None,
    }
}

/// `Name/Arity` without the brackets that an operator's name would get.
fn indicator(term: &Term) -> String {
    match name_and_arity(term) {
        Some((name, arity)) => format!("{}/{arity}", Term::atom(name).brief()),
        None => term.brief(),
    }
}

fn spaced(term: &Term) -> String {
    term.as_text().map_or_else(|| term.brief(), |text| text.replace('_', " "))
}

/// How the manual says to call a built-in.
fn usage(culprit: &Term) -> Option<String> {
    let wanted = name_and_arity(culprit)?;
    let entry = Reference::all().iter().find(|entry| (entry.name, entry.arity) == wanted)?;
    Some(format!("it is called as {}", entry.usage))
}

/// The name of a type or a domain, as it reads after "needs".
fn describe(wanted: &Term) -> String {
    let phrase = match wanted.parts() {
        Some(("callable", [])) => "a goal",
        Some(("atomic", [])) => "an atom, a string or a number",
        Some(("compound", [])) => "a term with arguments",
        Some(("character", [])) => "a single character",
        Some(("text", [])) => "text",
        Some(("pair", [])) => "a pair, Key-Value",
        Some(("bool" | "boolean", [])) => "true or false",
        Some(("btree", [])) => "an association list",
        Some(("predicate_indicator", [])) => "Name/Arity",
        Some(("not_less_than_zero" | "nonneg", [])) => "an integer of 0 or more",
        Some(("not_less_than_one" | "positive_integer", [])) => "an integer of 1 or more",
        Some(("probability", [])) => "a number from 0 to 1",
        Some(("unique_key_pairs", [])) => "pairs with no key twice",
        Some(("list_or_partial_list", [])) => "a list",
        Some(("lambda_parameters", [])) => "as many parameters as arguments",
        Some(("oneof", [choices])) => return format!("one of {}", choices.brief()),
        Some(("between", [low, high])) => {
            return format!("a number from {} to {}", low.brief(), high.brief());
        }
        _ => {
            let noun = spaced(wanted);
            let article = if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
            return format!("{article} {noun}");
        }
    };
    phrase.to_owned()
}

fn unknown_function(function: &Term) -> Words {
    let (name, arity) = name_and_arity(function).unwrap_or(("", 1));
    let known = [Constant::NAMES, Unary::NAMES, Binary::NAMES];
    let similar = known.get(arity).and_then(|names| nearest(name, names.iter().copied()));
    let message = match arity {
        0 => format!("{} is not a number", Term::atom(name).brief()),
        _ => format!("{} is not an arithmetic function", indicator(function)),
    };
    Words::new("not-a-number", message).help(match similar {
        Some(other) if arity > 0 => format!("did you mean {other}/{arity}?"),
        _ if arity > 0 => "call a predicate in a goal of its own, and use its answer here".into(),
        _ => "use a number, or a variable, which starts with a capital; = and @< compare names"
            .into(),
    })
}

fn missing(kind: &str, wanted: &Term) -> Words {
    let words =
        |noun: &str| Words::new("not-found", format!("there is no {noun} {}", wanted.brief()));
    match kind {
        "variable" => words("global value").help("set it first, with nb_setval/2"),
        "stream" => {
            words("stream").help("there is one output, user_output, and there are no files")
        }
        "format_character" => {
            Words::new("bad-format", format!("~{} is no directive of format", spaced(wanted)))
                .help("write a term with ~w, a new line with ~n and a tilde with ~~")
        }
        _ => words(&kind.replace('_', " ")),
    }
}

fn arithmetic_words(kind: &str) -> Option<Words> {
    let (message, help) = match kind {
        "zero_divisor" => ("division by zero", "test the divisor first"),
        "int_overflow" => ("this integer does not fit in 64 bits", "use floats for larger numbers"),
        "float_overflow" => ("this number is too large for a float", "floats end near 1.8e308"),
        "undefined" => {
            ("this expression has no value", "check the arguments of sqrt, log and acos")
        }
        _ => return None,
    };
    Some(Words::new("arithmetic", message).help(help))
}
