extends SceneTree
## Runs from an exported pack. It loads the scene on another thread, as a loading screen would.

const SCENE := "res://tests/pack/pack.tscn"


func _initialize() -> void:
	ResourceLoader.load_threaded_request(SCENE)
	var world: NpcWorld = ResourceLoader.load_threaded_get(SCENE).instantiate()
	var said := []
	world.said.connect(func(_npc: Variant, text: String) -> void: said.append(text))
	root.add_child(world)
	await world.ticked
	print(said)
	quit(0 if said == ["Ada vient de mill.", "Bo vient de forge."] else 1)
