// Calls every function of the C API, well and badly. It runs under valgrind, which finds leaks.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "npc.h"

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == NPC_STATUS_OK)
#define NO(call) EXPECT((call) == NPC_STATUS_NO)
#define FAILS(call, words) EXPECT((call) == NPC_STATUS_ERROR && has(npc_last_message(), words))
#define NOTHING(call, words) EXPECT((call) == NULL && has(npc_last_message(), words))

static const char NOT_UTF8[] = "caf\xe9";
static NpcWorld *world;
static NpcTerm *kept[1000];
static size_t kept_count;

static void expect(bool holds, const char *text, int line) {
    if (holds) return;
    fprintf(stderr, "line %d: %s\nlast message: %s\n", line, text, npc_last_message());
    exit(1);
}

// Whether the string, which is freed, holds these words.
static bool has(NpcString string, const char *words) {
    bool found = string && strstr(string, words);
    if (!found) fprintf(stderr, "no \"%s\" in \"%s\"\n", words, string ? string : "NULL");
    npc_string_free(string);
    return found;
}

// The term, to be freed at the end.
static const NpcTerm *keep(NpcTerm *term) { return kept[kept_count++] = term; }
static const NpcTerm *term(const char *text) { return keep(npc_world_parse(world, text)); }
static bool is(NpcTerm *got, const char *text) { return npc_term_equals(keep(got), term(text)); }

static NpcTerm *ask(const char *goal) {
    return npc_world_query(world, NULL, term(goal), NULL, SIZE_MAX);
}

static bool read_file(void *data, const char *path, NpcFile *file) {
    if (strcmp(path, "town/more.npc") != 0) return false;
    return npc_file_append(file, data, strlen(data)) == NPC_STATUS_OK;
}

static NpcBuilder *describe(const char *text) {
    NpcBuilder *builder = npc_builder_new();
    OK(npc_builder_source(builder, "town/main.npc", (const uint8_t *)text, strlen(text)));
    OK(npc_builder_loader(builder, read_file, "included(yes)."));
    OK(npc_builder_seed(builder, 7));
    OK(npc_builder_detail(builder, 2));
    OK(npc_builder_limit(builder, "turn_work", 50000));
    return builder;
}

static NpcWorld *build(const char *text) { return npc_builder_build(describe(text)); }

// Makes `world` a new one.
static void begin(NpcBuilder *builder) {
    OK(npc_world_free(world));
    EXPECT((world = npc_builder_build(builder)) != NULL);
}

#define SCRIPT                                                                                     \
    ":- include('more.npc').  :- host_predicate(near/1).  :- host_action(wave/1).\n"               \
    "player(me).  shut.  dry.  secret(gold).  near(nobody).  hide secret(_) from ann.\n"           \
    "action open(_) needs shut causes not(shut), not(dry) costs 2.5.  action wave(_).\n"           \
    "reaction greet on hello steps near(Who), print(Who), do(wave(ann)).\n"

static void terms(void) {
    NpcTerm *items[] = {npc_int(-3), npc_float(0.5), npc_string("hi"), npc_variable(4)};
    NpcTerm *args[] = {npc_atom("a'), halt"), npc_list(items, 4)};
    const NpcTerm *pair = keep(npc_compound("pair", args, 2)), *rest = npc_term_arg(pair, 1);
    int64_t whole;
    double real;
    EXPECT(npc_term_is(pair, "pair", 2) && npc_term_arity(pair) == 2);
    EXPECT(npc_term_kind(pair) == NPC_TERM_KIND_COMPOUND);
    EXPECT(has(npc_term_text(npc_term_arg(pair, 0)), "a'), halt"));
    EXPECT(has(npc_term_write(pair), "[-3,0.5,\"hi\","));
    EXPECT(npc_term_int(npc_list_next(&rest), &whole) == NPC_STATUS_OK && whole == -3);
    EXPECT(npc_term_float(npc_list_next(&rest), &real) == NPC_STATUS_OK && real == 0.5);
    EXPECT(npc_term_kind(npc_list_next(&rest)) == NPC_TERM_KIND_STRING);
    EXPECT(npc_term_kind(npc_list_next(&rest)) == NPC_TERM_KIND_VARIABLE);
    EXPECT(npc_list_next(&rest) == NULL);
    EXPECT(npc_term_equals(keep(npc_term_copy(pair)), pair));
    EXPECT(has(npc_term_text(term("'a\\0\\b'")), "a\uFFFDb"));
    NO(npc_term_int(pair, NULL));
    NOTHING(npc_term_arg(pair, 2), "no argument 2");
    NOTHING(npc_term_text(term("1")), "no text");
}

static void loading(void) {
    NOTHING(build("a(1.\nb(2.\n"), "town/main.npc:2");
    const NpcTerm *all = keep(npc_last_diagnostics()), *first = npc_list_next(&all);
    EXPECT(npc_term_is(first, "diagnostic", 7) && npc_list_next(&all));
    NOTHING(build(":- include('../private.npc')."), "private.npc");
    EXPECT(is(ask("included(X)"), "[included(yes)]"));
}

static void knowledge(void) {
    OK(npc_world_add(world, term("at(ann, well)")));
    OK(npc_world_add(world, term("at(bob, inn)")));
    OK(npc_world_replace(world, term("at(ann, _)"), term("at(ann, inn)")));
    OK(npc_world_remove(world, term("at(bob, _)")));
    EXPECT(is(ask("at(_, _)"), "[at(ann, inn)]"));
    EXPECT(is(npc_world_query(world, NULL, term("repeat"), NULL, 2), "[repeat, repeat]"));
    EXPECT(is(npc_world_query(world, NULL, term("secret(_)"), term("ann"), 9), "[]"));
    NOTHING(ask("repeat, fail"), "turn_work");
    NOTHING(npc_world_parse(world, "f("), "error");
    FAILS(npc_world_add(world, term("at(_, inn)")), "error");

    NpcTerm *actions;
    double cost;
    OK(npc_world_plan(world, NULL, term("ann"), term("not(shut)"), NULL, &actions, &cost));
    EXPECT(is(actions, "[open(ann)]") && cost == 2.5);
    NO(npc_world_plan(world, NULL, term("ann"), term("not(shut)"), term("[dry]"), NULL, NULL));
    EXPECT(has(npc_last_message(), "dry"));
}

static void answer(void *data, const NpcTerm *goal, NpcAnswers *answers) {
    (void)data, (void)goal;
    FAILS(npc_world_tick(world, NULL, 0), "in use");
    FAILS(npc_world_free(world), "in use");
    FAILS(npc_answers_add(answers, NULL), "NULL");
    OK(npc_answers_add(answers, npc_compound("near", (NpcTerm *[]){npc_atom("bob")}, 1)));
}

static void start(void *data, uint64_t ticket, const NpcTerm *action) {
    EXPECT(npc_term_is(action, "wave", 1));
    *(uint64_t *)data = ticket;
}

static void cancel(void *data, uint64_t ticket) { (void)data, (void)ticket; }

static bool provides_actions(void *data, const char *name, size_t arity) {
    (void)data;
    return strcmp(name, "wave") == 0 && arity == 1;
}

static NpcEvent *next_of(NpcEventKind kind) {
    NpcEvent *event;
    while ((event = npc_world_next_event(world)) && npc_event_kind(event) != kind) {
        npc_event_free(event);
    }
    return event;
}

static void characters(void) {
    uint64_t ticket = 0;
    NpcGame game = {&ticket, answer, start, cancel, NULL};
    const NpcTerm *ann = term("ann");
    OK(npc_world_spawn(world, ann, term("[]")));
    EXPECT(is(npc_world_npcs(world), "[ann]"));
    OK(npc_world_notify(world, ann, term("hello")));
    OK(npc_world_tick(world, &game, 0));

    NpcEvent *event = next_of(NPC_EVENT_KIND_OUTPUT);
    EXPECT(npc_event_tick(event) == 1 && npc_term_equals(npc_event_npc(event), ann));
    EXPECT(has(npc_event_text(event), "bob") && has(npc_event_json(event), "\"event\":\"output\""));
    npc_event_free(event);
    EXPECT(has(npc_term_write(keep(npc_world_queues(world, ann))), "queue(greet,10.0,[wave(ann)]"));
    EXPECT(has(npc_world_why(world, ann), "hello"));

    OK(npc_world_finish(world, ticket, true));
    NO(npc_world_finish(world, ticket, true));
    OK(npc_world_tick(world, &game, 1000));
    event = next_of(NPC_EVENT_KIND_ACTION_DONE);
    EXPECT(npc_term_equals(npc_event_subject(event), term("wave(ann)")));
    npc_event_free(event);

    game.provides = provides_actions;
    EXPECT(is(npc_world_query(world, &game, term("near(_)"), NULL, 9), "[near(nobody)]"));

    OK(npc_world_perform(world, NULL, term("open(me)")));
    NO(npc_world_is_performing(world));
    NO(npc_world_perform(world, NULL, term("open(me)")));
    EXPECT(has(npc_last_message(), "shut"));
    EXPECT(has(npc_world_why_not(world, NULL, ann, term("open(ann)")), "shut"));
    OK(npc_world_order(world, ann, term("sleep(5)")));
    NO(npc_world_is_idle(world));
    OK(npc_world_despawn(world, ann));
    NO(npc_world_despawn(world, ann));
}

static void saving(void) {
    NpcString save = npc_world_save(world);
    OK(npc_world_tick(world, NULL, 0));
    OK(npc_world_restore(world, save));
    EXPECT(npc_world_now(world) == 2);
    save[strlen(save) / 2] = 0;
    FAILS(npc_world_restore(world, save), "error");
    npc_string_free(save);

    OK(npc_world_reload(world, build(SCRIPT "edited.")));
    EXPECT(is(ask("edited"), "[edited]") && is(ask("shut"), "[]"));
    FAILS(npc_world_reload(world, world), "another world");
    FAILS(npc_world_reload(world, NULL), "another world");
    FAILS(npc_world_reload(NULL, build("")), "NULL");
}

static void beliefs(void) {
    begin(describe("at(wolf, den).  remember at(Thing, _) about Thing.  npc ann."));
    const NpcTerm *ann = term("ann"), *news = term("at(wolf, wood)");
    OK(npc_world_tell(world, NULL, term("bob"), ann, news));
    NO(npc_world_tell(world, NULL, term("cy"), ann, term("at(wolf, hill)")));
    EXPECT(is(npc_world_beliefs(world, ann), "[believes(ann, at(wolf, wood), told(bob), 0)]"));
    EXPECT(is(npc_world_query(world, NULL, term("at(_, _)"), ann, 9), "[at(wolf, wood)]"));
    FAILS(npc_world_tell(world, NULL, ann, ann, term("hungry(wolf)")), "no remember covers");
    OK(npc_world_forget(world, ann, term("at(wolf, _)")));
    EXPECT(is(npc_world_beliefs(world, ann), "[]"));
    FAILS(npc_world_tell(world, NULL, ann, NULL, news), "NULL");
    FAILS(npc_world_forget(world, NULL, news), "NULL");
    NOTHING(npc_world_beliefs(world, NULL), "NULL");
}

static void strands(void) {
    begin(describe("goal hum track voice cooldown inf steps together([print(la)]).  npc ann."));
    OK(npc_world_tick(world, NULL, 0));
    int printed = 0;
    for (NpcEvent *event; (event = npc_world_next_event(world)); npc_event_free(event)) {
        if (npc_event_kind(event) != NPC_EVENT_KIND_OUTPUT) continue;
        printed += npc_term_equals(npc_event_strand(event), term("[voice, 1]"));
    }
    EXPECT(printed == 1);
}

static void changes(void) {
    begin(describe("quantity coins(_Who) starts 5.  at(ann, well).  at(bob, well)."));
    OK(npc_world_change(world, term("[at(_, well)]"), term("[at(ann, inn), coins(ann, 8)]")));
    FAILS(npc_world_change(world, term("[at(_, _)]"), term("[at(_, inn)]")), "error");
    FAILS(npc_world_change(world, term("[]"), term("at(bob, inn)")), "`additions` is not a list");
    EXPECT(is(ask("at(_, _)"), "[at(ann, inn)]"));
    EXPECT(is(npc_world_amount(world, term("coins(ann) + coins(bob)")), "13"));
    NOTHING(npc_world_amount(world, term("gems(ann)")), "gems");

    int64_t before = npc_world_work(world);
    OK(npc_world_order(world, term("ann"), term("forall(between(1, 500, _), at(ann, _))")));
    OK(npc_world_tick(world, NULL, 0));
    EXPECT(npc_world_work(world) >= before + 500);

    FAILS(npc_world_extend(world, describe("at(cat, inn).  oops(.")), "town/main.npc:1");
    OK(npc_world_extend(world, describe(":- include('more.npc').  lonely(Who) :- at(_, inn).")));
    EXPECT(has(npc_last_message(), "Who"));
    EXPECT(is(ask("included(_)"), "[included(yes)]") && is(ask("at(cat, _)"), "[]"));
}

static void strictness(void) {
    NpcBuilder *builder = describe(
        ":- dynamic health/2.  :- host_predicate(near/1).  npc ann.\n"
        "reaction flee on noise(_) when health(ann, low), near(_) steps [].");
    OK(npc_builder_strict(builder, true));
    begin(builder);
    EXPECT(is(npc_world_expectations(world),
              "[event(noise/1), fact(health/2), host_predicate(near/1)]"));
    OK(npc_world_add(world, term("health(ann, low)")));
    FAILS(npc_world_add(world, term("helth(ann, low)")), "did you mean health/2?");
    FAILS(npc_world_notify(world, term("ann"), term("noise")), "did you mean noise/1?");
    FAILS(npc_world_notify(world, term("anne"), term("noise(1)")), "did you mean ann?");
}

// Whether a few hundred states are enough to plan the mowing of a lawn.
static NpcStatus plans_mowing(bool quick) {
    NpcBuilder *builder = describe(
        "at(0).  long(1).  long(2).  long(3).  long(4).  long(5).  long(6).  long(7).  long(8).\n"
        "long(9).  long(10).  long(11).  long(12).\n"
        "action mow(_, To) needs at(From), long(To) causes not(at(From)), at(To), not(long(To))\n"
        "    costs 1 + (From * 7 + To * To * 3) mod 11.");
    OK(npc_builder_limit(builder, "turn_work", 100000000));
    OK(npc_builder_limit(builder, "search_states", 300));
    OK(npc_builder_quick(builder, quick));
    begin(builder);
    return npc_world_plan(world, NULL, term("ann"), term("not(long(_))"), NULL, NULL, NULL);
}

static void quick_plans(void) {
    OK(plans_mowing(true));
    EXPECT(plans_mowing(false) != NPC_STATUS_OK && has(npc_last_message(), "300"));
}

static void notes(void) {
    begin(describe(":- use_module(library(grid)).  :- load_map([\"...\"]).\n"
                   "position(ann, cell(1, 1)).  npc ann steps travel(cell(3, 1)).\n"
                   "position(rock, cell(3, 1)).  npc bob steps sleep(50), throw(oops)."));
    for (int tick = 0; tick < 52; tick++) OK(npc_world_tick(world, NULL, 0));
    NpcEvent *note = next_of(NPC_EVENT_KIND_NOTE), *error = next_of(NPC_EVENT_KIND_ERROR);
    EXPECT(has(npc_event_text(note), "cannot arrive"));
    EXPECT(has(npc_event_text(error), "oops"));
    npc_event_free(note);
    npc_event_free(error);
}

// Appends the tree as `npc_world_why` would write it. Gives the last line of the script in it.
static int64_t flatten(const NpcTerm *reason, int indent, char *text) {
    int64_t last;
    EXPECT(npc_term_is(reason, "reason", 5));
    OK(npc_term_int(npc_term_arg(reason, 2), &last));
    EXPECT(npc_term_equals(npc_term_arg(reason, 1), term(last ? "\"town/main.npc\"" : "\"\"")));
    NpcString line = npc_term_text(npc_term_arg(reason, 0));
    sprintf(text + strlen(text), "%s%*s%s", indent ? "\n" : "", indent, "", line);
    npc_string_free(line);
    for (const NpcTerm *rest = npc_term_arg(reason, 4), *cause; (cause = npc_list_next(&rest));) {
        int64_t behind = flatten(cause, indent + 2, text);
        if (behind > last) last = behind;
    }
    return last;
}

// Whether the tree says what the text does, and reaches this line of the script. Both are freed.
static bool explains(NpcTerm *tree, NpcString text, int64_t line) {
    char flat[2000] = "";
    bool same = flatten(keep(tree), 0, flat) == line && strcmp(flat, text) == 0;
    if (!same) fprintf(stderr, "%s\nis not\n%s\n", npc_term_write(tree), text);
    npc_string_free(text);
    return same;
}

static void reasons(void) {
    begin(describe("player(me).  npc ann.  npc bob steps print(hi), throw(oops).\n"
                   "goal rest for ann steps sleep(9).\n"
                   "action open(_) needs key causes ajar.  action pick(_) needs pin causes ajar.\n"
                   "action buy(_) needs coin causes key.  :- dynamic coin/0, pin/0.\n"));
    const NpcTerm *ann = term("ann"), *ajar = term("ajar");
    OK(npc_world_tick(world, NULL, 0));
    EXPECT(explains(npc_world_explain(world, ann), npc_world_why(world, ann), 2));
    EXPECT(explains(npc_world_explain_not(world, NULL, ann, ajar),
                    npc_world_why_not(world, NULL, ann, ajar), 4));
    NO(npc_world_plan(world, NULL, ann, ajar, NULL, NULL, NULL));
    EXPECT(explains(npc_last_explanation(), npc_last_message(), 4));
    NO(npc_world_perform(world, NULL, term("open(me)")));
    EXPECT(explains(npc_last_explanation(), npc_last_message(), 3));
    NOTHING(npc_world_explain(world, term("anne")), "did you mean ann?");
    EXPECT(npc_last_explanation() == NULL);
    NOTHING(npc_world_explain_not(world, NULL, ann, NULL), "NULL");

    NpcEvent *output = next_of(NPC_EVENT_KIND_OUTPUT), *error = next_of(NPC_EVENT_KIND_ERROR);
    const NpcTerm *diagnostic = keep(npc_event_diagnostic(error));
    EXPECT(output && npc_event_diagnostic(output) == NULL);
    EXPECT(npc_term_is(diagnostic, "diagnostic", 7));
    EXPECT(has(npc_term_text(npc_term_arg(diagnostic, 2)), "oops"));
    EXPECT(npc_term_equals(npc_term_arg(diagnostic, 5), term("1")));
    NOTHING(npc_event_diagnostic(NULL), "NULL");
    npc_event_free(output);
    npc_event_free(error);
}

static void budgets(void) {
    begin(describe("action hum(_).  npc Who when member(Who, [ann, bob]) steps do(hum(Who))."));
    EXPECT(npc_world_tick_work(world) == 0);
    int64_t before = npc_world_work(world);
    OK(npc_world_tick(world, NULL, 1));
    EXPECT(npc_world_work(world) > before);
    EXPECT(npc_world_tick_work(world) == npc_world_work(world) - before);
    EXPECT(is(npc_world_missed(world), "[bob]") && is(npc_world_searching(world), "[]"));

    begin(describe("at(0).  npc ann steps achieve(at(40)).\n"
                   "action hop(_) needs at(A), B is A + 1 causes not(at(A)), at(B)."));
    OK(npc_world_tick(world, NULL, 50));
    EXPECT(is(npc_world_searching(world), "[ann]"));
    OK(npc_world_tick(world, NULL, 0));
    EXPECT(is(npc_world_searching(world), "[]") && is(npc_world_missed(world), "[]"));
}

// How many times something is printed in so many ticks.
static int outputs(const NpcGame *game, int ticks) {
    int count = 0;
    while (ticks-- > 0) OK(npc_world_tick(world, game, 0));
    for (NpcEvent *event; (event = next_of(NPC_EVENT_KIND_OUTPUT)); count++) npc_event_free(event);
    return count;
}

static void pace(void) {
    begin(describe("npc owl steps while(true, print(hoot))."));
    OK(npc_world_set_pace(world, term("owl"), 4));
    EXPECT(outputs(NULL, 12) == 3);
    OK(npc_world_set_pace(world, term("owl"), 0));
    EXPECT(outputs(NULL, 12) == 0);
    FAILS(npc_world_set_pace(world, term("owls"), 1), "did you mean owl?");
}

static void answer_if(void *data, const NpcTerm *goal, NpcAnswers *answers) {
    if (*(bool *)data) OK(npc_answers_add(answers, npc_term_copy(goal)));
}

static void stable_answers(void) {
    bool is_open = false;
    NpcGame game = {&is_open, answer_if, start, cancel, NULL};
    begin(describe(":- host_predicate(ajar/1, [stable]).\n"
                   "npc cat steps wait(ajar(gate)), print(out)."));
    EXPECT(outputs(&game, 2) == 0);
    is_open = true;
    EXPECT(outputs(&game, 2) == 0);
    OK(npc_world_invalidate(world, term("ajar(_)")));
    EXPECT(outputs(&game, 2) == 1);
    FAILS(npc_world_invalidate(world, term("shut(_)")), "host predicate");
}

#define DICE                                                                                       \
    ":- host_action(roll/2).  action roll(Who, Pips) causes rolled(Who, Pips).\n"                  \
    "npc ann steps do(roll(ann, _)).\n"

// Ends the action at once, in the way that its actor's name says. `data` is the result for ann.
static void start_and_end(void *data, uint64_t ticket, const NpcTerm *action) {
    const NpcTerm *who = npc_term_arg(action, 0);
    FAILS(npc_world_finish(world, ticket + 1, true), "in use");
    FAILS(npc_world_finish_with(world, ticket, NULL, NULL), "exactly one");
    FAILS(npc_world_tick(world, NULL, 0), "in use");
    if (npc_term_is(who, "ann", 0)) OK(npc_world_finish_with(world, ticket, data, NULL));
    if (npc_term_is(who, "agrees", 0)) OK(npc_world_finish(world, ticket, true));
    if (npc_term_is(who, "refuses", 0)) OK(npc_world_finish(world, ticket, false));
    if (npc_term_is(who, "explains", 0)) OK(npc_world_finish_with(world, ticket, NULL, "no dice"));
    NO(npc_world_finish(world, ticket, false));
}

// Whether the next action that failed has these words in its event.
static bool failed_with(const char *words) {
    NpcEvent *event = next_of(NPC_EVENT_KIND_ACTION_FAILED);
    bool found = has(npc_event_json(event), words);
    npc_event_free(event);
    return found;
}

static void ending_at_once(void) {
    begin(describe(DICE "npc Who when member(Who, [agrees, refuses, explains])\n"
                        "    steps do(roll(Who, 6))."));
    NpcGame game = {(void *)term("roll(ann, 4)"), answer, start_and_end, cancel, NULL};
    OK(npc_world_tick(world, &game, 0));
    EXPECT(is(ask("rolled(_, _)"), "[rolled(ann, 4), rolled(agrees, 6)]"));
    EXPECT(failed_with("roll(refuses,6) failed\"") && failed_with("failed: no dice"));
    EXPECT(is(npc_world_tickets(world), "[]"));
    OK(npc_world_perform(world, &game, term("roll(agrees, 1)")));
    NO(npc_world_is_performing(world));
    EXPECT(is(ask("rolled(_, 1)"), "[rolled(agrees, 1)]"));
}

static void start_quietly(void *data, uint64_t ticket, const NpcTerm *action) {
    (void)data, (void)ticket, (void)action;
}

static void ending_later(void) {
    NpcGame game = {NULL, answer, start_quietly, cancel, NULL};
    begin(describe(DICE "npc bob steps do(roll(bob, 6))."));
    OK(npc_world_tick(world, &game, 0));
    EXPECT(is(npc_world_tickets(world),
              "[ticket(1, ann, roll(ann, _)), ticket(2, bob, roll(bob, 6))]"));
    FAILS(npc_world_finish_with(world, 1, term("roll(ann, 2)"), "both"), "exactly one");
    FAILS(npc_world_finish_with(world, 1, NULL, NOT_UTF8), "UTF-8");
    OK(npc_world_finish_with(world, 1, term("roll(ann, 2)"), NULL));
    OK(npc_world_finish_with(world, 2, NULL, "it fell off the table"));
    NO(npc_world_finish_with(world, 2, NULL, "again"));
    OK(npc_world_tick(world, &game, 0));
    EXPECT(is(ask("rolled(_, _)"), "[rolled(ann, 2)]") && failed_with("it fell off the table"));
}

static uint64_t checksum(void) {
    uint64_t sum = 0;
    OK(npc_world_checksum(world, &sum));
    return sum;
}

static void *write_save(void *snapshot) { return npc_snapshot_save(snapshot); }

static void snapshots(void) {
    const char *script = "npc die steps while(true, [random_between(1, 6, N), print(N)]).";
    begin(describe(script));
    OK(npc_world_tick(world, NULL, 0));
    uint64_t first = checksum();
    NpcString save = npc_world_save(world);
    NpcSnapshot *snapshot = npc_world_snapshot(world);

    pthread_t writer;
    void *written;
    EXPECT(pthread_create(&writer, NULL, write_save, snapshot) == 0);
    OK(npc_world_tick(world, NULL, 0));
    EXPECT(pthread_join(writer, &written) == 0 && has(written, save));
    uint64_t second = checksum();
    EXPECT(second != first);

    OK(npc_world_rewind(world, snapshot));
    EXPECT(checksum() == first && npc_world_now(world) == 1 && outputs(NULL, 0) == 0);
    begin(describe(script));
    OK(npc_world_rewind(world, snapshot));
    OK(npc_world_tick(world, NULL, 0));
    EXPECT(checksum() == second && has(npc_snapshot_save(snapshot), save));
    npc_snapshot_free(snapshot);
    npc_string_free(save);
}

static void moving(void) {
    NpcGame game = {NULL, answer, start_quietly, cancel, NULL};
    NpcWorld *town = build(DICE "has(ann, cup).");
    const NpcTerm *ann = term("ann");
    begin(describe(":- host_action(roll/2).  action roll(Who, Pips) causes rolled(Who, Pips)."));
    OK(npc_world_tick(town, &game, 0));
    OK(npc_world_finish_with(town, 1, term("roll(ann, 5)"), NULL));
    FAILS(npc_world_move_npc(town, ann, town), "another world");
    FAILS(npc_world_move_npc(town, ann, NULL), "another world");
    FAILS(npc_world_move_npc(NULL, ann, world), "NULL");
    OK(npc_world_move_npc(town, ann, world));
    FAILS(npc_world_move_npc(town, ann, world), "no NPC");
    EXPECT(is(npc_world_npcs(town), "[]") && is(npc_world_npcs(world), "[ann]"));
    OK(npc_world_free(town));
    OK(npc_world_tick(world, &game, 0));
    EXPECT(is(ask("has(_, _)"), "[has(ann, cup)]") && is(ask("rolled(_, _)"), "[rolled(ann, 5)]"));
}

static void version(void) {
    unsigned major, minor, patch;
    EXPECT(sscanf(npc_version(), "%u.%u.%u", &major, &minor, &patch) == 3);
}

static void misuse(void) {
    const NpcTerm *x = term("x");
    NpcBuilder *builder = npc_builder_new();
    NpcGame empty = {0};

    NOTHING(npc_atom(NOT_UTF8), "UTF-8");
    NOTHING(npc_string(NOT_UTF8), "UTF-8");
    NOTHING(npc_compound(NOT_UTF8, (NpcTerm *[]){npc_int(1)}, 1), "UTF-8");
    NOTHING(npc_world_parse(world, NOT_UTF8), "UTF-8");
    FAILS(npc_world_restore(world, NOT_UTF8), "UTF-8");
    FAILS(npc_builder_source(builder, NOT_UTF8, NULL, 0), "UTF-8");
    FAILS(npc_builder_limit(builder, "patience", 1), "no limit");
    FAILS(npc_builder_detail(builder, 4), "level");
    FAILS(npc_world_tick(world, &empty, 0), "game->answer");

    NOTHING(npc_atom(NULL), "NULL");
    NOTHING(npc_list(NULL, 2), "NULL");
    NOTHING(npc_list((NpcTerm *[]){npc_int(1), NULL, npc_int(2)}, 3), "NULL");
    NOTHING(npc_term_copy(NULL), "NULL");
    NOTHING(npc_term_text(NULL), "NULL");
    NOTHING(npc_term_write(NULL), "NULL");
    NOTHING(npc_term_arg(NULL, 0), "NULL");
    NOTHING(npc_list_next(NULL), "NULL");
    NOTHING(npc_builder_build(NULL), "NULL");
    NOTHING(npc_world_parse(NULL, "x"), "NULL");
    NOTHING(npc_world_query(world, NULL, NULL, NULL, 1), "NULL");
    NOTHING(npc_world_queues(world, NULL), "NULL");
    NOTHING(npc_world_npcs(NULL), "NULL");
    NOTHING(npc_world_save(NULL), "NULL");
    NOTHING(npc_world_next_event(NULL), "NULL");
    NOTHING(npc_world_why(world, NULL), "NULL");
    NOTHING(npc_world_why_not(world, NULL, x, NULL), "NULL");
    NOTHING(npc_event_json(NULL), "NULL");
    NOTHING(npc_event_text(NULL), "NULL");
    NOTHING(npc_event_npc(NULL), "NULL");
    NOTHING(npc_event_subject(NULL), "NULL");
    FAILS(npc_term_int(NULL, NULL), "NULL");
    FAILS(npc_term_float(NULL, NULL), "NULL");
    FAILS(npc_builder_source(builder, "a", NULL, 1), "NULL");
    FAILS(npc_builder_loader(builder, NULL, NULL), "NULL");
    FAILS(npc_builder_seed(NULL, 1), "NULL");
    FAILS(npc_file_append(NULL, NULL, 0), "NULL");
    FAILS(npc_answers_add(NULL, npc_int(1)), "NULL");
    FAILS(npc_world_tick(NULL, NULL, 0), "NULL");
    FAILS(npc_world_finish(NULL, 1, true), "NULL");
    FAILS(npc_world_add(world, NULL), "NULL");
    FAILS(npc_world_remove(NULL, x), "NULL");
    FAILS(npc_world_replace(world, x, NULL), "NULL");
    FAILS(npc_world_plan(world, NULL, x, NULL, NULL, NULL, NULL), "NULL");
    FAILS(npc_world_spawn(world, x, NULL), "NULL");
    FAILS(npc_world_despawn(world, NULL), "NULL");
    FAILS(npc_world_notify(world, NULL, x), "NULL");
    FAILS(npc_world_order(world, NULL, x), "NULL");
    FAILS(npc_world_perform(world, NULL, NULL), "NULL");
    FAILS(npc_world_restore(world, NULL), "NULL");
    FAILS(npc_world_is_idle(NULL), "NULL");
    FAILS(npc_world_is_performing(NULL), "NULL");
    FAILS(npc_builder_strict(NULL, true), "NULL");
    FAILS(npc_builder_quick(NULL, true), "NULL");
    FAILS(npc_world_change(world, NULL, x), "NULL");
    FAILS(npc_world_extend(world, NULL), "NULL");
    FAILS(npc_world_extend(NULL, describe("")), "NULL");
    NOTHING(npc_world_amount(world, NULL), "NULL");
    NOTHING(npc_world_expectations(NULL), "NULL");
    NOTHING(npc_world_missed(NULL), "NULL");
    NOTHING(npc_world_searching(NULL), "NULL");
    NOTHING(npc_world_tickets(NULL), "NULL");
    NOTHING(npc_world_snapshot(NULL), "NULL");
    NOTHING(npc_snapshot_save(NULL), "NULL");
    FAILS(npc_world_rewind(world, NULL), "NULL");
    FAILS(npc_world_checksum(world, NULL), "NULL");
    FAILS(npc_world_invalidate(world, NULL), "NULL");
    FAILS(npc_world_set_pace(world, NULL, 1), "NULL");
    FAILS(npc_world_finish_with(NULL, 1, x, NULL), "NULL");
    EXPECT(npc_world_tick_work(NULL) == -1);
    EXPECT(npc_world_work(NULL) == -1);
    EXPECT(npc_term_kind(NULL) == NPC_TERM_KIND_ERROR && npc_term_arity(NULL) == 0);
    EXPECT(!npc_term_is(NULL, "x", 0) && !npc_term_is(x, NULL, 0) && !npc_term_equals(x, NULL));
    EXPECT(npc_world_now(NULL) == -1 && npc_event_tick(NULL) == -1);
    EXPECT(npc_event_kind(NULL) == NPC_EVENT_KIND_OTHER);

    npc_builder_free(builder);
    npc_builder_free(NULL);
    npc_term_free(NULL);
    npc_event_free(NULL);
    npc_snapshot_free(NULL);
    npc_string_free(NULL);
    OK(npc_world_free(NULL));
}

static NpcStatus translate(NpcWorld *own, const char *file) {
    return npc_world_set_language(own, "fr.po", (const uint8_t *)file, strlen(file));
}

// The next tick's narration.
static NpcEvent *narrated(NpcWorld *own) {
    OK(npc_world_tick(own, NULL, 0));
    NpcEvent *event;
    while ((event = npc_world_next_event(own)) && npc_event_kind(event) != NPC_EVENT_KIND_NARRATED) {
        EXPECT(!npc_event_line_id(event) && !npc_event_line_values(event));
        npc_event_free(event);
    }
    return event;
}

static void words(void) {
    NpcBuilder *builder =
        describe("action bow(Who) says \"{Who} bows.\". npc ann steps while(true, do(bow(ann))).");
    OK(npc_builder_detail(builder, 3));
    NpcWorld *own = npc_builder_build(builder);
    OK(translate(own, "msgid \"\"\nmsgstr \"Language: fr\"\nmsgid \"Hi.\"\nmsgstr \"{Qui}\"\n"
                      "msgid \"{Who} bows.\"\nmsgstr \"{Who} salue.\"\n"));
    EXPECT(has(npc_last_message(), "fr.po:4"));
    FAILS(translate(own, "bonjour"), "fr.po:1");

    NpcEvent *event = narrated(own);
    EXPECT(has(npc_event_text(event), "Ann salue.") && has(npc_event_line_id(event), "bow-"));
    EXPECT(has(npc_event_line_template(event), "{Who} bows."));
    EXPECT(is(npc_event_line_values(event), "['Who' = ann]"));
    EXPECT(npc_term_equals(npc_event_subject(event), term("bow(ann)")));
    npc_event_free(event);

    OK(npc_world_set_language(own, NULL, NULL, 0));
    EXPECT(has(npc_event_text(event = narrated(own)), "Ann bows."));
    npc_event_free(event);
    OK(npc_world_free(own));
}

int main(void) {
    EXPECT((world = build(SCRIPT)) != NULL);
    terms();
    loading();
    knowledge();
    characters();
    saving();
    changes();
    beliefs();
    strands();
    strictness();
    quick_plans();
    notes();
    reasons();
    budgets();
    pace();
    stable_answers();
    ending_at_once();
    ending_later();
    snapshots();
    moving();
    words();
    version();
    misuse();
    while (kept_count > 0) npc_term_free(kept[--kept_count]);
    OK(npc_world_free(world));
    return 0;
}
