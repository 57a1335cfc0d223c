extends "../case.gd"

var asked := 0
var dawdled := 0


class Body:
	extends Node2D

	var health_left := 3

	func health() -> int:
		return health_left

	func is_near(other: Node2D, reach: float) -> bool:
		return position.distance_to(other.position) <= reach

	func carries() -> Array:
		return [["coin", 2], ["key", 1]]

	func foe() -> Node:
		return null


func weather() -> String:
	asked += 1
	return "rain"


func meddles() -> bool:
	world.add(NpcTerm.of("meddled", [world.now()]))
	world.holds("true")
	world.tick()
	world.reload()
	world.restore("{}")
	return true


func dawdles() -> bool:
	dawdled += 1
	await world.ticked
	return true


func is_odd(number: int) -> Variant:
	return number % 2


func colour() -> Color:
	return Color.RED


func test_parameters_take_the_first_arguments_and_the_result_gives_the_rest() -> void:
	start(_declare(["health/2", "is_near/3", "carries/3", "foe/2", "weather/1"]))
	cast(Body.new(), "bo").position.x = 5
	cast(Body.new(), "ann").health_left = 9
	same(ask("health(ann, _)"), "health(ann,9)")
	same(ask("health(ann, 3)"), "")
	same(ask("health(_, _)"), "health(ann,9) health(bo,3)")
	same(ask("is_near(ann, bo, 5)"), "is_near(ann,bo,5)")
	same(ask("is_near(ann, bo, 4)"), "")
	same(ask("is_near(ann, nobody, 4)"), "")
	same(ask("carries(bo, _, 1)"), "carries(bo,key,1)")
	same(ask("foe(bo, _)"), "")
	same(ask('weather("rain")'), 'weather("rain")')


func test_a_stable_predicate_is_asked_again_after_invalidate() -> void:
	start(":- host_predicate(weather/1, [stable]).  npc seer steps wait(weather(sun)).")
	ticks(5)
	same(asked, 1)
	world.invalidate(NpcTerm.of("weather", [null]))
	ticks(5)
	same(asked, 2)


func test_a_predicate_may_change_the_world_but_not_ask_it() -> void:
	start(_declare(["meddles/0"]) + ":- dynamic(meddled/1).  npc imp steps meddles, print(done).")
	ticks(1)
	logs("cannot ask the world")
	logs("tick() was called during a tick")
	same([said, ask("meddled(_)")], [["done"], "meddled(1)"])


func test_mistakes_are_reported_once_at_the_method() -> void:
	start(_declare(["dawdles/0", "is_odd/1", "is_odd/0", "colour/1", "weather/2", "health/2"]))
	cast(Body.new(), "bo")
	for code: String in [
		"dawdles", "is_odd(1)", "is_odd(_)", "is_odd(a)", "is_odd", "weather(_, _)", "colour(_)"
	]:
		same([ask(code), ask(code)], ["", ""])
	logs("dawdles() awaits", "predicates.gd:%d" % _line_of("func dawdles"))
	logs("is_odd() must return a bool")
	logs("no value for `number`")
	logs("cannot take this String as `number`")
	logs("needs 1 arguments")
	logs("an Array of 2 values")
	logs("colour() gave a bad value: a Color")
	same(dawdled, 1)
	ticks(1)
	same(ask("health(cy, _)"), "")
	logs("cy has no node, and the world has no method health(), so the predicate is false")
	cast(Node.new(), "di")
	same(ask("health(di, _)"), "")
	logs("di has no method health()")


func test_the_script_stands_in_for_a_missing_method() -> void:
	start(_declare(["now_is/1", "save/0"]) + "now_is(day).  npc owl steps now_is(X), print(X).")
	ticks(3)
	logs("no node has a method now_is()")
	logs("no node has a method save()")
	logs("no game answers save/0, so it is always false")
	same(said, ["day"])


func _declare(predicates: Array) -> String:
	return "".join(predicates.map(func(p: String) -> String: return ":- host_predicate(%s).\n" % p))


func _line_of(text: String) -> int:
	return get_script().source_code.get_slice(text, 0).count("\n") + 1
