//! Saves that are cut off, damaged, newer or hostile are refused, and change nothing.

use npc::{Limits, World};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::common::{load, render};
use crate::{restored, ticks};

const MARKET: &str = include_str!("samples/market.npc");
const FORMAT_1: [&str; 4] = [
    include_str!("samples/format-1-tick-1.json"),
    include_str!("samples/format-1-tick-4.json"),
    include_str!("samples/format-1-tick-6.json"),
    include_str!("samples/format-1-tick-15.json"),
];

fn market_at(tick: i64) -> (World, String) {
    let mut world = load(MARKET);
    ticks(&mut world, tick);
    let save = world.save().unwrap();
    (world, save)
}

/// The save as a tool would change it, with no checksum.
fn edited(save: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut file: Value = serde_json::from_str(save).unwrap();
    file.as_object_mut().unwrap().remove("checksum");
    edit(&mut file["world"]);
    file.to_string()
}

#[test]
fn each_refusal_says_what_is_wrong_and_leaves_the_world_running() {
    let (_, save) = market_at(2);
    let (mut world, before) = market_at(6);
    let predicate = |name: &str, clauses: Value| {
        let predicate = json!({"name": name, "arity": 1, "dynamic": true, "clauses": clauses, "added": [], "removed": []});
        edited(&save, |world| world["predicates"].as_array_mut().unwrap().push(predicate))
    };
    let doubling = (0..60).map(|level| {
        if level == 0 { json!(["f", 1]) } else { json!(["f", [level - 1], [level - 1]]) }
    });
    let broken = [
        String::new(),
        MARKET.to_owned(),
        "{\"name\": \"package\", \"version\": \"1.0\"}".to_owned(),
        save[..save.len() / 2].to_owned(),
        save.replacen("\"version\":2", "\"version\":3,\"weather\":[]", 1),
        save.replacen("\"tick\":2", "\"tick\":3", 1),
        edited(&save, |world| world["tick"] = json!(i64::MAX)),
        edited(&save, |world| world["terms"][0] = json!(["loop", [0]])),
        edited(&save, |world| world["operators"] = json!([[5000, "xfx", "far"]])),
        edited(&save, |world| world["characters"]["weather"] = json!([])),
        edited(&save, |world| world["characters"]["npcs"][0] = json!("nobody")),
        edited(&save, |world| world["characters"]["npcs"][0] = json!({})),
        edited(&save, |world| {
            world["characters"]["npcs"] =
                json!([{"name": "ann", "queues": [{"name": "steps", "strand": {}}]}])
        }),
        edited(FORMAT_1[0], |world| world["tick"] = json!(0.5)),
        FORMAT_1[0].replacen("\"tick\":1", "\"tick\":2", 1),
        edited(FORMAT_1[0], |world| world["characters"] = json!(["nobody"])),
        edited(&save, |world| {
            (world["terms"], world["characters"]) = (doubling.collect(), json!({"missed": [[59]]}));
            world["predicates"] = json!([]);
        }),
        predicate("atom", json!([["thing"]])),
        predicate("rule", json!([["thing", 42]])),
        predicate("open", json!([[{"var": 4_000_000_000u32}]])),
    ];
    let refusals: Vec<_> = broken.iter().map(|text| world.restore(text).unwrap_err()).collect();
    insta::assert_snapshot!(render(&refusals));
    assert_eq!(world.save().unwrap(), before);
    assert_eq!(ticks(&mut world, 20), ticks(&mut market_at(6).0, 20));
}

#[test]
fn white_space_and_the_order_of_keys_are_no_damage() {
    let (_, save) = market_at(5);
    let pretty = format!("\u{feff}{:#}\r\n", serde_json::from_str::<Value>(&save).unwrap());
    assert_eq!(restored(MARKET, &pretty).save().unwrap(), save);
}

#[test]
fn no_prefix_and_no_changed_byte_gets_through() {
    let (mut world, save) = market_at(5);
    for save in [&save, FORMAT_1[1]] {
        for at in (0..save.len()).step_by(7) {
            assert!(world.restore(&save[..at]).is_err());
            let mut bytes = save.as_bytes().to_vec();
            bytes[at] ^= 1;
            assert!(world.restore(&String::from_utf8_lossy(&bytes)).is_err(), "byte {at}");
        }
    }
}

#[test]
fn a_save_must_fit_the_limits_of_the_world_that_loads_it() {
    let mut big = load("");
    let filling =
        "forall(between(1, 2000, N), (atom_concat(a_name_of_some_length_, N, A), assertz(n(A)))),
                   forall(between(1, 50, N), spawn(N, sleep(9)))";
    assert!(big.holds(&big.parse(filling).unwrap()).unwrap());
    ticks(&mut big, 1);
    big.notify(&npc::Term::Var(0), &"bell".into()).unwrap();
    let save = big.save().unwrap();
    let lowerings: [fn(&mut Limits); 6] = [
        |limits| limits.facts = 1999,
        |limits| limits.atoms = 1999,
        |limits| limits.text_bytes = 20,
        |limits| limits.npcs = 49,
        |limits| limits.queues = 49,
        |limits| limits.buffered_events = 49,
    ];
    for lower in lowerings {
        let mut world = load("");
        lower(world.limits_mut());
        let refusal = world.restore(&save).unwrap_err();
        assert!(format!("{refusal:#}").contains("--max-"), "{refusal:#}");
        assert!(world.npcs().is_empty() && world.facts().unwrap().is_empty());
    }
    (big.limits_mut().facts, big.limits_mut().npcs) = (2000, 50);
    big.restore(&save).unwrap();
}

/// A value somewhere inside `value`, by a random walk down.
fn somewhere<'a>(mut value: &'a mut Value, random: &mut impl RngExt) -> &'a mut Value {
    let length = |value: &Value| match value {
        Value::Array(items) => items.len(),
        Value::Object(fields) => fields.len(),
        _ => 0,
    };
    while length(value) > 0 && random.random_ratio(19, 20) {
        let index = random.random_range(0..length(value));
        value = match value {
            Value::Object(fields) => fields.values_mut().nth(index).unwrap(),
            list => &mut list[index],
        };
    }
    value
}

#[test]
fn a_save_that_is_well_formed_but_wrong_never_panics() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(6);
    let mut limits = Limits::default();
    limits.turn_work = 20_000;
    let mut world = World::builder().source("market.npc", MARKET).limits(limits).build().unwrap();
    let saves = (1..16).map(|tick| market_at(tick).1);
    let saves: Vec<String> = saves.chain(FORMAT_1.map(String::from)).collect();
    let odd = [
        json!(0),
        json!(-1),
        json!(1),
        json!(99),
        json!(i64::MAX),
        json!(i64::MIN),
        json!(u32::MAX),
        json!(null),
        json!([]),
        json!("[]"),
        json!({"var": 9}),
        json!({"float": "NaN"}),
    ];
    for round in 0..2_000 {
        let save = edited(&saves[round % saves.len()], |world| {
            let new = match random.random_bool(0.5) {
                true => odd[random.random_range(0..odd.len())].clone(),
                false => somewhere(&mut world["terms"], &mut random).clone(),
            };
            let part = if random.random_bool(0.5) { "characters" } else { "terms" };
            *somewhere(&mut world[part], &mut random) = new;
            if random.random_ratio(1, 4) {
                world["scripts"] = json!(null);
            }
        });
        if world.restore(&save).is_ok() {
            ticks(&mut world, 6);
            world.npcs().iter().for_each(|npc| drop((world.why(npc), world.queues(npc))));
            world.save().unwrap();
        }
    }
}

#[test]
fn a_short_save_cannot_stand_for_huge_plans() {
    let (mut world, save) = market_at(1);
    for (version, save) in [(1, FORMAT_1[0]), (2, &save)] {
        let save = edited(save, |world| {
            let terms = world["terms"].as_array_mut().unwrap();
            terms.push(json!(["sleep", 1]));
            (0..18).for_each(|_| terms.push(json!([",", [terms.len() - 1], [terms.len() - 1]])));
            let steps = terms.len() - 1;
            terms.push(json!(["plan", [steps], 1 << 18]));
            world["characters"] = match version {
                1 => json!(vec![[steps + 1]; 100]),
                _ => json!({"plans": vec![json!({"steps": [steps]}); 100]}),
            };
        });
        assert_eq!(world.restore(&save).unwrap_err().code(), "limit");
    }
}

#[test]
fn values_that_refer_to_one_another_in_a_circle_are_not_followed() {
    let script = "pair(a, b).  action take(_) needs pair(X, Y) causes got(X, Y) takes 3.
                  npc ann steps X = Y, do(take(ann)), print(X - Y).";
    let mut world = load(script);
    ticks(&mut world, 1);
    let save = world.save().unwrap();
    let with_values = |path: &str, values: Value| {
        let path = format!("/characters/npcs/0/queues/0/strand/{path}/values");
        edited(&save, |world| *world.pointer_mut(&path).unwrap() = values)
    };
    let in_scope = with_values("scopes/0", json!([{"var": 1}, {"var": 0}]));
    assert_eq!(world.restore(&in_scope).unwrap_err().code(), "damaged-save");
    world.restore(&with_values("running/choice", json!(["ann", {"var": 2}, {"var": 1}]))).unwrap();
    ticks(&mut world, 3);
    assert_eq!(crate::facts(&mut world), "pair(a,b). got(a,b).");
}
