extends RefCounted
## The nodes of one world, and which of their methods stands for each goal.

const Method := preload("method.gd")

## The NpcCharacter of each name.
var characters := {}
## The names whose nodes have left the tree since the last tick. Each has the instance id of its
## node, or 0 if that was no NPC.
var departed := {}
var runtime: NpcRuntime
## The scripts have been compared with the methods since they last loaded.
var is_checked := false

var _world: Node
## For each script, its methods by name.
var _methods := {}
## The names of the scripts' host predicates and host actions.
var _declared := {}
## The names given since the last tick that may be a node's name in place of its character's.
var _doubted := {}


## A method, with the node that has it.
class Handler:
	var node: Node
	var method: Method
	## 1 if the node is a character's, as the method then does without the goal's first argument.
	var skipped: int


func _init(world: Node, world_runtime: NpcRuntime) -> void:
	_world = world
	runtime = world_runtime


func join(character: NpcCharacter) -> bool:
	var npc_name := character.npc_name
	if npc_name in characters:
		var paths := [character.get_path(), npc_name, characters[npc_name].get_path()]
		runtime.complain(true, "same-name", "%s cannot be %s, as %s is" % paths, "", 0)
		return false
	characters[npc_name] = character
	learn(character)
	if character.is_npc:
		runtime.ensure(npc_name)
	return true


func leave(npc_name: String) -> void:
	var character: NpcCharacter = characters[npc_name]
	departed[npc_name] = character.get_instance_id() if character.is_npc else 0
	characters.erase(npc_name)


## Whether a goal with these arguments is about one who has just left.
func has_departed(args: Array) -> bool:
	return args and args[0] is String and args[0] in departed


## Despawns the NPCs whose nodes have gone. That waits for a tick so that a node can be moved in the
## tree, or replaced, and keep its mind.
func despawn_departed(only_freed: bool) -> void:
	for npc_name: String in departed:
		var id: int = departed[npc_name]
		if id != 0 and npc_name not in characters and not (only_freed and is_instance_id_valid(id)):
			runtime.despawn(npc_name)


## Tells the runtime of the methods of a node and of its parent.
func learn(node: Node) -> void:
	_methods_of(node)
	_methods_of(node.get_parent())


## Warns of what no node provides. Until there is an NPC, its methods may be yet to come.
func check() -> void:
	if is_checked or runtime.npcs().is_empty():
		return
	is_checked = true
	_declared.clear()
	for expected in runtime.expectations():
		if not expected.name.begins_with("host_"):
			continue
		var name: String = expected.args[0].args[0]
		_declared[name] = true
		var has_it := func(methods: Dictionary) -> bool: return name in methods
		if not _methods.values().any(has_it):
			var message := "no node has a method %s(), so the script stands in for it" % name
			runtime.complain(false, "no-method", message, "", 0)


## Warns if the scripts have run an action by themselves although its actor has a method for it.
func check_action(npc: Variant, action: NpcTerm) -> void:
	var name := action.name
	if is_checked and name not in _declared and npc is String and npc in characters:
		if _find_on(characters[npc], name, 1):
			var message := "%s() is not called, as the action is not a host action. " % name
			message += "To call it, add `:- host_action(%s/%d).`" % [name, action.args.size()]
			runtime.complain(false, "not-host-action", message, "", 0)


## Notes a name such as "Bea" for bea. The world may be busy, so it is asked only in the next tick.
func doubt(npc: Variant) -> void:
	if (npc is String or npc is StringName) and str(npc) not in characters:
		if str(npc).to_snake_case() in characters:
			_doubted[str(npc)] = true


func check_doubts() -> void:
	for name: String in _doubted:
		if name not in runtime.npcs():
			var message := 'no NPC is called "%s". Pass "%s", or its node'
			runtime.complain(false, "no-npc", message % [name, name.to_snake_case()], "", 0)
	_doubted.clear()


## The method for a goal: that of the character who is its first argument, or else the world's.
func find(name: String, args: Array) -> Handler:
	if args and args[0] is String and args[0] in characters:
		var handler := _find_on(characters[args[0]], name, 1)
		if handler:
			return handler
	return _find_on(_world, name, 0)


## Why `find` gave nothing.
func why_not_found(name: String, args: Array) -> String:
	if not (args and args[0] is String):
		return "the world has no method %s()" % name
	if args[0] in characters:
		return "%s has no method %s()" % [args[0], name]
	return "%s has no node, and the world has no method %s()" % [args[0], name]


## The answers to a host predicate. Each has a value for each argument, or null to keep the goal's.
func answer(goal: NpcTerm) -> Array:
	var name := goal.name
	var args := goal.args
	var handler := find(name, args)
	if handler:
		return _ask(handler, args, null)
	var rows := []
	if args and args[0] == null:
		var names := characters.keys()
		names.sort()
		for npc_name: String in names:
			handler = find(name, [npc_name])
			if handler:
				rows.append_array(_ask(handler, args, npc_name))
	elif not has_departed(args):
		var message := why_not_found(name, args) + ", so the predicate is false"
		runtime.complain(false, "no-method", message, "", 0)
	return rows


func _ask(handler: Handler, args: Array, who: Variant) -> Array:
	var method := handler.method
	if method.takes_action:
		method.complain("is a host predicate, so it cannot take an NpcAction")
		return []
	var inputs: Variant = method.arguments(args, handler.skipped, characters, false)
	if inputs is String or method.has_awaited:
		return []
	var box := []
	_call_into(box, handler, inputs)
	if box.is_empty():
		method.has_awaited = true
		method.complain("awaits, but a host predicate must answer at once; use a host action")
		return []
	var given := [who] if handler.skipped else []
	given.resize(handler.skipped + inputs.size())
	return _rows(method, given, box[0], args.size() - given.size())


## `box` is still empty when this returns if the method has awaited.
func _call_into(box: Array, handler: Handler, inputs: Array) -> void:
	box.append(await handler.node.callv(handler.method.name, inputs))


static func _rows(method: Method, given: Array, returned: Variant, count: int) -> Array:
	var type := typeof(returned)
	if count == 0:
		if type != TYPE_BOOL:
			method.complain("must return a bool, as it takes all of the script's arguments")
		return [given] if type == TYPE_BOOL and returned else []
	var rows := []
	# The packed arrays are the types that follow Array.
	for value: Variant in returned if type >= TYPE_ARRAY else [returned]:
		var results := [] if value == null else method.results(value, count)
		if results:
			rows.append(given + results)
	return rows


func _find_on(own: Node, name: String, skipped: int) -> Handler:
	for node: Node in [own, own.get_parent()]:
		var method: Method = _methods_of(node).get(name)
		if method:
			var handler := Handler.new()
			handler.node = node
			handler.method = method
			handler.skipped = skipped
			return handler
	return null


## Only the game's own public methods count, so an action called `free` or `save` does no harm.
func _methods_of(node: Node) -> Dictionary:
	var script: Script = node.get_script() if node else null
	if script not in _methods:
		var methods := {}
		var infos: Array = script.get_script_method_list() if script else []
		var ours: Script = NpcWorld if node is NpcWorld else null
		if node is NpcCharacter:
			ours = NpcCharacter
		# A script lists its own methods before those that it inherits.
		infos.resize(infos.size() - (ours.get_script_method_list().size() if ours else 0))
		for info: Dictionary in infos:
			if not info.name.begins_with("_") and info.name not in methods:
				methods[info.name] = Method.new(info, script, runtime)
				runtime.provide(info.name)
		_methods[script] = methods
	return _methods[script]
