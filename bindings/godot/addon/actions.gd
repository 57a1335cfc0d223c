extends RefCounted
## The host actions that are running in one world.

const Hosts := preload("hosts.gd")

var _hosts: Hosts
## The Run of each ticket.
var _runs := {}


## Awaits one method. An await on a freed node never ends, and only freeing the object that awaits
## lets go of its memory.
class Run:
	signal returned(value: Variant)

	var action := NpcAction.new()
	var node_id := 0

	func begin(node: Node, method: String, inputs: Array) -> void:
		node_id = node.get_instance_id()
		returned.emit(await node.callv(method, inputs))


func _init(hosts: Hosts) -> void:
	_hosts = hosts


func start(ticket: int, term: NpcTerm, is_resumed: bool) -> void:
	var run := Run.new()
	run.action.term = term
	run.action.is_resumed = is_resumed
	_runs[ticket] = run
	var args := term.args
	var handler := _hosts.find(term.name, args)
	if not handler:
		if not _hosts.has_departed(args):
			var message := "%s has no method %s()" % [args[0] if args else "the world", term.name]
			_hosts.runtime.complain(true, "no-method", message, "", 0)
			_refuse(ticket, message)
		return
	var method := handler.method
	var inputs: Variant = method.arguments(args.slice(handler.skipped), _hosts.characters)
	if inputs is String:
		_refuse(ticket, inputs)
		return
	var given := mini(args.size(), handler.skipped + method.parameters.size())
	run.returned.connect(_finish.bind(ticket, run.action, method, given))
	run.begin(handler.node, method.name, inputs + [run.action] if method.takes_action else inputs)


func cancel(ticket: int) -> void:
	if ticket in _runs:
		var action: NpcAction = _runs[ticket].action
		_runs.erase(ticket)
		action.is_cancelled = true
		action.cancelled.emit()


func cancel_all() -> void:
	for ticket: int in _runs.keys():
		cancel(ticket)


## Deals with the nodes that have left the tree. A node that has taken the name of one takes up its
## actions too.
func settle() -> void:
	if _hosts.departed.is_empty():
		return
	_hosts.despawn_departed()
	var tickets := _runs.keys().filter(
		func(ticket: int) -> bool: return _hosts.has_departed(_runs[ticket].action.term.args)
	)
	_hosts.departed.clear()
	for ticket: int in tickets:
		if ticket in _runs:
			_hand_over(ticket)


func _hand_over(ticket: int) -> void:
	var term: NpcTerm = _runs[ticket].action.term
	var handler := _hosts.find(term.name, term.args)
	if handler and handler.node.get_instance_id() == _runs[ticket].node_id:
		return
	cancel(ticket)
	if term.args[0] in _hosts.characters:
		start(ticket, term, true)
	else:
		_refuse(ticket, "%s has no node" % term.args[0])


## `given` is the number of the action's arguments that the method has no say in.
func _finish(
	value: Variant, ticket: int, action: NpcAction, method: Hosts.Method, given: int
) -> void:
	if action.is_cancelled:
		return
	var count := action.term.args.size() - given
	var results := method.results(value, count) if count > 0 and not action.failure else []
	if action.failure:
		_refuse(ticket, action.failure)
	elif results.size() < count:
		_refuse(ticket, "%s() gave no result" % method.name)
	elif count == 0 and typeof(value) == TYPE_BOOL and not value:
		_refuse(ticket, "%s() returned false" % method.name)
	else:
		var row := []
		row.resize(given)
		_runs.erase(ticket)
		_hosts.runtime.succeed(ticket, action.term, row + results)


func _refuse(ticket: int, reason: String) -> void:
	_runs.erase(ticket)
	_hosts.runtime.refuse(ticket, reason)
