extends "../case.gd"

const SCRIPT := """
quantity gold(_).
player(you).  at(ann, hall).  at(you, hall).  at(key, hall).
action go(Who, To) needs at(Who, hall) causes not(at(Who, hall)), at(Who, To)
  takes 3 says "{Who} goes.".
goal flee for ann when at(fire, hall) wants at(ann, yard).
npc ann.
"""


func test_facts_and_quantities() -> void:
	start(SCRIPT)
	world.add(NpcTerm.of("gold", ["ann", 3]))
	same(world.amount(world.parse("gold(ann) * 2")), 6)
	world.change([NpcTerm.of("at", [null, "hall"])], [NpcTerm.of("at", ["cat", "roof"])])
	same(ask("at(_, _)"), "at(cat,roof)")
	same(world.query(world.parse("between(1, inf, _)"), 2).size(), 2)
	same(world.add(NpcTerm.of("at", ["cat", null])), false)
	logs("variable")


func test_explanations_and_plans() -> void:
	start(SCRIPT)
	var reason := world.why_not("ann", "flee")
	has(reason, "\n  ")
	same([reason.file, reason.line], [FOLDER + "main.npc", 6])
	same(str(world.plan("ann", world.parse("at(ann, yard)"))), "[go(ann,yard)]")
	same(world.plan("ann", world.parse("gold(ann, 99)")), null)
	world.add(world.parse("at(fire, hall)"))
	ticks(1)
	has(world.why("ann").text, "ann is doing go(ann,yard)")
	same(str(world.queues("ann")[0].action), "go(ann,yard)")
	has(world.why("nobody"), "the call failed")
	logs("nobody")


func test_directing() -> void:
	start(SCRIPT)
	world.spawn("bo", world.parse("print(hi)"))
	world.set_pace("bo", 0)
	same(world.why_impossible(world.parse("go(you, yard)")), null)
	same(world.perform(world.parse("go(you, yard)")), null)
	ticks(4)
	world.set_pace("bo", 1)
	ticks(1)
	same(said, ["You goes.", "hi"])
	has(world.perform(world.parse("go(you, yard)")), "at(you,hall)")
	same(world.searching(), [])


func test_beliefs() -> void:
	start(":- dynamic(hidden/1).  remember hidden(_) for _ when fail.  npc ann.  npc bo.")
	world.tell("ann", "ann", world.parse("hidden(key)"))
	same(world.tell("ann", "bo", world.parse("hidden(key)")), true)
	same(str(world.beliefs("bo")), "[believes(bo,hidden(key),told(ann),0)]")
	world.forget(null, world.parse("hidden(_)"))
	same(world.beliefs("bo"), [])


func test_detail() -> void:
	start(SCRIPT + "at(fire, hall).", {detail = NpcWorld.Detail.TRACE})
	var events := {}
	world.happened.connect(func(event: Dictionary) -> void: events[event.kind] = event)
	ticks(4)
	same(events.narrated.get("values"), {"Who": "ann"})
	same(str(events.planned.actions), "[go(ann,yard)]")
	same(str(events.facts_changed.removed), "[at(ann,hall)]")
	same([events.action_done.tick, events.action_done.npc], [3, "ann"])


func test_the_name_of_a_node_gets_one_warning_unless_an_npc_has_it() -> void:
	start("npc 'Cal'.")
	var nodes := [cast(Node.new(), "bea"), cast(Node.new(), "cal")]
	for node: Node in nodes + nodes:
		world.notify(node.name, "bell")
		ticks(1)
	logs('no NPC is called "Bea". Pass "bea", or its node')
