class_name NpcCharacter
extends Node
## Makes its parent a character of an [NpcWorld].
##
## The methods of the parent's script, or of a script that extends this one, are the character's
## host predicates and host actions. Either node stands for the character's name in a term.

## The character printed or narrated this.
signal said(text: String)
signal action_started(action: NpcTerm)
signal action_done(action: NpcTerm)
signal action_failed(action: NpcTerm, reason: NpcExplanation)
signal action_cancelled(action: NpcTerm)
signal goal_started(goal: NpcTerm)
signal goal_done(goal: NpcTerm)
signal goal_failed(goal: NpcTerm, reason: NpcExplanation)
signal goal_cancelled(goal: NpcTerm)
## A script or the game has removed its NPC. The node is for the game to free.
signal despawned

## Its name in the scripts. If this is empty, it becomes the parent's name in snake_case.
## It is read as the node enters the tree.
@export var npc_name := ""
## Whether it is spawned as an NPC. Turn this off for the player, who only needs a name.
@export var is_npc := true
## Its world. This may be left empty if the tree has only one.
@export var world: NpcWorld

var _joined: NpcWorld
var _joined_as := ""


# Unlike _ready(), this still runs when a script that extends this one has its own.
func _notification(what: int) -> void:
	if what == NOTIFICATION_POST_ENTER_TREE:
		_join()
	elif what == NOTIFICATION_EXIT_TREE and is_instance_valid(_joined):
		_joined._hosts.leave(_joined_as)
		_joined = null


## Puts an event in its sensory buffer.
func notify(event: Variant) -> bool:
	return world.notify(self, event)


## Has it run these steps before anything else.
func order(steps: Variant) -> bool:
	return world.order(self, steps)


## Why it is doing what it does.
func why() -> NpcExplanation:
	return world.why(self)


func _join() -> void:
	if not npc_name:
		npc_name = get_parent().name.to_snake_case()
	if not is_instance_valid(world):
		var worlds := get_tree().get_nodes_in_group(NpcWorld._GROUP)
		if worlds.size() != 1:
			push_error("%s needs a `world`, as the tree has %d." % [get_path(), worlds.size()])
			return
		world = worlds[0]
	world._start()
	if world._hosts.join(self):
		_joined = world
		_joined_as = npc_name
		# src/variants.rs reads this.
		set_meta(&"_npc_name", npc_name)
		get_parent().set_meta(&"_npc_name", npc_name)


func _hear(event: Dictionary) -> void:
	match event.kind:
		"output":
			said.emit(event.text.trim_suffix("\n"))
		"action_started", "action_done", "action_cancelled":
			emit_signal(event.kind, event.action)
		"goal_started", "goal_done", "goal_cancelled":
			emit_signal(event.kind, event.goal)
		"despawned":
			despawned.emit()
		"action_failed":
			action_failed.emit(event.action, event.reason)
		"goal_failed":
			goal_failed.emit(event.goal, event.reason)
