use npc::{Language, World};

use crate::common::{answers, load, render};
use crate::{language, po, said};

const BOW: &str =
    r#"action bow(Who) says "{Who} bows.".  npc ann steps while(true, do(bow(ann)))."#;

fn in_french(script: &str, entries: &[(&str, &str)]) -> String {
    let builder = World::builder().source("a.npc", script).language(language("fr", entries));
    said(&mut builder.build().unwrap(), 9)
}

#[test]
fn the_language_can_change_at_any_time_and_is_not_in_a_save() {
    let (mut world, mut plain) = (load(BOW), load(BOW));
    world.set_language(language("fr", &[("{Who} bows.", "{Who} salue."), ("ann", "Anne")]));
    assert_eq!(
        (said(&mut world, 1), said(&mut plain, 1)),
        ("Anne salue.\n".into(), "Ann bows.\n".into())
    );
    assert_eq!((world.save(), world.checksum()), (plain.save(), plain.checksum()));

    world.restore(&plain.save().unwrap()).unwrap();
    world.reload(load(BOW)).unwrap();
    assert_eq!(said(&mut world, 1), "Anne salue.\n");
    world.set_language(None);
    assert_eq!(said(&mut world, 1), "Ann bows.\n");
}

#[test]
fn a_form_comes_from_the_name_then_from_called_then_from_the_entry_for_any_name() {
    let script = r#"called(ada, she, "she").
        action leave(Who, Room) says "{Who:she} leaves {Room}.".
        npc ada steps do(leave(ada, lounge)), do(leave(ada, back_yard))."#;
    let entries = [
        ("{Who:she} leaves {Room}.", "{Who:she} sort {Room:de}, qui est fermé{Room:é}."),
        ("{Name}", "{Name} | de: de {Name} | é:"),
        ("lounge", "le salon | de : du salon"),
        ("back yard", "la cour|e\u{301}:e"),
        ("she", "elle"),
    ];
    let expected = "Elle sort du salon, qui est fermé.\nElle sort de la cour, qui est fermée.\n";
    assert_eq!(in_french(script, &entries), expected);
}

#[test]
fn plurals_follow_the_language() {
    for (code, words, expected) in [
        ("fr", "pain#pains", "pain pain pains pains pains pain"),
        ("pt_BR", "pão#pães", "pão pão pães pães pães pão"),
        ("pt_PT", "pão#pães", "pães pão pães pães pães pães"),
        ("ru", "хлеб#хлеба#хлебов#части", "хлебов хлеб хлеба хлебов хлеб части"),
        ("sr@latin", "a#b#c", "c a b c a c"),
        ("ja", "個", "個 個 個 個 個 個"),
    ] {
        let mut world = load("");
        world.set_language(language(code, &[("{N#loaf#loaves}", &format!("{{N#{words}}}"))]));
        let goal = r#"findall(_T, (member(_N, [0, 1, 2, 5, 21, 1.5]), text("{N#loaf#loaves}", [_N], _T)), _L),
            atomic_list_concat(_L, ' ', A)"#;
        assert_eq!(answers(&mut world, goal), [format!("A = '{expected}'")], "{code}");
    }
}

#[test]
fn what_is_printed_is_translated_and_what_is_built_is_not() {
    let script = r#":- writeln("Rain."), print(wet_dog), nl, format("~w of ~a~n", ["Rain.", wet_dog]),
        format(atom(A), "Rain.", []), with_output_to(atom(B), write("Rain.")), writeq(A - B - wet_dog),
        format("~nTilde")."#;
    let entries = [("Rain.", "Pluie."), ("wet dog", "chien"), ("~w of ~a~n", "~w de ~a~n")];
    assert_eq!(
        in_french(script, &entries),
        "Pluie.\nchien\nPluie. de chien\n'Rain.'-'Rain.'-wet_dog\nTilde"
    );
    assert_eq!(in_french(r#":- format("Hi"), print("Hi")."#, &[("Hi", "Salut~")]), "HiSalut~");
}

#[test]
fn a_translated_name_stays_text() {
    let script = r#"action bow(Who) says "{Who} bows.".  npc ann steps do(bow(ann))."#;
    assert_eq!(in_french(script, &[("ann", "a {{b}} ~w")]), "A {{b}} ~w bows.\n");
}

#[test]
fn entries_that_are_fuzzy_empty_or_obsolete_fall_back() {
    let file = po("fr", &[("B", "b"), ("C", "")])
        + "\n#, fuzzy, no-wrap\n#| msgid \"a\"\nmsgid \"A\"\nmsgstr \"x\"\n"
        + "\nmsgid \"\"\n\"E\"\nmsgstr \"\"\n\"e\"\n\"e\"\n"
        + "\n#, fuzzy\n#~| msgid \"d\"\n#~ msgid \"D\"\n#~ msgstr \"x\"\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [file.clone().into(), file.replace('\n', "\r\n").into(), utf16] {
        let mut world = load("npc n steps forall(member(X, ['A', 'B', 'C', 'D', 'E']), print(X)).");
        world.set_language(Some(Language::parse("a.po", &bytes).unwrap()));
        assert_eq!(said(&mut world, 1), "AbCDee");
    }
}

#[test]
fn an_obsolete_entry_counts_for_nothing_wherever_it_stands() {
    let obsolete = "#, fuzzy\n#~ msgid \"A\"\n#~ msgstr \"x\"\n\n";
    let bare = obsolete.replace("#, fuzzy\n", "");
    let (header, entry) = (po("fr", &[]), "msgid \"B\"\nmsgstr \"b\"\n");
    for file in [
        format!("{bare}{header}\n{entry}"),
        format!("{header}\n{obsolete}{entry}"),
        format!("{header}\n{}{entry}", bare.replace("#~", "  #~")),
    ] {
        let mut world = load("npc n steps print('A'), print('B').");
        world.set_language(Some(Language::parse("a.po", file.as_bytes()).unwrap()));
        assert_eq!(said(&mut world, 2), "Ab", "{file}");
    }
}

#[test]
fn an_entry_with_no_original_does_not_move_the_warnings_below_it() {
    let file = po("fr", &[("", ""), ("{Who} bows.", "{Qui} salue.")]);
    let language = Language::parse("a.po", file.as_bytes()).unwrap();
    assert_eq!(language.warnings()[0].labels()[0].line_text(), r#"msgstr "{Qui} salue.""#);
}

#[test]
fn an_entry_with_a_mistake_is_reported_and_left_out() {
    let entries = [
        ("{Who} bows.", "{Qui} salue."),
        ("{Who} nods.", "{Who opine."),
        ("{N#loaf#loaves}", "{N#хлеб#хлеба}"),
        ("~w of ~w~n", "~w~n"),
        ("the hall", "le hall | du hall"),
        ("{Who} waves.", "{Who:dee} fait signe."),
        ("Twice.", "Un."),
        ("Twice.", "Deux."),
    ];
    let language = Language::parse("a.po", po("ru", &entries).as_bytes()).unwrap();
    insta::assert_snapshot!(render(language.warnings()));
    let mut world = load(BOW);
    world.set_language(Some(language));
    assert_eq!(said(&mut world, 1), "Ann bows.\n");
}

#[test]
fn a_broken_file_is_refused_at_its_place() {
    let after_header = |text: &str| (po("fr", &[]) + text).into_bytes();
    let files = [
        Vec::new(),
        po("klingon", &[]).into(),
        after_header("msgid \"a\"\nmsgstr \"b\n"),
        after_header("msgid \"a\"\nmsgstr “b”\n"),
        after_header("msgid \"a\"\nmsgstr \"say \"b\"\"\n"),
        after_header("msgid \"a\"\nmsgid \"b\"\nmsgstr \"c\"\n"),
        after_header("msgid \"a\"\nmsgstr[4000000000] \"b\"\n"),
        after_header("msgid\u{a0}\"a\"\n"),
        after_header("at(jim, hall).\n"),
        [after_header("msgid \"a\"\nmsgstr \"caf"), b"\xe9\"\n".to_vec()].concat(),
    ];
    let errors = files.map(|bytes| Language::parse("a.po", &bytes).unwrap_err());
    insta::assert_snapshot!(render(&errors));
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let entries =
        [("{Who} bows.", "{Who:de} {a|b} {Who#é#d}."), ("ann", "Anne | de: d'Anne"), ("~`é~", "~")];
    let file: Vec<char> = po("fr", &entries).chars().collect();
    let (mut read, mut refused) = (0, 0);
    for (at, mark) in
        (0..file.len()).flat_map(|at| "\"\\\n{}|#~é".chars().map(move |mark| (at, mark)))
    {
        let damaged: String = file[..at].iter().chain([&mark]).chain(&file[at + 1..]).collect();
        let Ok(language) = Language::parse("a.po", damaged.as_bytes()) else {
            refused += 1;
            continue;
        };
        let mut world =
            World::builder().source("a.npc", BOW).language(Some(language)).build().unwrap();
        assert!(!said(&mut world, 1).contains("error"), "{damaged}");
        read += 1;
    }
    assert!(read > 100 && refused > 100, "{read} read and {refused} refused");
}

#[test]
fn what_people_know_is_told_in_the_language() {
    let script = ":- use_module(library(knowledge)).
        person(ada).  person(bob).  portable(pie).  at(ada, hall).  at(bob, hall).  at(pie, hall).
        npc bob steps do(take(bob, pie)), sleep(3), do(ask(bob, ada, pie)).  npc ada.";
    let entries = [
        ("{Who} {takes|take} {Thing}.", "{Who} prend {Thing}."),
        ("{Who} {asks|ask} {Other} about {Topic}. {Other}: \"{Reply}\"", "{Other} : « {Reply} »"),
        ("I saw {Sight} {When}.", "{When}, j'ai vu {Sight}."),
        ("{Count} {Count#turn#turns} ago", "il y a {Count} {Count#tour#tours}"),
        ("just now", "à l'instant"),
        ("{Holder} with {Thing}", "{Holder} avec {Thing}"),
        ("{Who} {Verb} {Thing} in {Room}", "{Who} {Verb} {Thing} dans {Room}"),
        ("take", "prendre"),
        ("the pie", "la tourte"),
        ("the hall", "l'entrée"),
    ];
    insta::assert_snapshot!(in_french(script, &entries));
    let file = npc::tools::strings(World::builder().source("a.npc", script)).unwrap();
    entries
        .iter()
        .for_each(|(text, _)| assert!(file.contains(&format!("msgid {text:?}")), "{text}"));
}
