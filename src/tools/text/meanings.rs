//! What the keywords and the section words mean, for hovers and for `:help`.

/// What `word` means in a declaration that starts with `keyword`.
pub fn meaning(keyword: &str, word: &str) -> Option<&'static str> {
    Some(match word {
        "action" => "Something that a character can do. Its first argument is the actor.",
        "npc" => "A character, which has a turn in every tick.",
        "script" => "Steps with a name, to use as one step.",
        "goal" => "Something that a character takes up by itself when the time is right.",
        "reaction" => "What a character does about an event.",
        "recipe" => "A way to a goal for `seek` to follow, with no search.",
        "inquiry" => "A way for `find_out` to learn whether something holds.",
        "veto" => "Actions, or changes, that a character never plans.",
        "hide" => "Facts that a character cannot see.",
        "remember" => "Facts that a character knows only by seeing them or being told.",
        "quantity" => "A number with a name, to use in arithmetic and to change with `+=`.",
        "test" => "Steps that `npc test` runs in a fresh world. It passes if they succeed.",
        "needs" => {
            "What must hold for the action to start. It binds the other sections' variables."
        }
        "causes" if keyword == "reaction" => "Effects that land at once, and interrupt nothing.",
        "causes" => {
            "The facts that the action adds or removes, and the quantities that it changes."
        }
        "costs" => "What the action weighs in a plan. Left out, it is the number of turns.",
        "takes" => "How many turns the action lasts. Left out, it is 1.",
        "keeps" if keyword == "action" => "What must hold on each later turn, or the action fails.",
        "keeps" => "The steps are dropped as soon as this stops holding.",
        "claims" => "What no other character can use while the action lasts.",
        "says" => {
            "A line of narration, such as `\"{Who} {waves|wave}.\"`, or several in `shuffle([...])`, `cycle([...])` or `sequence([...])`."
        }
        "when" if keyword == "npc" => "There is one character for each solution.",
        "when" if keyword == "remember" => "Each solution puts the facts that then match in sight.",
        "when" => "The condition under which it applies.",
        "steps" => "What to do, in order.",
        "for" | "from" => "The character that it applies to. Left out, it applies to all.",
        "priority" => "The highest runs. Own steps have 0, a goal 1 and a reaction 10 by default.",
        "score" => "A priority that is worked out again on each turn.",
        "cooldown" => "How many ticks must pass before it happens again. `inf` means once only.",
        "track" => "It competes only with those on this track, and runs beside the others.",
        "with" => "The NPCs that must be free for it to start, and that it then enlists.",
        "only" => "The characters and the facts that it covers. Left out, it covers all.",
        "about" => "What a belief is about. A new belief replaces an old one about the same thing.",
        "lasts" => "After how many ticks a belief is forgotten. Left out, it never is.",
        "retry" => "How many ticks the goal rests after it fails. Left out, it is 5.",
        "wants" => "What should hold. The planner finds the cheapest way there.",
        "protects" => "What no action of the plan may make false.",
        "starts" => "The value until something gives it another. Left out, it is 0.",
        "min" => "An action that would take the value below this is not possible.",
        "max" => "An action that would take the value above this is not possible.",
        "floor" => "The value stops here on its way down.",
        "ceiling" => "The value stops here on its way up.",
        "on" => "The event that starts it.",
        _ => return None,
    })
}
