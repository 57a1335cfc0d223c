//! What `examples/village.npc` says of itself.

use std::collections::BTreeMap;
use std::fs;

use npc::{Detail, EventKind, World};

use crate::common::{self, answers};

/// The village, with each of its sheets as `edit` leaves it, given its name and its text.
fn village(edit: impl Fn(&str, String) -> String) -> World {
    let loader = |path: &str| {
        let text = fs::read_to_string(path)?;
        let sheet = path.strip_prefix("examples/village/").and_then(|own| own.strip_suffix(".csv"));
        Ok(sheet.map_or(text.clone(), |name| edit(name, text)).into_bytes())
    };
    let builder = World::builder().file("examples/village.npc").loader(loader);
    builder.detail(Detail::Output).build().unwrap_or_else(|all| panic!("{}", common::render(&all)))
}

/// The header of a sheet, and the rows that `is_kept` picks.
fn rows(text: &str, is_kept: impl Fn(&str) -> bool) -> String {
    let kept = text.lines().enumerate().filter(|(index, row)| *index == 0 || is_kept(row));
    kept.map(|(_, row)| format!("{row}\n")).collect()
}

fn amount(world: &mut World, name: &str) -> i64 {
    let name = world.parse(name).unwrap();
    world.amount(&name).unwrap().as_int().unwrap()
}

/// What one tick prints. It must raise no error.
fn tick(world: &mut World) -> String {
    let events = world.tick(&mut (), None);
    let is_error = |event: &npc::Event| matches!(event.kind, EventKind::Error { .. });
    assert!(!events.iter().any(is_error), "{}", common::transcript(&events));
    common::transcript(&events)
}

fn living(world: &mut World) -> usize {
    let npcs = world.npcs();
    let people = answers(world, "job(Who, _)");
    npcs.iter().filter(|npc| people.contains(&format!("Who = {npc}"))).count()
}

#[test]
fn the_village_feeds_itself_keeps_its_money_and_comes_through_the_fire() {
    const MONEY: &str = "aggregate_all(sum(_Purse), coins(_, _Purse), Money)";
    let mut world = village(|_, text| text);
    assert_eq!(living(&mut world), 50);
    let money = answers(&mut world, MONEY);
    let (mut story, mut damage) = (String::new(), Vec::new());
    let mut shelves = BTreeMap::from(["bread", "planks", "stockings"].map(|own| (own, vec![])));
    for now in 1..=5_000 {
        story += &tick(&mut world);
        assert_eq!(answers(&mut world, MONEY), money, "on tick {now}");
        damage.push(amount(&mut world, "damage(mill)"));
        for (good, counts) in &mut shelves {
            counts.push(amount(&mut world, &format!("has(shop, {good})")));
        }
    }
    assert_eq!(living(&mut world), 50, "{story}");
    assert!(story.contains("What are friends for?"), "{story}");

    let fire = damage.iter().position(|left| *left > 0).unwrap();
    let mended = damage.iter().rposition(|left| *left > 0).unwrap() + 1;
    let delivered = |good: &str, ticks: std::ops::Range<usize>| -> i64 {
        shelves[good][ticks].windows(2).map(|pair| (pair[1] - pair[0]).max(0)).sum()
    };
    // A day is 240 ticks. For the last one without a mill, nobody could buy bread.
    assert!(delivered("bread", 0..fire) > 40);
    assert!(shelves["bread"][mended - 240..mended].iter().all(|loaves| *loaves == 0));
    // The shop had too few planks for the work, so the millers' buying set the sawyers going.
    assert_eq!(delivered("planks", 0..fire), 0);
    assert!(delivered("planks", fire..mended) > 2 * shelves["planks"][0]);
    assert!(mended < 2_500);
    for start in (mended..4_520).step_by(480) {
        assert!(delivered("bread", start..start + 480) > 50, "in the two days from tick {start}");
    }
    // The chain from wool to stockings has run too.
    assert!(delivered("stockings", 0..5_000) > 5 * shelves["stockings"][0]);
}

#[test]
fn people_starve_if_nobody_can_make_food() {
    let survivors = |lost_trade: &str| {
        let mut world = village(|sheet, text| match sheet {
            "people" => "Name,Job,Home,Coins\nAda,Herder,Green,40\nBo,Cheesemaker,Green,40".into(),
            "goods" => "Good,Price,Stock,Need,Use\nMilk,1,12,,\nCheese,3,2,Hunger,eats".into(),
            "needs" => rows(&text, |row| row.starts_with("Hunger")),
            "trades" => rows(&text, |row| !row.starts_with(lost_trade)),
            _ => text,
        });
        let story: String = (0..1_500).map(|_| tick(&mut world)).collect();
        assert_eq!(story.matches("has starved").count(), 2 - living(&mut world));
        living(&mut world)
    };
    assert_eq!((survivors("Bread"), survivors("Cheese")), (2, 0));
}

#[test]
fn rows_in_the_sheets_add_a_trade_and_people_talk_as_they_walk() {
    let mut world = village(|sheet, text| match sheet {
        "people" => {
            rows(&text, |row| row.contains(",Spinner,"))
                + "Bea,Beekeeper,Green,30\nWick,Chandler,Green,30\n"
        }
        "needs" => "Need,Rate\nDarkness,0.3\n".into(),
        "goods" => text + "Wax,1,4,,\nCandles,3,2,Darkness,lights a candle\n",
        "trades" => {
            text + "Wax,Beekeeper,Orchard,4,10,robs the hives\n"
                + "Candles,Chandler,Chandlery,4,10,dips candles\n"
        }
        _ => text + "Candles,Wax,4\n",
    });
    world.set_detail(Detail::Actions);
    let (mut done, mut walkers, mut chats) = (Vec::new(), Vec::new(), 0);
    for event in common::run_ticks(&mut world, 400) {
        match event.kind {
            EventKind::ActionStarted { action, .. } if action.name() == Some("walk") => {
                walkers.push(event.npc)
            }
            EventKind::ActionDone { action, .. } | EventKind::ActionCancelled { action, .. }
                if action.name() == Some("walk") =>
            {
                walkers.retain(|own| *own != event.npc)
            }
            EventKind::ActionDone { action, .. } if action.name() == Some("chat") => {
                assert!(walkers.contains(&event.npc), "{action} on tick {}", event.tick);
                chats += 1;
            }
            EventKind::ActionDone { action, .. } => done.push(action.to_string()),
            _ => {}
        }
    }
    assert!(chats > 0);
    let chain = ["make(bea,wax)", "sell(bea,wax)", "buy(wick,wax)", "make(wick,candles)"];
    for action in chain.iter().chain(&["sell(wick,candles)", "use(bea,candles)"]) {
        assert!(done.iter().any(|own| own == action), "no {action} in {done:?}");
    }
}
