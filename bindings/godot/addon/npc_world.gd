class_name NpcWorld
extends Node
## Runs .npc scripts: the facts that they share, and the NPCs that live by them.
##
## A call that fails prints why, and gives false, null or an empty result. Signals come only
## between ticks, so their handlers may call the world.

## A script printed or narrated this. [param npc] is null if it was nobody's turn.
signal said(npc: Variant, text: String)
## Any event, with the keys [code]kind[/code], [code]tick[/code] and [code]npc[/code], and its own.
signal happened(event: Dictionary)
## An error, a warning or a note, which Godot's output has already shown.
signal reported(problem: Dictionary)
## A tick has run, and its other signals have been sent.
signal ticked
## Edited scripts have been taken in.
signal reloaded

## How many kinds of event there are. Each level adds to the one before.
enum Detail { OUTPUT, ACTIONS, NARRATION, TRACE }

const Actions := preload("actions.gd")
const Hosts := preload("hosts.gd")
const _GROUP := &"_npc_worlds"
const _SECONDS_BETWEEN_LOOKS := 0.25

## The scripts, in the order in which they load. After a change, call [method reload].
@export var files: Array[NpcFile] = []
## With 0, the world ticks only when the game calls [method tick].
@export_range(0, 60, 1, "or_greater") var ticks_per_second := 10.0
## The work that one tick may do, in inferences. With 0 there is no bound.
@export_range(0, 100000, 1, "or_greater") var budget := 0
## Whether a debug build reloads the scripts when they, or the files that they read, are edited.
@export var watch := true
@export var detail := Detail.ACTIONS:
	set(value):
		detail = value
		if _started:
			_started.set_detail(value)
## A .po file that translates what the scripts say.
@export var language: Translation:
	set(value):
		language = value
		if _started:
			_started.set_language(_language_path())

@export_group("Read at the start")
@export var random_seed := 0
## Whether facts and events that the scripts do not know are errors.
@export var strict := false
## Limits by name, such as [code]{"turn_work": 20000}[/code].
@export var limits := {}

## The native world. It starts at its first use, so that a script can set the properties before.
var _runtime: NpcRuntime:
	get:
		_start()
		return _started
var _started: NpcRuntime
var _hosts: Hosts
var _actions: Actions
var _is_loaded := false
var _is_ticking := false
var _ticks_owed := 0.0
var _seconds_since_look := 0.0
var _last_edits := 0


# Unlike _ready(), this still runs when a script that extends this one has its own.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			add_to_group(_GROUP)
		NOTIFICATION_POST_ENTER_TREE:
			_start()
			_hosts.learn(self)
			set_physics_process(true)
		NOTIFICATION_PHYSICS_PROCESS:
			_advance(get_physics_process_delta_time())
		NOTIFICATION_PREDELETE when _actions:
			_actions.cancel_all()


## Gives each NPC a turn, starts and cancels host actions, and sends the signals. Returns the work.
func tick() -> int:
	if _is_ticking:
		_runtime.complain(true, "world-busy", "tick() was called during a tick", "", 0)
		return 0
	_start()
	_is_ticking = true
	var work := 0
	if _is_loaded:
		_hosts.despawn_departed(false)
		_hosts.departed.clear()
		_actions.adopt_orphans()
		_hosts.check()
		_hosts.check_doubts()
		work = _runtime.tick(budget)
	# What the handlers cause waits for the next tick, so that they cannot keep this one going.
	for _letter in _runtime.mail_count():
		_deliver(_started.take_mail())
	ticked.emit()
	_is_ticking = false
	return work


## The number of the last tick.
func now() -> int:
	return _runtime.now()


## The node that has this name, or null.
func character(npc_name: String) -> NpcCharacter:
	_start()
	return _hosts.characters.get(npc_name)


## Reads a term that is written as code. Keep what players type out of it.
func parse(code: String) -> NpcTerm:
	return _runtime.parse(code)


## Adds a fact, or sets a quantity.
func add(fact: Variant) -> bool:
	return _runtime.add(fact)


## Removes every fact that matches. In a pattern, null matches anything.
func remove(pattern: Variant) -> bool:
	return _runtime.remove(pattern)


## Puts a fact in the place of those that match. It wakes nobody if that changes nothing.
func replace(pattern: Variant, fact: Variant) -> bool:
	return _runtime.replace(pattern, fact)


## Removes and then adds, all of it or none.
func change(removals: Array, additions: Array) -> bool:
	return _runtime.change(removals, additions)


## Drops the kept answers of a stable host predicate.
func invalidate(pattern: Variant) -> bool:
	return _runtime.invalidate(pattern)


## The goal with its unknowns filled in, once for each answer, or for the first [param most].
func query(goal: Variant, most := -1) -> Array[NpcTerm]:
	return _runtime.query(goal, most)


## Whether the goal has an answer.
func holds(goal: Variant) -> bool:
	return not query(goal, 1).is_empty()


## The value of a quantity or of an expression.
func amount(expression: Variant) -> Variant:
	return _runtime.amount(expression)


## What a character believes, each as [code]believes(Who, Fact, Source, Date)[/code].
func beliefs(who: Variant) -> Array[NpcTerm]:
	return _runtime.beliefs(who)


## Passes news on, and says whether the hearer took it. With one name twice it plants a belief.
func tell(speaker: Variant, hearer: Variant, fact: Variant) -> bool:
	return _runtime.tell(speaker, hearer, fact)


## Drops the beliefs that match.
func forget(who: Variant, pattern: Variant) -> bool:
	return _runtime.forget(who, pattern)


## Adds an NPC that has no node.
func spawn(npc: Variant, steps: Variant = []) -> bool:
	return _runtime.spawn(npc, steps)


## Removes an NPC. Its host actions are cancelled in the next tick.
func despawn(npc: Variant) -> bool:
	return _runtime.despawn(npc)


## The names of the NPCs, in the order of their turns.
func npcs() -> Array:
	return _runtime.npcs()


## Puts an event in an NPC's sensory buffer, or with null in every NPC's.
func notify(npc: Variant, event: Variant) -> bool:
	_start()
	_hosts.doubt(npc)
	return _runtime.notify_npc(npc, event)


## Has an NPC run a step, or an Array of steps, before anything else.
func order(npc: Variant, steps: Variant) -> bool:
	return _runtime.order(npc, steps)


## Gives an NPC a turn once in this many ticks, or with 0, never.
func set_pace(npc: Variant, ticks: int) -> bool:
	return _runtime.set_pace(npc, ticks)


## Does an action for the player. Gives null, or else why it is not possible.
func perform(action: Variant) -> NpcExplanation:
	return _runtime.perform(action, false)


## What [method perform] would give, without doing the action.
func why_impossible(action: Variant) -> NpcExplanation:
	return _runtime.perform(action, true)


## The Array of the cheapest actions after which the goals hold, or null if there is no plan.
func plan(npc: Variant, goals: Variant) -> Variant:
	return _runtime.plan(npc, goals)


## What an NPC is doing and has put aside, the highest priority first.
func queues(npc: Variant) -> Array[Dictionary]:
	return _runtime.queues(npc)


## Why an NPC is doing what it does.
func why(npc: Variant) -> NpcExplanation:
	return _runtime.why(npc)


## What keeps an NPC from a goal, an action or a condition. This may search for a long time.
func why_not(npc: Variant, thing: Variant) -> NpcExplanation:
	return _runtime.why_not(npc, thing)


## The NPCs whose turn the budget has put off.
func missed() -> Array:
	return _runtime.missed()


## The NPCs whose search for a plan the budget has paused.
func searching() -> Array:
	return _runtime.searching()


## All that the scripts expect of the game, such as [code]host_action(walk_to/2)[/code].
func expectations() -> Array[NpcTerm]:
	return _runtime.expectations()


## A hash of the world's state, for peers in lockstep to compare.
func checksum() -> int:
	return _runtime.checksum()


## The state of the world as JSON, or an empty String on an error.
func save() -> String:
	_start()
	# A level that saves as it leaves the tree must keep its NPCs.
	_hosts.despawn_departed(true)
	return _runtime.save()


## Goes on from a save. Running host actions are cancelled now, and those of the save are called
## again in the next tick. A save that is refused changes nothing.
func restore(saved: String) -> bool:
	if not _runtime.restore(saved):
		return false
	_actions.cancel_all()
	return true


## Takes in the [member files] as they are now. If they are broken, the world goes on as it was.
func reload() -> bool:
	if not _started:
		_start()
	elif _load():
		_hosts.is_checked = false
		reloaded.emit()
	else:
		return false
	return _is_loaded


## Serves a web page that looks inside this world, to a browser on the same machine, and gives
## its address. With the port 0 it takes a free one. With [param may_change] it may hold NPCs.
func inspect(port := 0, may_change := false) -> String:
	var title: String = ProjectSettings.get_setting("application/config/name")
	var url := _runtime.inspect(title, port, may_change)
	# Unlike the node's own frames, these go on while the game is paused.
	var frame: Signal = (Engine.get_main_loop() as SceneTree).process_frame
	if not frame.is_connected(_started.attend):
		frame.connect(_started.attend)
	return url


## Stops what [method inspect] started, and lets go of the NPCs that the page holds.
func stop_inspecting() -> void:
	_runtime.stop_inspecting()


func _start() -> void:
	if _started:
		return
	_started = NpcRuntime.create(_answer, random_seed, strict, limits)
	_hosts = Hosts.new(self, _started)
	_actions = Actions.new(_hosts)
	_hosts.learn(self)
	_started.set_detail(detail)
	_load()


func _load() -> bool:
	var paths := PackedStringArray()
	for file in files:
		paths.append(file.resource_path if file else "")
	if paths.is_empty() or "" in paths:
		var message := "each item in the `files` of %s must be a .npc file, and it needs one" % name
		_started.complain(true, "no-files", message, "", 0)
		return false
	var is_taken := _started.load(paths, _language_path())
	_is_loaded = _is_loaded or is_taken
	return is_taken


func _language_path() -> String:
	return language.resource_path if language else ""


func _answer(goal: NpcTerm) -> Array:
	return _hosts.answer(goal)


func _advance(seconds: float) -> void:
	_seconds_since_look += seconds
	if watch and OS.is_debug_build() and _seconds_since_look >= _SECONDS_BETWEEN_LOOKS:
		_seconds_since_look = 0.0
		# Two looks must agree, or a file that is half written could pass for an edit.
		var edits := _runtime.edits()
		if edits != 0 and edits == _last_edits:
			reload()
		_last_edits = edits
	_ticks_owed += seconds * ticks_per_second
	while _ticks_owed >= 1.0 or is_equal_approx(_ticks_owed, 1.0):
		_ticks_owed -= 1.0
		tick()


func _deliver(letter: Dictionary) -> void:
	match letter.get("kind"):
		null:
			pass  # A restore has emptied the mail.
		"start":
			_actions.start(letter.ticket, letter.action, letter.is_resumed)
		"cancel":
			_actions.cancel(letter.ticket)
		"problem":
			reported.emit(letter)
		var kind:
			if kind == "action_started" or kind == "action_done":
				_hosts.check_action(letter.npc, letter.action)
			happened.emit(letter)
			if kind == "output":
				said.emit(letter.npc, letter.text.trim_suffix("\n"))
			if letter.npc is String and letter.npc in _hosts.characters:
				_hosts.characters[letter.npc]._hear(letter)
