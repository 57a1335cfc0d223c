use npc::World;
use npc::tools::{Options, Repl, Status};

use crate::memory::{Memory, YARD, holds, yard};

fn start() -> (Repl, World, Memory) {
    let (mut world, mut host) = (yard(), Memory::default());
    (Repl::start(&mut world, &Options::default(), &mut host), world, host)
}

#[test]
fn lines_are_gathered_into_entries() {
    let (mut repl, mut world, mut host) = start();
    assert_eq!(repl.enter(&mut world, "here(A). eggs(", &mut host), Status::Unfinished);
    assert_eq!(repl.enter(&mut world, "N).\nnever(", &mut host), Status::Unfinished);
    repl.cancel();
    repl.enter(&mut world, "X = 1", &mut host);
    repl.finish(&mut world, &mut host);
    assert_eq!(repl.enter(&mut world, ":quit\n:tick", &mut host), Status::Ended);
    assert_eq!(host.entries, ["here(A).", "eggs(\nN).", "X = 1", ":quit"]);
    assert_eq!((&*host.printed, &*host.said), ("A = brass_key.\nN = 0.\nX = 1.\n", ""));
}

#[test]
fn an_empty_line_ends_an_entry_when_it_is_typed_but_not_when_it_is_pasted() {
    let (mut world, mut host, mut options) = (yard(), Memory::default(), Options::default());
    options.is_attended = true;
    let mut repl = Repl::start(&mut world, &options, &mut host);
    for lines in ["here(A),\n\neggs(N).", "X = 1", ""] {
        repl.enter(&mut world, lines, &mut host);
    }
    assert_eq!(host.entries, ["here(A),\n\neggs(N).", "X = 1"]);
}

#[test]
fn going_back_gives_the_earlier_world_and_shows_no_event_twice() {
    let (mut repl, mut world, mut host) = start();
    repl.enter(&mut world, ":tick 300", &mut host);
    let seen = host.events.len();
    repl.enter(&mut world, ":back 40", &mut host);
    let mut straight = yard();
    (0..260).for_each(|_| _ = straight.tick(&mut (), None));
    assert_eq!(world.facts().unwrap(), straight.facts().unwrap());
    assert_eq!((world.now(), host.events.len()), (260, seen));
}

#[test]
fn a_tick_that_the_host_refuses_ends_the_command() {
    let (mut repl, mut world, mut host) = start();
    host.last_tick = Some(2);
    assert_eq!(repl.enter(&mut world, ":tick none", &mut host), Status::Ready);
    assert_eq!(host.printed, "1: lay(hen)\n2: lay(hen)\n");
}

#[test]
fn a_reload_keeps_what_was_typed_and_a_reset_does_not() {
    let (mut repl, mut world, mut host) = start();
    host.script = format!("{YARD} sunny.");
    repl.enter(&mut world, "rich :- eggs(2).\n:tick 2\n:reload", &mut host);
    assert!(holds(&mut world, "rich, sunny"));
    repl.enter(&mut world, ":reset\n:reload", &mut host);
    assert!(holds(&mut world, "eggs(0), sunny"));
    assert!(!world.predicates().contains(&("rich".into(), 0)));
}

#[test]
fn typed_facts_are_plays_and_outlast_other_typing() {
    let (mut repl, mut world, mut host) = start();
    host.script = format!("{YARD} sunny.");
    repl.enter(&mut world, ":add likes(_, corn).\n:reload\n:save a\n:reset", &mut host);
    repl.enter(&mut world, ":add fears(_, fox).\n:restore a\n:reload", &mut host);
    let liked: Vec<_> = world.query_text("likes(hen, What)").unwrap().collect();
    assert_eq!(liked.len(), 1);
}

#[test]
fn the_host_keeps_the_saves() {
    let (mut repl, mut world, mut host) = start();
    repl.enter(&mut world, ":tick\n:save a\n:tick 4\n:restore a\n:back", &mut host);
    let said: Vec<_> = host.said.lines().take(3).collect();
    let refusal = "error[usage]: there is no earlier tick to go back to";
    assert_eq!(
        said,
        ["note: saved tick 1 to slot a", "note: restored tick 1 from slot a", refusal]
    );
}

#[test]
fn a_host_with_no_files_says_so_and_the_world_stays() {
    let (mut repl, mut world, _) = start();
    repl.enter(&mut world, ":tick", &mut String::new());
    for command in [":save", ":restore", ":load a.npc", ":reload", ":reset"] {
        let mut text = String::new();
        repl.enter(&mut world, command, &mut text);
        assert_eq!((&*text, world.now()), ("There are no files here.\n", 1), "{command}");
    }
}

#[test]
fn hints_follow_the_world_and_the_entry() {
    let (mut repl, mut world, mut host) = start();
    repl.enter(&mut world, "npc heron.", &mut host);
    let hints = repl.hints(&world);
    assert_eq!(hints.complete(":why he"), Some((5, vec!["hen".into(), "heron".into()])));
    assert_eq!((hints.complete(":load he"), hints.advice("")), (None, None));
    assert_eq!(hints.colour("eggs(N)", Some(4)), "eggs(N)");
    repl.enter(&mut world, "eggs(", &mut host);
    assert_eq!(repl.hints(&world).advice(""), Some("a full stop or an empty line ends it"));
}

const CHORUS: &str =
    "action sing(_).  npc Who when member(Who, [abe, bea]) steps while(true, do(sing(Who))).";

fn session(script: &str, is_attended: bool) -> (Repl, World, Memory) {
    let (mut world, mut host) = (World::from_source("a.npc", script).unwrap(), Memory::default());
    let mut options = Options::default();
    options.is_attended = is_attended;
    (Repl::start(&mut world, &options, &mut host), world, host)
}

#[test]
fn a_long_story_is_cut_for_a_person_and_whole_for_a_pipe() {
    let (mut repl, mut world, mut piped) = session(CHORUS, false);
    repl.enter(&mut world, ":tick 600", &mut piped);
    let whole: Vec<_> = piped.printed.lines().collect();
    assert_eq!((whole.len(), &*piped.said), (1200, ""));

    let (mut repl, mut world, mut host) = session(CHORUS, true);
    let mut enter = |line: &str| {
        repl.enter(&mut world, line, &mut host);
        (std::mem::take(&mut host.printed), std::mem::take(&mut host.said))
    };
    let (printed, said) = enter(":tick 600");
    assert_eq!(printed.lines().collect::<Vec<_>>(), [&whole[..60], &whole[1180..]].concat());
    assert_eq!(said.trim_end(), "note: 1,120 lines left out here; see :more, or :more Npc");
    assert_eq!(enter(":more").0.lines().collect::<Vec<_>>(), whole[60..]);
    let own: Vec<_> = whole[60..].iter().copied().filter(|line| line.contains("bea")).collect();
    assert_eq!(enter(":more bea").0.lines().collect::<Vec<_>>(), own);
    let (printed, said) = enter(":tick 40");
    assert_eq!((printed.lines().count(), &*said), (80, ""));
}

#[test]
fn following_one_npc_only_counts_the_failures_of_others() {
    let (mut repl, mut world, mut host) =
        session("npc abe steps 1 > 2.  npc bea steps 3 > 4.", false);
    repl.enter(&mut world, ":trace abe\n:tick", &mut host);
    assert!(host.said.contains("1>2 failed") && !host.said.contains("3>4"), "{}", host.said);
    assert!(host.said.contains("1 queue of other NPCs ended in failure; :trace on shows each"));
}

/// All that the REPL prints and says for these lines.
fn reply(script: &str, lines: &str) -> String {
    let (mut repl, mut world, _) = session(script, false);
    let mut text = String::new();
    repl.enter(&mut world, lines, &mut text);
    text
}

#[test]
fn help_knows_signs_directives_and_section_words() {
    assert!(reply("", ":help +=").starts_with("+Quantity += +Amount\n"));
    assert!(reply("", ":help planning").starts_with(":- planning(quick).\n  Lets each search"));
    assert!(reply("", ":help sheet/2").starts_with(":- sheet(File, Fact).\n"));
    assert!(reply("", ":help takes").starts_with("action ... takes ...\n  How many turns"));
}

const SHOP: &str = "quantity coins(_Who) starts 3.  coins(bob, 7).  likes(_, cake).
    action buy(Who, Thing) needs coins(Who) >= 5 causes has(Who, Thing).
    action eat(Who, Food) needs coins(Who) > 4, likes(Who, Food).
    script haggle(_Thing) when coins(mia) > 9 steps sleep(1).
    npc mia.";

#[test]
fn why_not_takes_the_bare_name_of_an_action_or_a_script() {
    let calls = [("eat", "eat(mia, _)"), ("buy", "try(buy(mia, _))"), ("haggle", "haggle(_)")];
    for (name, call) in calls {
        let [bare, whole] = [name, call].map(|own| reply(SHOP, &format!(":whynot mia {own}")));
        assert!(bare == whole && bare.contains("coins(mia)"), "{bare}");
    }
}

#[test]
fn a_quantity_that_is_asked_as_a_fact_says_how_to_read_it() {
    let text = reply(SHOP, "coins(mia).");
    assert!(text.contains("as in N is coins(...)") && !text.contains(":add"), "{text}");
    assert_eq!(reply(SHOP, ":facts coins(bob)"), "coins(bob,7).\n");
}

#[test]
fn a_pattern_shares_no_variable_with_the_facts() {
    assert!(reply(SHOP, ":facts likes(bob, What)").starts_with("likes("));
    assert_eq!(reply(SHOP, ":facts likes(Who, Who)").lines().count(), 1);
    assert_eq!(reply(SHOP, ":facts likes(Who, pie)"), "note: no facts match\n");
}

#[test]
fn a_queue_lists_the_authors_call_and_not_the_librarys_steps() {
    let script = ":- use_module(library(states)).
        script on_enter(_, busy) steps sleep(5), print(up).
        npc ann steps run_states(idle), print(over).
        npc bea steps run_states(busy), print(over).";
    let lines = [
        "ann  steps: run_states(idle)",
        "bea  steps: sleep(5)",
        "steps (priority 0)",
        "  steps  sleep(5)",
        "         print(up)",
        "         run_states(busy)",
        "         print(over)",
    ];
    assert_eq!(reply(script, ":tick\n:npcs\n:queue bea").lines().collect::<Vec<_>>(), lines);
}
