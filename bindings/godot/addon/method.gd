extends RefCounted
## A method of the game's, as a host predicate or a host action calls it.
##
## Its parameters take the first arguments of a goal, and what it returns gives the rest.

## The types that Godot converts by itself in a call, by the type that the parameter has.
const ALSO_TAKES := {
	TYPE_FLOAT: TYPE_INT,
	TYPE_INT: TYPE_FLOAT,
	TYPE_STRING_NAME: TYPE_STRING,
	TYPE_NODE_PATH: TYPE_STRING,
	TYPE_VECTOR2: TYPE_VECTOR2I,
	TYPE_VECTOR2I: TYPE_VECTOR2,
	TYPE_VECTOR3: TYPE_VECTOR3I,
	TYPE_VECTOR3I: TYPE_VECTOR3,
}

var name: String
## All but the NpcAction.
var parameters: Array
var takes_action := false
## It awaited as a predicate. Calling it again would pile up coroutines.
var has_awaited := false

var _defaults: Array
var _script: Script
var _runtime: NpcRuntime


func _init(info: Dictionary, script: Script, runtime: NpcRuntime) -> void:
	name = info.name
	parameters = info.args
	_defaults = info.default_args
	_script = script
	_runtime = runtime
	if parameters and parameters[-1].class_name == &"NpcAction":
		takes_action = true
		parameters.pop_back()
		_defaults.pop_back()


## The arguments for a call, from the values of a goal. If there can be no call, a String says why.
## `skipped` is 1 for a character's method, which does without the goal's first argument.
func arguments(args: Array, skipped: int, characters: Dictionary, is_action: bool) -> Variant:
	var values := args.slice(skipped)
	var needed := parameters.size() - _defaults.size()
	if values.size() < needed:
		var mistake := "needs %d arguments, and the script has %d for it" % [needed, values.size()]
		if skipped:
			mistake += ". A character's method does not get the first argument, the actor"
		if is_action and not takes_action and parameters[-1].type == TYPE_NIL:
			mistake += ". To get the running action, write `%s: NpcAction`" % parameters[-1].name
		return complain(mistake)
	var result := values.slice(0, parameters.size())
	for index in result.size():
		var parameter: Dictionary = parameters[index]
		var value: Variant = result[index]
		if value == null:
			return complain("was given no value for `%s`; return it instead" % parameter.name)
		if parameter.type == TYPE_OBJECT and value is String:
			if value not in characters:
				return "%s has no node" % value
			var character: Node = characters[value]
			var parent := character.get_parent()
			result[index] = parent if _fits(parent, parameter) else character
		if not _fits(result[index], parameter):
			var type := type_string(typeof(value))
			return complain("cannot take this %s as `%s`" % [type, parameter.name])
	if takes_action:
		result.append_array(_defaults.slice(result.size() - needed))
	return result


## The values for `count` arguments of a goal, from one that was returned. It is empty on an error.
func results(value: Variant, count: int) -> Array:
	if count == 1 and typeof(value) != TYPE_NIL:
		return [value]
	if count > 1 and typeof(value) == TYPE_ARRAY and value.size() == count:
		return value
	var wanted := "a value" if count == 1 else "an Array of %d values" % count
	complain("must give %s for the rest of the script's arguments" % wanted)
	return []


## Reports a mistake at the line of the method, and gives the message.
func complain(mistake: String) -> String:
	var message := "%s() %s" % [name, mistake]
	var heading := "func %s(" % name
	var script := _script
	while heading not in script.source_code and script.get_base_script():
		script = script.get_base_script()
	var offset := script.source_code.find(heading)
	var line := script.source_code.left(offset).count("\n") + 1 if offset >= 0 else 0
	_runtime.complain(true, "bad-method", message, script.resource_path, line)
	return message


static func _fits(value: Variant, parameter: Dictionary) -> bool:
	var type := typeof(value)
	if parameter.type != type:
		return parameter.type == TYPE_NIL or ALSO_TAKES.get(parameter.type) == type
	if type != TYPE_OBJECT:
		# Godot refuses a plain Array where a typed one is wanted.
		return parameter.hint != PROPERTY_HINT_ARRAY_TYPE
	var script: Script = value.get_script()
	while script and script.get_global_name() != parameter.class_name:
		script = script.get_base_script()
	return script != null or value.is_class(parameter.class_name)
