//! A loaded clause is compiled and an asserted one is interpreted, so each checks the other.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::common::{answers, load, run};

struct Writer {
    random: Xoshiro256PlusPlus,
    /// The predicates written so far, with their arities. Calls go only to these, so all end.
    callable: Vec<(String, usize)>,
}

impl Writer {
    fn pick(&mut self, options: &[&str]) -> String {
        options[self.random.random_range(..options.len())].to_owned()
    }

    /// One of `shapes`, with each capital letter after a `#` filled in.
    fn fill(&mut self, shapes: &[&str], depth: usize) -> String {
        let shape = self.pick(shapes);
        let mut parts = shape.split('#');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            text += &match &part[..1] {
                "V" => self.pick(&["A", "B", "C", "D", "E", "F", "_"]),
                "T" => self.term(depth),
                "N" => self.number(depth),
                _ => self.body(depth),
            };
            text += &part[1..];
        }
        text
    }

    fn term(&mut self, depth: usize) -> String {
        let shapes =
            ["#V", "#V", "#V", "#V", "a", "1", "[]", "1.5", "f(#T)", "g(#T,#T)", "[#T|#T]"];
        self.fill(&shapes[..if depth == 0 { 8 } else { 11 }], depth.saturating_sub(1))
    }

    fn number(&mut self, depth: usize) -> String {
        let shapes = ["A", "B", "2", "(#N + #N)", "(#N - #N)", "(#N * #N)", "abs(#N)"];
        self.fill(&shapes[..if depth == 0 { 3 } else { 7 }], depth.saturating_sub(1))
    }

    fn call(&mut self, name: &str, arity: usize) -> String {
        let args: Vec<String> = (0..arity).map(|_| self.term(2)).collect();
        format!("{name}({})", args.join(","))
    }

    fn goal(&mut self, depth: usize) -> String {
        const CONTROL: &[&str] = &[
            "(#B ; #B)",
            "(#B -> #B ; #B)",
            "(#B -> #B ; #B)",
            "(#B *-> #B ; #B)",
            "\\+ (#B)",
            "ignore((#B))",
            "findall(#T, (#B), #V)",
            "forall((#B), (#B))",
            "catch((#B), _, true)",
        ];
        const SIMPLE: &[&str] = &[
            "between(1, 2, #V)",
            "#T = #T",
            "#V = #T",
            "#V = #T",
            "!",
            "true",
            "fail",
            "nonvar(#T)",
            "var(#V)",
            "#T \\== #T",
            "#T \\= #T",
            "(integer(A), integer(B) -> #V is #N ; true)",
            "(integer(A), integer(B), #N < #N -> #V = a ; true)",
            "functor(g(#T, x), #V, #V)",
        ];
        match self.random.random_range(0..10) {
            0..4 if depth > 0 => self.fill(CONTROL, depth - 1),
            4..6 if !self.callable.is_empty() => {
                let (name, arity) =
                    self.callable[self.random.random_range(..self.callable.len())].clone();
                self.call(&name, arity)
            }
            _ => self.fill(SIMPLE, 2),
        }
    }

    fn body(&mut self, depth: usize) -> String {
        let goals: Vec<String> =
            (0..self.random.random_range(1..4)).map(|_| self.goal(depth)).collect();
        goals.join(", ")
    }
}

const SHOW: &str = "
    show(G) :- catch(findall(G, limit(20, G), L), _, L = error),
               ( acyclic_term(L) -> numbervars(L, 0, _), print(L) ; print(cyclic) ), nl.";

#[test]
fn compiled_and_interpreted_clauses_agree() {
    let mut answered = 0;
    for seed in 0..200 {
        let mut writer = Writer { random: SeedableRng::seed_from_u64(seed), callable: Vec::new() };
        let (mut loaded, mut asserted) = (SHOW.to_owned(), SHOW.to_owned());
        for name in ["p", "q", "r"] {
            let arity = writer.random.random_range(1..5);
            for _ in 0..writer.random.random_range(1..5) {
                let clause = format!("{} :- {}", writer.call(name, arity), writer.body(2));
                loaded += &format!("\n{clause} .");
                asserted += &format!("\n:- assertz(({clause})).");
            }
            writer.callable.push((name.to_owned(), arity));
            for _ in 0..3 {
                let query = format!("\n:- \\+ \\+ show({}).", writer.call(name, arity));
                loaded += &query;
                asserted += &query;
            }
        }
        let printed = run(&loaded);
        assert_eq!(printed, run(&asserted), "seed {seed}:\n{loaded}");
        answered += printed.lines().filter(|line| line.len() > "cyclic".len()).count();
    }
    assert!(answered > 300, "only {answered} queries had answers");
}

#[test]
fn clauses_too_large_to_compile_still_run() {
    let variables: Vec<String> = (0..600).map(|n| format!("V{n}")).collect();
    let chain: String = (0..200).map(|n| format!("X =:= {n} -> Y = {} ; ", n * n)).collect();
    let script = format!(
        "wide([{0}], [{0}]).  square(X, Y) :- ( {chain} fail ), !.  square(_, unknown).",
        variables.join(",")
    );
    let mut world = load(&script);
    let goal = "numlist(1, 600, _L), wide(_L, _M), last(_M, Last), square(199, A), square(200, B)";
    assert_eq!(answers(&mut world, goal), ["Last = 600, A = 39601, B = unknown"]);
}

#[test]
fn any_argument_can_choose_the_clause() {
    let mut world =
        load("size(_, [], 0).  size(Unit, [_|T], N) :- size(Unit, T, M), N is M + Unit.");
    let mut query = world.query_text("size(2, [a,b,c], N)").unwrap();
    assert_eq!(query.next().unwrap().unwrap().to_string(), "N = 6");
    assert!(!query.may_have_more());
}

#[test]
fn a_catch_that_has_exited_catches_nothing_until_it_is_entered_again() {
    let mut world = load("p(1).  p(_) :- throw(inner).");
    let goal = "catch((catch(p(X), _, X = wrong), throw(outer)), E, true), var(X), X = none";
    assert_eq!(answers(&mut world, goal), ["X = none, E = outer"]);
    assert_eq!(answers(&mut world, "catch(p(X), E, X = 2), X > 1"), ["X = 2, E = inner"]);
}
