extends CharacterBody2D
## The player.

const SPEED := 150.0


func _physics_process(_delta: float) -> void:
	velocity = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * SPEED
	move_and_slide()


func _draw() -> void:
	draw_circle(Vector2.ZERO, 8.0, Color.TOMATO)
