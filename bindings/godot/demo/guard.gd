class_name Guard
extends CharacterBody2D
## The body of a guard. Its mind is stealth.npc, which calls walk_to(), chase() and sees().

const WALKING_SPEED := 70.0
const RUNNING_SPEED := 130.0
const SIGHT := 130.0
const REACH := 24.0

## The names of the markers on its round.
@export var posts: Array[String] = []

var _speed := 0.0

@onready var mind: NpcCharacter = $NpcCharacter
@onready var _agent: NavigationAgent2D = $NavigationAgent2D
@onready var _why: Label = $Why
@onready var _speech: Label = $Speech


func _ready() -> void:
	for post in posts:
		mind.world.add(NpcTerm.of("post", [self, post]))
	mind.world.ticked.connect(_show_why)
	mind.said.connect(_say)


func _physics_process(_delta: float) -> void:
	if _speed > 0.0 and not _agent.is_navigation_finished():
		velocity = global_position.direction_to(_agent.get_next_path_position()) * _speed
		move_and_slide()


func _draw() -> void:
	draw_circle(Vector2.ZERO, SIGHT, Color(1.0, 0.9, 0.5, 0.06))
	draw_circle(Vector2.ZERO, 9.0, Color.CORNFLOWER_BLUE)


## walk_to(Guard, Place). A place is the name of a marker, or a position.
func walk_to(place: Variant, action: NpcAction) -> void:
	_agent.target_position = owner.get_node("Posts/" + place).position if place is String else place
	_speed = WALKING_SPEED
	await action.until(_agent.navigation_finished)
	_speed = 0.0


## chase(Guard, Stranger)
func chase(stranger: Node2D, action: NpcAction) -> void:
	_speed = RUNNING_SPEED
	while global_position.distance_to(stranger.global_position) > REACH:
		if not _is_in_sight(stranger):
			action.fail("he is out of sight")
			break
		_agent.target_position = stranger.global_position
		if not await action.until(mind.world.ticked):
			break
	_speed = 0.0


## sees(Guard, Stranger)
func sees() -> Array:
	return get_tree().get_nodes_in_group("strangers").filter(_is_in_sight)


func _is_in_sight(stranger: Node2D) -> bool:
	if global_position.distance_to(stranger.global_position) > SIGHT:
		return false
	var ray := PhysicsRayQueryParameters2D.create(global_position, stranger.global_position, 1)
	return get_world_2d().direct_space_state.intersect_ray(ray).is_empty()


func _show_why() -> void:
	# print(mind.why()) has the whole chain of reasons. A label has room for its two ends.
	_why.text = mind.why().text.get_slice(", ", 0)
	var queues := mind.world.queues(self)
	if queues:
		_why.text += "\nin order to " + queues[0].goal.name


func _say(text: String) -> void:
	_speech.text = text
	$Silence.start()
