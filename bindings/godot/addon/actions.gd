extends RefCounted
## The host actions that are running in one world.

const Hosts := preload("hosts.gd")

var _hosts: Hosts
## The NpcAction of each ticket.
var _running := {}
## The term of each ticket whose node has left the tree. The node may come back, or be replaced.
var _orphans := {}


func _init(hosts: Hosts) -> void:
	_hosts = hosts


func start(ticket: int, term: NpcTerm, is_resumed: bool) -> void:
	var args := term.args
	var handler := _hosts.find(term.name, args)
	if handler:
		var action := NpcAction.new()
		action.term = term
		action.is_resumed = is_resumed
		_run(ticket, action, handler, args)
	elif _hosts.has_departed(args):
		_orphans[ticket] = term
	else:
		var message := _hosts.why_not_found(term.name, args)
		_hosts.runtime.complain(true, "no-method", message, "", 0)
		_hosts.runtime.refuse(ticket, message)


func cancel(ticket: int) -> void:
	var action: NpcAction = _running.get(ticket)
	_running.erase(ticket)
	_orphans.erase(ticket)
	if action:
		action.is_cancelled = true
		action.cancelled.emit()


func cancel_all() -> void:
	_orphans.clear()
	for ticket: int in _running.keys():
		cancel(ticket)


## Takes up each orphan whose node is back, and fails the others.
func adopt_orphans() -> void:
	for ticket: int in _orphans.keys():
		var term: NpcTerm = _orphans.get(ticket)
		if not _orphans.erase(ticket):
			continue
		if _hosts.find(term.name, term.args):
			start(ticket, term, true)
		else:
			_hosts.runtime.refuse(ticket, "its node has gone")


func _orphan(ticket: int, action: NpcAction) -> void:
	if not action.is_cancelled:
		cancel(ticket)
		_orphans[ticket] = action.term


func _run(ticket: int, action: NpcAction, handler: Hosts.Handler, args: Array) -> void:
	var method := handler.method
	var inputs: Variant = method.arguments(args, handler.skipped, _hosts.characters, true)
	if inputs is String:
		_hosts.runtime.refuse(ticket, inputs)
		return
	if method.takes_action:
		inputs.append(action)
	_running[ticket] = action
	# A method must end while its node lives. Godot never frees what a dead node's coroutine holds.
	var on_exit := func() -> void: _orphan(ticket, action)
	handler.node.tree_exiting.connect(on_exit)
	var returned: Variant = await handler.node.callv(method.name, inputs)
	if is_instance_valid(handler.node):
		handler.node.tree_exiting.disconnect(on_exit)
	if action.is_cancelled:
		return
	_running.erase(ticket)
	var row := []
	row.resize(mini(args.size(), handler.skipped + method.parameters.size()))
	var count := args.size() - row.size()
	if count > 0 and not action.failure:
		row.append_array(method.results(returned, count))
	if action.failure:
		_hosts.runtime.refuse(ticket, action.failure)
	elif row.size() < args.size():
		_hosts.runtime.refuse(ticket, "%s() gave no result" % method.name)
	elif count == 0 and typeof(returned) == TYPE_BOOL and not returned:
		_hosts.runtime.refuse(ticket, "%s() returned false" % method.name)
	else:
		_hosts.runtime.succeed(ticket, action.term, row)
