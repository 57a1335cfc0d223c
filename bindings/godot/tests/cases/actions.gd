extends "../case.gd"

const SCRIPT := """
:- host_action(walk/2).
:- host_action(fish/2).
action walk(Who, To) causes at(Who, To) says "{Who} is at {To}.".
action fish(Who, Catch) says "{Who} lands a {Catch}.".
reaction go(To) on go(To) for Who steps do(walk(Who, To)).
reaction angle on angle for Who steps do(fish(Who, _)).
"""


class Walker:
	extends Node

	signal arrived(distance: int)

	var diary := []
	var catch: Variant = "pike"

	func walk(to: String, pace := "slowly", action: NpcAction = null) -> bool:
		diary.append(("resume " if action.is_resumed else "start ") + to)
		if to == "void":
			diary.append(catch.no_such_property)
		if to == "moon":
			action.fail("it is too far to go " + pace)
		elif not await action.until(action.cancelled if to == "nowhere" else arrived):
			diary.append("stop " + to)
		return to != "bog"

	func fish() -> Variant:
		return catch


class Mind:
	extends NpcCharacter

	var seen_at_ready := []

	func _ready() -> void:
		seen_at_ready = world.npcs()

	func walk(to: String) -> void:
		world.add(NpcTerm.of("trod", [to]))

	func fish() -> String:
		return str(world.now())


class Untyped:
	extends Node

	func walk(_to: String, _action: Variant) -> void:
		pass


func test_results_and_signals() -> void:
	var ann := _walker_going_to("inn")
	var heard := []
	for kind: String in ["said", "action_started", "action_done", "goal_started", "goal_done"]:
		ann.get_child(0).connect(
			kind, func(it: Variant) -> void: heard.append("%s %s" % [kind, it])
		)
	ticks(9)
	same(ask("at(_, _)"), "")
	ann.arrived.emit(1)
	ticks(2)
	same(heard, ["action_done walk(ann,inn)", "said Ann is at inn.", "goal_done go(inn)"])
	world.notify(ann, "angle")
	ticks(3)
	same(
		heard.slice(3, 6),
		["goal_started angle", "action_started fish(ann,_G1)", "action_done fish(ann,pike)"]
	)


func test_the_ways_to_fail() -> void:
	var ann := _walker_going_to("moon")
	var reasons := []
	ann.get_child(0).action_failed.connect(
		func(_action: NpcTerm, reason: NpcExplanation) -> void: reasons.append(reason)
	)
	for event: String in ["go(bog)", "go(7)", "angle"]:
		ticks(2)
		ann.catch = null
		world.notify(ann, world.parse(event))
		ticks(2)
		ann.arrived.emit(1)
	cast(Node.new(), "bo")
	world.notify("bo", "angle")
	ticks(2)
	has(reasons[0], "it is too far to go slowly")
	has(reasons[1], "walk() returned false")
	has(reasons[2], "cannot take this int")
	has(reasons[3], "fish() gave no result")
	logs("cannot take this int as `to`")
	logs("fish() must give a value")
	logs("bo has no method fish()")
	same(said, [])


func test_a_cancelled_action_stops_before_the_next_starts() -> void:
	var ann := _walker_going_to("inn")
	world.order(ann, world.parse("do(walk(ann, mill))"))
	ticks(1)
	same(ann.diary, ["start inn", "stop inn", "start mill"])
	same(ann.arrived.get_connections().size(), 1)
	ann.get_child(0).despawned.connect(ann.queue_free)
	world.despawn(ann)
	ticks(1)
	same([ann.diary[-1], said, ann.is_queued_for_deletion()], ["stop mill", [], true])


func test_a_freed_character_is_despawned() -> void:
	_walker_going_to("inn").free()
	var bo: Walker = cast(Walker.new(), "bo")
	world.happened.connect(
		func(event: Dictionary) -> void:
			if event.kind == "action_started":
				world.character("bo").get_parent().free()
	)
	world.notify(bo, world.parse("go(inn)"))
	ticks(3)
	same([world.npcs(), said], [[], []])


func test_a_moved_or_replaced_character_resumes() -> void:
	var ann := _walker_going_to("inn")
	ann.reparent(world)
	ticks(2)
	same(ann.diary, ["start inn", "stop inn", "resume inn"])
	ann.free()
	ann = cast(Walker.new(), "ann")
	ticks(1)
	ann.arrived.emit(1)
	ticks(1)
	same([ann.diary, said], [["resume inn"], ["Ann is at inn."]])


func test_freeing_the_world_cancels() -> void:
	var ann := _walker_going_to("nowhere")
	world.free()
	same(ann.diary, ["start nowhere", "stop nowhere"])


func test_a_restore_takes_up_running_actions() -> void:
	_walker_going_to("inn")
	var saved := world.save()
	for child in get_children():
		child.free()
	# The action of this new world has the same ticket as the saved one.
	var ann := _walker_going_to("mill")
	same(world.restore(saved.left(50)), false)
	logs("save")
	same(world.restore(saved), true)
	ticks(2)
	same(ann.diary, ["start mill", "stop mill", "resume inn"])
	ann.arrived.emit(1)
	ticks(1)
	same(said, ["Ann is at inn."])


func test_a_save_has_those_out_of_the_tree_but_not_the_freed() -> void:
	var ann := _walker_going_to("inn")
	cast(Walker.new(), "bo").free()
	remove_child(ann)
	var saved := world.save()
	same(['"ann"' in saved, '"bo"' in saved], [true, false])
	ann.free()


func test_a_method_that_stops_on_an_error_fails_its_action() -> void:
	var ann := _walker_going_to("void")
	logs("on a base object of type")
	ticks(3)
	same([ann.diary, said, world.queues(ann)], [["start void"], [], []])


func test_a_signal_handler_may_call_the_world() -> void:
	var ann := _walker_going_to("inn")
	var saved := world.save()
	var handler := func(_action: NpcTerm) -> void:
		has(world.why(ann), "walk(ann,mill)")
		same([world.reload(), world.restore(saved), world.tick()], [true, true, 0])
	ann.get_child(0).action_started.connect(handler, CONNECT_ONE_SHOT)
	world.order(ann, world.parse("do(walk(ann, mill))"))
	ticks(3)
	logs("tick() was called during a tick")
	same(ann.diary, ["start inn", "stop inn", "resume inn"])


func test_a_script_may_extend_the_character() -> void:
	start(SCRIPT)
	var mind := Mind.new()
	mind.npc_name = "ann"
	add_child(mind)
	mind.order(world.parse("[do(walk(ann, inn)), do(fish(ann, _))]"))
	ticks(5)
	same([mind.seen_at_ready, ask("trod(_)"), said.size()], [["ann"], "trod(inn)", 2])


func test_a_character_needs_one_world_and_a_name_of_its_own() -> void:
	cast(Node.new(), "early")
	logs("needs a `world`, as the tree has 0")
	var ann := _walker_going_to("inn")
	var twin := Mind.new()
	twin.npc_name = "ann"
	add_child(twin)
	logs("cannot be ann")
	twin.free()
	ticks(2)
	same([world.npcs(), ann.diary], [["ann"], ["start inn"]])


func test_a_crowd_under_a_budget() -> void:
	start(SCRIPT, {budget = 2000})
	var crowd := range(300).map(func(n: int) -> Walker: return cast(Walker.new(), "w%d" % n))
	world.notify(null, world.parse("go(inn)"))
	ticks(1)
	same(world.missed().is_empty(), false)
	ticks(100)
	for index in crowd.size():
		if index % 2:
			crowd[index].free()
		else:
			crowd[index].arrived.emit(1)
	ticks(100)
	same([said.size(), world.npcs().size()], [150, 150])


func test_a_parameter_too_many_gets_advice() -> void:
	start(SCRIPT)
	world.notify(cast(Untyped.new(), "ann"), world.parse("go(inn)"))
	ticks(2)
	logs("no node has a method fish()")
	has(logged, "does not get the first argument, the actor")
	logs("write `_action: NpcAction`")


func test_a_restored_npc_may_have_no_node() -> void:
	var ann := _walker_going_to("inn")
	var saved := world.save()
	ann.free()
	ticks(2)
	world.restore(saved)
	ticks(2)
	logs("ann has no node, and the world has no method walk()")


func test_a_method_for_an_undeclared_action_gets_one_warning() -> void:
	start(SCRIPT.replace(":- host_action(walk/2).", ""))
	cast(Walker.new(), "ann")
	cast(Walker.new(), "bo")
	world.notify(null, world.parse("go(inn)"))
	ticks(3)
	same(said.size(), 2)
	logs("add `:- host_action(walk/2).`")


func _walker_going_to(place: String) -> Walker:
	start(SCRIPT)
	var ann: Walker = cast(Walker.new(), "ann")
	world.notify(ann, NpcTerm.of("go", [place]))
	ticks(1)
	return ann
