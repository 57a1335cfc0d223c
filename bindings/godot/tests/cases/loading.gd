extends "../case.gd"

const CRIER := """
action cry(_) needs news(N) says "{N}".
npc crier steps while(true, do(cry(crier))).
"""


func test_edits_reach_a_running_game_and_a_broken_one_changes_nothing() -> void:
	write("news.csv", "\ufeffNews\r\nrain\r\n")
	write("part.npc", "\ufeff:- sheet('news.csv', news(news)).\r\n")
	start(CRIER + ":- include('part.npc').", {ticks_per_second = 10})
	var reloads := []
	world.reloaded.connect(func() -> void: reloads.append(world.now()))
	await frames(60)
	same([said[-1], world.now() in [9, 10]], ["Rain", true])
	write("news.csv", "News\nsnow\n")
	await frames(60)
	same(said[-1], "Snow")
	write("part.npc", "% The news\nnews(hail.\n")
	await frames(90)
	logs("part.npc:2: ", "(at user://case/part.npc:2)")
	same([said[-1], world.now() > 30], ["Snow", true])
	write("part.npc", "news(hail).")
	await frames(60)
	same([said[-1], reloads.size()], ["Hail", 2])


func test_changes_wait_for_scripts_that_start_broken() -> void:
	start(":- include('late.npc').", {strict = true})
	logs("late.npc", "main.npc:1")
	cast(Node.new(), "crier")
	world.add(world.parse("news(rain)"))
	logs("have not loaded")
	logs("could not be parsed")
	world.add(NpcTerm.of("news", ["snow"]))
	ticks(2)
	same(world.save(), "")
	write("late.npc", CRIER + ":- dynamic(news/1).")
	await frames(60)
	ticks(1)
	same(said, ["Snow"])
	same(world.add(NpcTerm.of("newz", ["fog"])), false)
	logs("did you mean news/1")
	DirAccess.remove_absolute(FOLDER + "late.npc")


func test_an_error_in_a_turn_has_its_place() -> void:
	start("near(A, B) :- near(B, A).\nnpc imp steps near(imp, well).", {limits = {turn_work = 500}})
	var problems := []
	world.reported.connect(problems.append)
	ticks(1)
	logs("500", "(at user://case/main.npc:")
	same(
		[problems[-1].severity, problems[-1].file, problems[-1].npc],
		["error", FOLDER + "main.npc", "imp"]
	)


func test_bad_settings() -> void:
	start("", {limits = {turn_wrok = 1, npcs = -1}, detail = 9})
	logs("no limit called turn_wrok")
	logs("npcs must be an int")
	logs("9 is not an NpcWorld.Detail")
	add_child(NpcWorld.new())
	logs("must be a .npc file")


func test_a_mod_cannot_read_outside_its_folder() -> void:
	write("../other.npc", "secret(1).")
	start(":- include('../other.npc').")
	logs("outside res://", "main.npc:1")


func test_language() -> void:
	var header := 'msgid ""\nmsgstr "Language: fr\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'
	write("fr.po", header + 'msgid "Hello."\nmsgstr "Bonjour."\n')
	var code := 'action hail(_) says "Hello.".  npc ann steps while(true, do(hail(ann))).'
	start(code, {language = load(FOLDER + "fr.po")})
	ticks(1)
	world.language = null
	ticks(1)
	world.language = load(FOLDER + "fr.po")
	ticks(1)
	same(said, ["Bonjour.", "Hello.", "Bonjour."])


func test_the_seed_decides_the_run() -> void:
	var sums := [1, 1, 2].map(
		func(random_seed: int) -> int:
			start("npc ann steps random(X), assert(drew(X)).", {random_seed = random_seed})
			ticks(2)
			return world.checksum()
	)
	same([sums[0] == sums[1], sums[0] == sums[2]], [true, false])
