extends Node2D
## The level, with its keys for making a noise, saving and loading.

const SAVE := "user://yard.save"

@onready var world: NpcWorld = $NpcWorld
@onready var _bodies: Array[Node2D] = [$Ash, $Birch, $Thief]


func _ready() -> void:
	$Ground.bake_navigation_polygon(false)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		world.notify(null, NpcTerm.of("noise", [get_global_mouse_position().round()]))
	elif event is InputEventKey and event.pressed and event.keycode == KEY_S:
		save_game()
	elif event is InputEventKey and event.pressed and event.keycode == KEY_L:
		load_game()


func _draw() -> void:
	for wall: CollisionPolygon2D in $Ground/Walls.get_children():
		draw_colored_polygon(wall.polygon, Color.DARK_SLATE_GRAY)
	for post: Marker2D in $Posts.get_children():
		draw_circle(post.position, 3.0, Color.GRAY)
		draw_string(ThemeDB.fallback_font, post.position + Vector2(8, 5), post.name, 0, -1, 12)


## The world saves the minds. Where the bodies are is for the game to save.
func save_game() -> void:
	var positions := _bodies.map(func(body: Node2D) -> Vector2: return body.position)
	FileAccess.open(SAVE, FileAccess.WRITE).store_var([world.save(), positions])


func load_game() -> void:
	if not FileAccess.file_exists(SAVE):
		return
	var saved: Array = FileAccess.open(SAVE, FileAccess.READ).get_var()
	if world.restore(saved[0]):
		for index in _bodies.size():
			_bodies[index].position = saved[1][index]
