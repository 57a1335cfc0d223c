extends SceneTree
## Watches the manual's first guard walk to each post, and back. level.tscn is the scene that the
## manual describes.


func _initialize() -> void:
	var level: Node = load("res://level.tscn").instantiate()
	root.add_child(level)
	var stops := []
	level.get_node("Ash/NpcCharacter").said.connect(
		func(_text: String) -> void: stops.append(level.get_node("Ash").position)
	)
	await create_timer(10.0).timeout
	print(stops)
	quit(0 if stops.slice(0, 3) == [Vector2(100, 100), Vector2(500, 100), Vector2(100, 100)] else 1)
