extends SceneTree
## Runs each test_ method of each script in cases/. It needs the demo's project around it.
##
## A test fails if Godot logs an error or a warning that the test has not said it expects.

const Case := preload("case.gd")


class Log:
	extends Logger

	var lines: Array[String] = []

	func _log_error(
		_function: String,
		file: String,
		line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		lines.append("%s%s (at %s:%d)" % [code, rationale, file, line])


func _initialize() -> void:
	var logged := Log.new()
	OS.add_logger(logged)
	await process_frame
	var counts := {true: 0, false: 0}
	for file in ResourceLoader.list_directory("res://tests/cases"):
		var script: GDScript = load("res://tests/cases/" + file)
		for method in script.get_script_method_list():
			if not method.name.begins_with("test_"):
				continue
			var case: Case = script.new()
			case.logged = logged.lines
			root.add_child(case)
			await case.call(method.name)
			var faults := case.faults
			await process_frame
			case.free()
			faults.append_array(logged.lines)
			logged.lines.clear()
			counts[faults.is_empty()] += 1
			print(
				"FAILED " if faults else "ok ", file, " ", method.name, "\n  ".join([""] + faults)
			)
		counts[false] += int(not script.can_instantiate())
	OS.remove_logger(logged)
	print("%d passed, %d failed" % [counts[true], counts[false]])
	quit(0 if counts[true] > 0 and counts[false] == 0 else 1)
