extends "../case.gd"


func test_values_go_in_and_come_back() -> void:
	start("")
	var spellings := {
		"gate": "gate",
		"'Old Mill'), halt; ('": "'\\'Old Mill\\'), halt; (\\''",
		"Zoë": "'Zoë'",
		true: "true",
		9223372036854775807: "9223372036854775807",
		0.1: "0.1",
		Vector2(0.3, 2): "vec(0.3,2.0)",
		Vector2i(1, -2): "vec(1,-2)",
		Vector3(1, 2, 3): "vec(1.0,2.0,3.0)",
		Vector3i(1, 2, 3): "vec(1,2,3)",
		[1, ["a", []], false]: "[1,[a,[]],false]",
	}
	for value: Variant in spellings:
		same(world.replace(NpcTerm.of("v", [null]), NpcTerm.of("v", [value])), true)
		same(ask("v(_)"), "v(%s)" % spellings[value])
		same(world.query(NpcTerm.of("v", [null]))[0].args, [value])


func test_values_that_go_one_way() -> void:
	start("")
	var ash: Node = cast(Node.new(), "ash")
	var typed: Array[String] = ["a"]
	var values := [
		&"gate", typed, PackedInt32Array([1]), ash, ash.get_child(0), NpcTerm.string("Hi")
	]
	var term := NpcTerm.of("f", values)
	same(str(term), 'f(gate,[a],[1],ash,ash,"Hi")')
	same([term.name, term.args], ["f", ["gate", ["a"], [1], "ash", "ash", "Hi"]])
	same(term.equals(world.parse(str(term))), true)
	same(term.equals("f"), false)
	same(world.parse("f(_, vec(1, 2.5), 'a\\0\\b')").args, [null, Vector2(1, 2.5), "a\ufffdb"])


func test_each_null_is_another_variable() -> void:
	start("pair(f(1), f(2), 3).  twin(1, 1).  twin(1, 2).")
	var any := NpcTerm.of("f", [null])
	same(world.holds(NpcTerm.of("pair", [any, any, null])), true)
	same(world.query([world.parse("twin(X, X)"), world.parse("twin(X, Y)")]).size(), 2)


func test_a_bad_value_fails_the_call_and_matches_nothing() -> void:
	start("at(ash, f(gate)).")
	var endless := []
	endless.append(endless)
	var freed := Node.new()
	var values := [{}, Color.RED, self, endless, freed]
	freed.free()
	for index in values.size():
		same(
			world.remove(
				NpcTerm.of("at", ["ash", NpcTerm.of("f", values.slice(index, index + 1))])
			),
			false
		)
		logs(["a Dictionary cannot", "a Color cannot", "a Node cannot", "100 deep", "freed"][index])
	endless.clear()
	same(world.remove(world.parse("at(")), false)
	logs("never closed")
	logs("could not be parsed")
	same(world.add("at(ash, well)"), false)
	logs("is not read as code")
	same(ask("at(_, _)"), "at(ash,f(gate))")


func test_odd_floats_survive_a_save() -> void:
	start("")
	world.add(NpcTerm.of("v", [INF, Vector2(NAN, -0.0)]))
	same(world.restore(world.save()), true)
	var args := world.query(NpcTerm.of("v", [null, null]))[0].args
	same([args[0], is_nan(args[1].x)], [INF, true])


func test_the_depths_of_a_list_stay_a_term() -> void:
	start("")
	var term := NpcTerm.of("[|]", [1, []])
	for _level in 200:
		term = NpcTerm.of("[|]", [term, []])
	var inner: Variant = term.args
	while inner is Array:
		inner = inner[0]
	same(inner is NpcTerm, true)
