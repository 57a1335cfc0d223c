//! The transcript, the trace, plans and the report.

use npc::tools::{Options, Report, Transcript, plan, trace_line};
use npc::{Detail, World};

use crate::memory::{Memory, yard};

#[test]
fn each_stream_has_its_own_colour() {
    let mut options = Options::default();
    (options.actions, options.trace, options.say_in_colour) = (true, true, true);
    let (mut world, mut host) = (yard(), Memory::default());
    let events = world.tick(&mut (), None);
    Transcript::new(&options).show(&mut world, &events, &mut host);
    assert_eq!(host.printed, "1: lay(hen)\n");
    assert!(host.said.contains("\x1b[32mdone\x1b[0m lay(hen)"), "{:?}", host.said);
    assert_eq!(trace_line(&world, &events, events.len(), false), None);
}

#[test]
fn a_plan_is_printed_and_the_lack_of_one_is_explained() {
    let (mut world, mut host, options) = (yard(), Memory::default(), Options::default());
    let mut ask =
        |npc, protect| plan(&mut world, npc, "has(me, brass_key)", protect, &options, &mut host);
    assert_eq!(ask("me", None), Ok(true));
    assert_eq!(ask("me", Some("here(brass_key)")), Ok(false));
    assert_eq!(ask("Me", None).unwrap_err()[0].code(), "usage");
    assert_eq!(host.printed, "take(me,brass_key)\ncost: 1\n");
    assert!(host.said.contains("here(brass_key)"), "{}", host.said);
}

#[test]
fn a_report_can_be_read_while_it_grows_and_keeps_script_text_out_of_its_markup() {
    let script = "npc owl steps print('</script>hoot'), sleep(1), X is 1 // 0, print(X).";
    let mut world =
        World::builder().source("owl.npc", script).detail(Detail::Trace).build().unwrap();
    let mut report =
        Report::new("Night", &mut world).draw_errors_with(|_| "drawn by the host".into());
    let mut next_page = || {
        let events = world.tick(&mut (), None);
        report.add(&world, &events);
        report.to_html(&world)
    };
    let (first, second) = (next_page(), next_page());
    assert!(first.contains("\"\\u003c/script>hoot\"") && !first.contains("</script>hoot"));
    assert!(!first.contains("drawn by the host") && second.contains("drawn by the host"));
    assert_eq!(report.full_at(), None);
}
