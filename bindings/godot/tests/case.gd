extends Node
## What the tests share. A case is the parent of its world, so its methods are the world's.

const FOLDER := "user://case/"

var logged: Array[String]
var faults: Array[String] = []
var world: NpcWorld
var said: Array[String] = []


func start(code: String, properties := {}) -> void:
	write("main.npc", code)
	world = NpcWorld.new()
	world.files = [load(FOLDER + "main.npc")]
	world.ticks_per_second = 0
	for key: String in properties:
		world.set(key, properties[key])
	world.said.connect(func(_npc: Variant, text: String) -> void: said.append(text))
	add_child(world)


func write(file: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(FOLDER)
	FileAccess.open(FOLDER + file, FileAccess.WRITE).store_string(text)


## Makes `body` a character, and adds it to the tree.
func cast(body: Variant, npc_name: String, is_npc := true) -> Variant:
	var character := NpcCharacter.new()
	character.name = "NpcCharacter"
	character.is_npc = is_npc
	body.name = npc_name.capitalize()
	body.add_child(character)
	add_child(body, true)
	return body


func ticks(count: int) -> void:
	for _tick in count:
		world.tick()


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().physics_frame


func ask(code: String) -> String:
	return " ".join(world.query(world.parse(code)))


func same(found: Variant, wanted: Variant) -> void:
	if typeof(found) != typeof(wanted) or found != wanted:
		faults.append("found %s, wanted %s" % [var_to_str(found), var_to_str(wanted)])


func has(text: Variant, part: String) -> void:
	if part not in str(text):
		faults.append("`%s` is not in `%s`" % [part, text])


## The oldest error or warning that Godot has logged must hold these parts.
func logs(part: String, place := "") -> void:
	var line: Variant = logged.pop_front()
	has(line, part)
	if place:
		has(line, place)
