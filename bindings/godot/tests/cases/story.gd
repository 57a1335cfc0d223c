extends "../case.gd"
## The sample script, first with a stand-in for a guard and then in the demo.


class Ash:
	extends Node

	var walks := []
	var in_view := []
	var is_quick := false

	func sees() -> Array:
		return in_view

	func walk_to(place: String, action: NpcAction) -> void:
		for _step in 3:
			if not await action.until($NpcCharacter.world.ticked):
				return
		walks.append(place)

	func chase(_stranger: String) -> bool:
		await $NpcCharacter.world.ticked
		in_view = []
		return is_quick


func test_the_story() -> void:
	start(FileAccess.get_file_as_string("res://stealth.npc"), {strict = true})
	var ash: Ash = cast(Ash.new(), "ash")
	world.add(NpcTerm.of("post", [ash, "gate"]))
	world.add(NpcTerm.of("post", [ash, "tower"]))
	ticks(15)
	same(ash.walks, ["gate", "tower"])
	ash.walks.clear()
	world.notify(ash, NpcTerm.of("noise", ["well"]))
	ticks(30)
	same(ash.walks.slice(0, 2), ["well", "gate"])
	ash.in_view = ["thief"]
	ticks(20)
	ash.in_view = ["thief"]
	ash.is_quick = true
	ticks(20)
	same("\n".join(said) + "\n", FileAccess.get_file_as_string("res://stealth.out"))


func test_the_demo() -> void:
	var yard: Node = load("res://yard.tscn").instantiate()
	add_child(yard)
	world = yard.world
	var ash: Guard = yard.get_node("Ash")
	ash.mind.said.connect(func(text: String) -> void: said.append(text))
	await frames(200)
	has(ash.get_node("Why").text, "ash is doing walk_to(ash,tower)")
	has(ash.get_node("Why").text, "patrol")

	var saved_at := ash.position
	yard.save_game()
	same(await _comes_true("at(ash, tower)"), true)
	same(ash.position.distance_to(Vector2(180, 100)) < 10, true)
	yard.load_game()
	same([ash.position, ask("at(ash, _)")], [saved_at, "at(ash,gate)"])
	same(await _comes_true("at(ash, tower)"), true)
	same(ash.position.distance_to(Vector2(180, 100)) < 10, true)

	var script := FileAccess.get_file_as_string("res://stealth.npc")
	FileAccess.open("res://stealth.npc", FileAccess.WRITE).store_string(
		script.replace("Rats", "Cats")
	)
	await frames(40)
	ash.mind.notify(NpcTerm.of("noise", [Vector2(80, 60)]))
	same(await _comes_true("at(ash, vec(80.0, 60.0))"), true)
	await frames(90)
	FileAccess.open("res://stealth.npc", FileAccess.WRITE).store_string(script)

	yard.get_node("Thief").position = ash.position + Vector2(100, 0)
	same(await _comes_true("caught(thief)"), true)
	await frames(1)
	same(said, ["Ash: Who's there?", "Ash: Cats, I suppose.", "Ash: Stop, thief!", "Ash: Got you!"])


func _comes_true(code: String) -> bool:
	for _tick in 100:
		await world.ticked
		if ask(code):
			return true
	return false
