class_name NpcAction
extends RefCounted
## One run of a host action. A method gets it through a last parameter of this type.

## The action is no longer wanted. This comes before the method of the next action is called.
signal cancelled

## The action as the script gave it, such as [code]walk_to(ash, gate)[/code].
var term: NpcTerm
## It began earlier, and is taken up again after a restore or after its node left the tree.
var is_resumed := false
## It is no longer wanted, and what the method returns will be ignored.
var is_cancelled := false
## The reason that [method fail] was given, or else empty.
var failure := ""


## Waits for a signal or for [signal cancelled], whichever comes first. Gives false if the action
## was cancelled. Call it with [code]await[/code].
func until(wanted: Signal) -> bool:
	if is_cancelled:
		return false
	var alarm := Alarm.new()
	wanted.connect(alarm.ring)
	if wanted != cancelled:
		cancelled.connect(alarm.ring)
	await alarm.rung
	return not is_cancelled


## Makes the action fail when its method returns, with a reason for events and explanations.
func fail(reason: String) -> void:
	failure = reason if reason else "the game gave no reason"


## Lets one await hear two signals. Both connections end when it is freed.
class Alarm:
	signal rung

	func ring(
		_a: Variant = null,
		_b: Variant = null,
		_c: Variant = null,
		_d: Variant = null,
		_e: Variant = null,
		_f: Variant = null,
		_g: Variant = null,
		_h: Variant = null
	) -> void:
		rung.emit()
