extends "../case.gd"

const SCRIPT := """
:- host_predicate(hour/1).
action bow(Who) says "{Who} bows.".
npc Who when member(Who, [ann, bob]) steps do(bow(Who)).
"""


func hour() -> int:
	return 9


func post(url: String, request: Dictionary) -> String:
	var http := HTTPRequest.new()
	http.process_mode = PROCESS_MODE_ALWAYS
	add_child(http)
	http.request(url + "ask", [], HTTPClient.METHOD_POST, JSON.stringify(request))
	var reply: Array = await http.request_completed
	return (reply[3] as PackedByteArray).get_string_from_utf8()


func test_the_page_is_answered_in_a_paused_game() -> void:
	start(SCRIPT)
	var url := world.inspect()
	ticks(1)
	get_tree().paused = true
	has(await post(url, {"ask": "query", "text": "hour(H)"}), "H = 9")
	has(await post(url, {"ask": "update"}), "Ann bows.")
	has(await post(url, {"ask": "query", "text": "assert(late)"}), "error")
	get_tree().paused = false


func test_a_hold_ends_with_the_inspector() -> void:
	start(SCRIPT)
	await post(world.inspect(0, true), {"ask": "hold", "npc": "ann", "before": "bow", "isOn": true})
	ticks(2)
	same(said, ["Bob bows."])
	world.stop_inspecting()
	ticks(1)
	same(said, ["Bob bows.", "Ann bows."])


func test_a_bad_port_is_an_error() -> void:
	start(SCRIPT)
	same(world.inspect(70000), "")
	logs("cannot serve the inspector")
