//! Spreadsheets, as people save them.

use npc::{Builder, Explanation, Limits, World};

use crate::common::{answers, render};

const CAST: &str = "villager(id, text(name), home_town, default(number(coins), 0))";

fn project<'a>(fact: &str, file: &'a [u8]) -> Builder<'a> {
    let script = format!(":- sheet('cast.csv', {fact}).");
    World::builder().source("game/main.npc", script).loader(move |path| {
        assert_eq!(path, "game/cast.csv");
        Ok(file.to_vec())
    })
}

/// Its facts, or its errors.
fn read(fact: &str, file: impl AsRef<[u8]>) -> String {
    match project(fact, file.as_ref()).build() {
        Ok(mut world) => {
            assert_eq!(render(world.warnings()), "");
            world.facts().unwrap().iter().map(|fact| format!("{fact} ")).collect()
        }
        Err(errors) => render(&errors),
    }
}

#[test]
fn every_way_to_save_a_sheet_gives_the_same_facts() {
    let clean = "id,name,home town,coins\nzoé,\"Zoé, a \"\"smith\"\"\",Old Mill,1.5\nbo,Bo,inn,\n";
    let facts = r#"villager(zoé,"Zoé, a \"smith\"",old_mill,1.5) villager(bo,"Bo",inn,0) "#;
    let others = [
        clean.into(),
        clean.trim_end().into(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', ",,\n,,,\n\n"),
        clean.replace("é", "e\u{301}").replace("Old Mill", " OLD\u{a0} mill\u{200b}"),
        format!("\u{feff}sep=,\nThe cast; \"a draft\"\nid,name\n\n{clean}"),
        clean.replace("bo,Bo,inn,", "ID,Name,Home_Town,Coins\nbo,Bo,inn"),
        "Coins;Notes;HomeTown;NAME;Id\n1,5;;Old Mill;\"Zoé, a \"\"smith\"\"\";Zoé\n;x;inn;Bo;Bo\n;later;;;"
            .into(),
        "id\tname\thome-town\tcoins\nzoé\tZoé, a \"smith\"\tOld Mill\t1,5\nbo\tBo\tinn\t\n".into(),
        "id, name, home town, coins\nzoé, \"Zoé, a \"\"smith\"\"\" , Old Mill, 15e-1\nbo, Bo, inn, \n".into(),
    ];
    for file in &others {
        assert_eq!(read(CAST, file), facts, "{file:?}");
    }
    let wide = format!("\u{feff}{clean}");
    let wide: Vec<u8> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(CAST, wide), facts);
}

#[test]
fn a_cell_stays_text() {
    let file = "a\tb\n\"one\r\ntwo\"\tX). :- halt. f(\n\"Big\" Jim\t=1+2\n007\t007\n";
    let facts = r#"f("one\ntwo",'x)._:-_halt_f(') f("\"Big\" Jim",'=1+2') f("007",7) "#;
    assert_eq!(read("f(text(a), b)", file), facts);
}

#[test]
fn a_constant_needs_no_column_and_an_empty_cell_can_leave_its_row_out() {
    let file = "good,shop,use,price\nale,x,drinks,3\nwool,x,,\npie,x,eats,4\n";
    let fact = "f(constant(shop), good, if_filled(text(use)), constant(per(1)), number(price))";
    assert_eq!(read(fact, file), r#"f(shop,ale,"drinks",per(1),3) f(shop,pie,"eats",per(1),4) "#);
    let mut world = project("f(constant(x), if_filled(b))", b"a,b\n1,\n").build().unwrap();
    assert!(answers(&mut world, "f(_, _)").is_empty());
}

#[test]
fn a_number_is_read_or_refused_and_never_guessed() {
    let cases = [
        (",", "−3", "", "-3"),
        (",", "+.5", "", "0.5"),
        (",", "1E+03", "", "1000"),
        (",", "12.00", "", "12"),
        (",", "1e20", "", "1.0e+20"),
        (",", "St. Ann’s Half-Moon", "", "st_anns_half_moon"),
        (",", "A-", "", "'a-'"),
        (",", "－１．５", "", "-1.5"),
        (",", "1.250", "", "1.25"),
        (",", "1.2.3", "", "'1.2.3'"),
        (",", "inf", "", "inf"),
        (",", "\"1,5\"", "", "has a decimal comma"),
        (",", "\"1,250\"", "", "may have a thousands mark"),
        (",", "\"1,250.5\"", "", "has a thousands mark"),
        (",", "\"1,25,000\"", "", "has a thousands mark"),
        (",", "12'500", "", "has a thousands mark"),
        (",", "99999999999999999999", "", "too large"),
        (",", "1e999", "", "too large"),
        (";", "1,250", "", "1.25"),
        (";", "1,250", "2.5", "may have a thousands mark"),
        (";", "1.250", "", "may have a thousands mark"),
        (";", "1.250", "2.5", "1.25"),
        (";", "1.2500", "", "1.25"),
        (";", "0.125", "", "0.125"),
        (";", "1.250,5", "", "has a thousands mark"),
        (";", "12\u{202f}500", "", "has a thousands mark"),
        ("\t", "1,250", "", "may have a thousands mark"),
        ("\t", "1,250", "2,5", "1.25"),
        ("\t", "1.250", "2,5", "may have a thousands mark"),
    ];
    for (separator, cell, other, wanted) in cases {
        let found = read("f(a)", format!("a{separator}b\n{cell}{separator}{other}\n"));
        let is_right = match wanted.contains(' ') {
            true => found.starts_with("error[bad-sheet]") && found.contains(wanted),
            false => found == format!("f({wanted}) "),
        };
        assert!(is_right, "{cell} beside {other:?} with {separator:?}: {found}");
    }
}

#[test]
fn mistakes_are_reported_at_their_places() {
    let header = "id,name,home town,coins\n";
    let rows = "a,A,,1\nb,B,inn,5 gold\nc,C, jr,inn,2\nd,#REF!,inn,1\ne,\"E,inn,1\nf,F,inn,1\n";
    let reports = [
        read(CAST, format!("{header}{rows}")),
        read(CAST, "The cast\nid,name,home towm,coins\n"),
        read(CAST, "id|name|home town|coins\n"),
        read(CAST, "id,name,home town,coins,Name\n"),
        read(CAST, ""),
        read(CAST, b"id,name,home town,coins\nzo\xe9,Zo\xe9,inn,1\n"),
        read(CAST, b"PK\x03\x04\x14\0\xff\0"),
        read("villager(id, Name)", header),
        read("villager(id, txt(name))", header),
        read("(id :- name)", header),
        read("owns(shop, id)", header),
        read("owns(constant(Who), id)", header),
        read("owns(constant(shop))", header),
        read("owns(if_filled(default(id, none)))", header),
    ];
    insta::assert_snapshot!(reports.concat());
}

#[test]
fn a_row_that_may_be_misread_gets_a_warning() {
    let file = b"id,age,share,wait\nr2d2,30,5%,inf\nbo,n/a,6%,1\ncy,9,7%,2\nTotal,39,18%,3\n";
    let world = project("f(id, age, share, wait)", file).build().unwrap();
    insta::assert_snapshot!(render(world.warnings()));
}

#[test]
fn a_sheet_with_no_rows_gives_a_predicate_with_no_facts() {
    let mut world = project("f(a)", b"a\n").build().unwrap();
    assert!(answers(&mut world, "f(_)").is_empty());
}

#[test]
fn rows_are_checked_as_facts_are() {
    let twice = project("coins(id, coins)). quantity coins(_", b"id,coins\nada,1\nada,2\n");
    assert_eq!(twice.check().diagnostics[0].code(), "bad-quantity");
    let (mut limits, long) = (Limits::default(), "a\n".to_owned() + &"row\n".repeat(100));
    limits.source_bytes = 200;
    assert_eq!(
        project("f(a)", long.as_bytes()).limits(limits).build().unwrap_err()[0].code(),
        "limit"
    );
}

#[test]
fn an_edited_row_reaches_a_running_world() {
    let mut world = project("price(item, gold)", b"item,gold\nale,2\npie,3\n").build().unwrap();
    world
        .reload(project("price(item, gold)", b"item,gold\nale,4\npie,3\n").build().unwrap())
        .unwrap();
    assert_eq!(answers(&mut world, "price(ale, Gold)"), ["Gold = 4"]);
}

fn rows(why: &Explanation) -> Vec<usize> {
    let own = why.place.iter().filter(|place| place.file() == "game/cast.csv");
    own.map(|place| place.line()).chain(why.children.iter().flat_map(rows)).collect()
}

#[test]
fn why_and_why_not_point_at_the_row() {
    let script = "purse(id, coins)).
        rich(Who) :- purse(Who, Coins), Coins > 100.
        goal spend for Who when rich(Who) steps sleep(5).
        npc Who when purse(Who, _";
    let mut world = project(script, b"id,coins\nada,12\nbo,500\n").build().unwrap();
    world.tick(&mut (), None);
    let why = world.why(&"bo".into()).unwrap();
    let why_not = world.why_not(&mut (), &"ada".into(), &"spend".into()).unwrap();
    assert_eq!(
        (rows(&why), rows(&why_not)),
        (vec![3], vec![2]),
        "{why}
{why_not}"
    );
}

#[test]
fn a_script_may_have_its_own_sheet() {
    let mut world =
        crate::common::load("sheet(A, B) :- assertz(made(A, B)).  :- sheet(bed, linen).");
    assert_eq!(answers(&mut world, "made(bed, What)"), ["What = linen"]);
}

#[test]
fn a_sheet_that_is_read_twice_in_one_way_gets_a_warning() {
    let codes = |second: &str| -> Vec<&str> {
        let facts = format!("lives(id, home)).  :- sheet('cast.csv', {second}");
        let checked = project(&facts, b"id,home\nada,mill\n").check();
        checked.diagnostics.iter().map(|warning| warning.code()).collect()
    };
    assert_eq!(codes("lives(id, home)"), ["included-twice"]);
    assert!(codes("at(id, home)").is_empty());
}
