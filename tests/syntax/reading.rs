//! What text is read as, and how that is written.

use npc::{Term, World};

use crate::common::{load, term};

/// The term with no operators, so that its shape shows.
fn shape(term: &Term) -> String {
    match term.parts() {
        Some((name, args @ [_, ..])) if name != "[|]" => {
            format!("{name}({})", args.iter().map(shape).collect::<Vec<_>>().join(" "))
        }
        _ => term.to_string(),
    }
}

#[test]
fn tokens() {
    for (text, written) in [
        ("[0'a, 0' , 0''', 0'\\n, 0'é, 0'%]", "[97,32,39,10,233,37]"),
        ("[0xFf, 0o17, 0b101, 36'z, 1_000_000]", "[255,15,5,35,1000000]"),
        ("[-9223372036854775808, -0x10]", "[-9223372036854775808,-16]"),
        ("[1.0, 1e3, 2.5E-7, 1.0e15, -0.0]", "[1.0,1000.0,2.5e-7,1.0e+15,-0.0]"),
        ("[1.0Inf, -1.0Inf, 1.5NaN]", "[1.0Inf,-1.0Inf,1.5NaN]"),
        (r"'\x41\\101\\u00e9\U0001F600\s\e'", r"'AAé😀 \x1B\'"),
        ("'a\\\nb\\c  \n  c'", "abc"),
        ("['it''s', \"a\"\"b\", `ab`]", r#"['it\'s',"a\"b",[97,98]]"#),
        ("[[ ], { }, {a}, '[]', !, ;, 'a'(b)]", "[[],{},{a},[],!,;,a(b)]"),
        ("[été, 日本, हिन्दी, →, 'Été', Été]", "[été,日本,हिन्दी,→,'Été',_G0]"),
        ("f(/* a. */ X, _, % b.\n X, _)", "f(_G0,_G1,_G0,_G2)"),
    ] {
        assert_eq!(term(text).to_string(), written);
    }
}

#[test]
fn operators() {
    for (text, expected, written) in [
        ("h:-(a,b;c)", ":-(h ;(,(a b) c))", "h:-a,b;c"),
        ("1-2-3", "-(-(1 2) 3)", "1-2-3"),
        ("1-(2-3)", "-(1 -(2 3))", "1-(2-3)"),
        ("- a^b*c", "*(-(^(a b)) c)", "-a^b*c"),
        ("a -1", "-(a 1)", "a-1"),
        ("a - -1", "-(a -1)", "a- -1"),
        ("-(1)", "-(1)", "- 1"),
        ("-(a+b)", "-(+(a b))", "- (a+b)"),
        ("a mod(b+c)", "mod(a +(b c))", "a mod (b+c)"),
        ("\\+ a = b", "\\+(=(a b))", "\\+a=b"),
        ("- = -", "=(- -)", "(-)=(-)"),
        ("table == x", "==(table x)", "(table)==x"),
        ("dynamic div/2, a", "dynamic(,(/(div 2) a))", "dynamic (div)/2,a"),
        ("f(a:-b, c|d, -)", "f(:-(a b) |(c d) -)", "f((a:-b),(c|d),-)"),
        ("[a, b|c]", "[a,b|c]", "[a,b|c]"),
    ] {
        let term = term(text);
        assert_eq!((shape(&term).as_str(), term.to_string().as_str()), (expected, written));
    }
}

#[test]
fn a_directive_changes_how_the_rest_is_read() {
    let mut world = load(
        ":- op(200, yf, !), op(700, xfx, likes), op(700, fx, goal).
         a(3! ! likes 2). goal x.
         :- set_prolog_flag(double_quotes, chars).
         b(\"hi\").",
    );
    for fact in ["a(likes(!(!(3)), 2))", "goal(x)", "b([h, i])"] {
        assert!(world.holds(&term(fact)).unwrap(), "{fact}");
    }
}

/// The kind and the head of each thing that `script` defines.
fn definitions(script: &str) -> Vec<String> {
    let outline = World::builder().source("test.npc", script).check();
    assert!(!outline.diagnostics.iter().any(|it| it.is_error()), "{:?}", outline.diagnostics);
    outline.definitions.iter().map(|it| format!("{} {}", it.kind, it.head)).collect()
}

#[test]
fn a_keyword_opens_a_declaration_only_where_prolog_has_no_reading() {
    let expected =
        ["predicate action(x)", "predicate goal -1", "predicate script", "predicate npc"];
    assert_eq!(definitions("action(x). goal -1. script --> [a]. npc."), expected);
    assert_eq!(
        definitions("npc table. npc\n7. npc 'Sir X'."),
        ["npc table", "npc 7", "npc 'Sir X'"]
    );
}

#[test]
fn a_section_word_starts_a_section_only_where_an_operator_could() {
    let script = "on(a, b). state(on).
        reaction r on on when state(S), S == on, on(_, _) priority 2 steps(print(S), nl).
        npc jim steps notify(jim, on).";
    assert_eq!(crate::common::run(script), "on\n");
}
