// The C API of the npc language. Generated from bindings/c/src; do not edit.
//
// Errors: a call that fails returns NULL or NPC_STATUS_ERROR, and npc_last_message says why.
// NULL is an error wherever a comment does not allow it, and so is text that is not UTF-8.
//
// Ownership: a result that is not const is yours, to free with the npc_*_free of its type; each
// of those accepts NULL. A const result lives as long as what it was read from. Arguments are
// only borrowed for the call, unless a comment says that they are consumed.
//
// Threads: any thread may use a world, one at a time. A call on a world that is in use, as it is
// during its own callbacks, is an error. The one exception is that `start` may finish the action
// that it is starting. A callback must not throw or longjmp.

#ifndef NPC_H
#define NPC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call ended.
typedef enum {
  // It failed, and `npc_last_message` says why.
  NPC_STATUS_ERROR = -1,
  // The answer is no: there is no such NPC, no plan, and so on.
  NPC_STATUS_NO = 0,
  // It is done, or the answer is yes.
  NPC_STATUS_OK = 1,
} NpcStatus;

// What happened. Later versions may add kinds.
typedef enum {
  // Any other event, which `npc_event_json` describes, or NULL.
  NPC_EVENT_KIND_OTHER = 0,
  // A script printed or narrated the text.
  NPC_EVENT_KIND_OUTPUT = 1,
  // A script raised the error that the text describes.
  NPC_EVENT_KIND_ERROR = 2,
  // A script called `halt`.
  NPC_EVENT_KIND_HALTED = 3,
  NPC_EVENT_KIND_ACTION_STARTED = 4,
  NPC_EVENT_KIND_ACTION_DONE = 5,
  // The text is the reason.
  NPC_EVENT_KIND_ACTION_FAILED = 6,
  NPC_EVENT_KIND_ACTION_CANCELLED = 7,
  NPC_EVENT_KIND_GOAL_STARTED = 8,
  NPC_EVENT_KIND_GOAL_DONE = 9,
  // The text is the reason.
  NPC_EVENT_KIND_GOAL_FAILED = 10,
  NPC_EVENT_KIND_GOAL_CANCELLED = 11,
  NPC_EVENT_KIND_GOAL_SUSPENDED = 12,
  NPC_EVENT_KIND_GOAL_RESUMED = 13,
  NPC_EVENT_KIND_SPAWNED = 14,
  NPC_EVENT_KIND_DESPAWNED = 15,
  // The text is a line of narration that has just been output, and the subject is its action.
  // `npc_event_line_id` and its neighbours give the rest. It needs detail 2 or 3.
  NPC_EVENT_KIND_NARRATED = 16,
  // The text is advice for a script's author. It ends nothing.
  NPC_EVENT_KIND_NOTE = 17,
} NpcEventKind;

// What a term is. A list is a chain of compound terms that ends in the atom `[]`.
typedef enum {
  // The term was NULL.
  NPC_TERM_KIND_ERROR = -1,
  NPC_TERM_KIND_VARIABLE = 0,
  NPC_TERM_KIND_INT = 1,
  NPC_TERM_KIND_FLOAT = 2,
  NPC_TERM_KIND_ATOM = 3,
  NPC_TERM_KIND_STRING = 4,
  NPC_TERM_KIND_COMPOUND = 5,
} NpcTermKind;

// The answers to one call of a host predicate.
typedef struct NpcAnswers NpcAnswers;

// The sources and settings of a world that is yet to be loaded.
typedef struct NpcBuilder NpcBuilder;

// Something that happened in a world.
typedef struct NpcEvent NpcEvent;

// A file that a loader is reading.
typedef struct NpcFile NpcFile;

// A world as it was between two ticks. It never changes, it may outlive its world, and any thread
// may read it.
typedef struct NpcSnapshot NpcSnapshot;

// Scripts, the facts that they share, and the NPCs that live by them.
typedef struct NpcWorld NpcWorld;

// UTF-8 text that ends in a zero byte.
typedef const char *NpcText;

// Bytes, whose count is passed beside them. It may be NULL if there are none.
typedef const uint8_t *NpcBytes;

// Reads the file at `path` by calling `npc_file_append`, or returns false to refuse it. Scripts
// choose the path, so the loader decides what they may read.
typedef bool (*NpcLoader)(void *data, const char *path, NpcFile *file);

// A world that `npc_builder_build` returned.
typedef NpcWorld *NpcWorldRef;

// A value of the language. It never changes, belongs to no world, and any thread may read it.
typedef struct NpcTerm NpcTerm;

// The parts of a world that the game owns. Each callback is given `data`, and its other pointers
// last until it returns. Where a function takes a game, NULL lets the scripts stand in for it,
// except that a query or a plan fails if it reaches a predicate that a game has been answering.
typedef struct {
  void *data;
  // Answers a host predicate, by calling `npc_answers_add` for each answer.
  void (*answer)(void *data, const NpcTerm *goal, NpcAnswers *answers);
  // Starts a host action. Report its end with `npc_world_finish` or `npc_world_finish_with`:
  // between later ticks, or inside this call to refuse it or to finish it at once.
  void (*start)(void *data, uint64_t ticket, const NpcTerm *action);
  // Stops a host action that is no longer wanted.
  void (*cancel)(void *data, uint64_t ticket);
  // Whether the game has this host predicate or action. It may be NULL, for all of them.
  bool (*provides)(void *data, const char *name, size_t arity);
} NpcGame;

// UTF-8 text that ends in a zero byte, and that you free with `npc_string_free`.
typedef char *NpcString;

// An array of terms, whose count is passed beside it. It may be NULL if there are none.
typedef NpcTerm *const *NpcTerms;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library, such as "0.1.0". The text lasts as long as the process.
const char *npc_version(void);

// A builder with no sources, seed 0 and the default limits.
NpcBuilder *npc_builder_new(void);

// Frees a builder that will not be built.
void npc_builder_free(NpcBuilder *builder);

// Adds a script. `name` is what diagnostics call it, and what its includes are relative to.
NpcStatus npc_builder_source(NpcBuilder *builder, NpcText name, NpcBytes bytes, size_t count);

// Sets the function that reads included files. `data` is passed to it during `npc_builder_build`
// or `npc_world_extend`.
NpcStatus npc_builder_loader(NpcBuilder *builder, NpcLoader loader, void *data);

// Adds to the text of the file that a loader is reading.
NpcStatus npc_file_append(NpcFile *file, NpcBytes bytes, size_t count);

// Sets the seed of the world's random numbers.
NpcStatus npc_builder_seed(NpcBuilder *builder, uint64_t seed);

// With true, the world refuses what the scripts do not know: a fact of a predicate that they never
// name, an event that no reaction could match, and an event for an NPC that does not exist.
// A call that is refused fails and changes nothing. An answer that is not of the predicate that was
// asked is an error too, in the turn that asked.
NpcStatus npc_builder_strict(NpcBuilder *builder, bool strict);

// With true, every search may give a good plan without proving it the cheapest, as if the scripts
// said `:- planning(quick).`
NpcStatus npc_builder_quick(NpcBuilder *builder, bool quick);

// Sets which events are reported: 0 for output and errors, 1 (the default) for actions and goals
// too, 2 for each plan, step and changed fact too. 3 is 1 with each line of narration as data,
// which 2 has as well.
NpcStatus npc_builder_detail(NpcBuilder *builder, uint32_t level);

// Sets a limit by the name that messages give it, such as `turn_work`.
NpcStatus npc_builder_limit(NpcBuilder *builder, NpcText name, uint64_t value);

// Loads the scripts. The builder is consumed, even on failure. The last message is then every
// diagnostic, or on success the warnings.
NpcWorld *npc_builder_build(NpcBuilder *builder);

// Loads the scripts of `more` into a running world. Of its settings only the loader is used, and
// it is consumed, even on failure. The last message is then every diagnostic, or on success the
// warnings. An error in the text or in a directive changes nothing. One in making an NPC or in
// `initialization` comes after the rest has been loaded.
NpcStatus npc_world_extend(NpcWorldRef world, NpcBuilder *more);

// The list of the NPCs, in the order of their turns.
NpcTerm *npc_world_npcs(NpcWorldRef world);

// Adds an NPC that runs `steps`, a step or a list of them, from the next tick.
NpcStatus npc_world_spawn(NpcWorldRef world, const NpcTerm *npc, const NpcTerm *steps);

// Removes an NPC. No if there was none.
NpcStatus npc_world_despawn(NpcWorldRef world, const NpcTerm *npc);

// Moves an NPC to the world `to`, where it goes on from the next tick. On failure neither world
// changes; on success the last message is what could not be kept.
//
// The NPC takes its queues, plans, buffer and timers, and the facts that have its name as an
// argument. A fact that names several NPCs belongs to the first. A host action that it was doing is
// cancelled in `world` and starts again in `to`.
NpcStatus npc_world_move_npc(NpcWorldRef world, const NpcTerm *npc, NpcWorldRef to);

// Puts an event in an NPC's sensory buffer, or in every NPC's if `npc` is a variable.
NpcStatus npc_world_notify(NpcWorldRef world, const NpcTerm *npc, const NpcTerm *event);

// Has an NPC run `steps` before anything else. One that does not exist is spawned.
NpcStatus npc_world_order(NpcWorldRef world, const NpcTerm *npc, const NpcTerm *steps);

// An NPC's queues, the highest first, as a list of `queue(Goal, Priority, Running, Plan, Steps)`.
// `Running` is a list of the action under way, if any; `Plan` and `Steps` are what is to come.
NpcTerm *npc_world_queues(NpcWorldRef world, const NpcTerm *npc);

// Does an action for the player, as the last move of the tick that has just run. If it is not
// possible the answer is no, and the last message is why. `game` may be NULL.
NpcStatus npc_world_perform(NpcWorldRef world, const NpcGame *game, const NpcTerm *action);

// Whether the player's action is still under way.
NpcStatus npc_world_is_performing(NpcWorldRef world);

// Why an NPC is doing what it does, as indented lines.
NpcString npc_world_why(NpcWorldRef world, const NpcTerm *npc);

// Why an NPC is not following a goal, doing an action or making a condition true. `game` may be
// NULL.
NpcString npc_world_why_not(NpcWorldRef world,
                            const NpcGame *game,
                            const NpcTerm *npc,
                            const NpcTerm *thing);

// What happened.
NpcEventKind npc_event_kind(const NpcEvent *event);

// The error or the note, as a new term like those of `npc_last_diagnostics`, or NULL for any other
// event.
NpcTerm *npc_event_diagnostic(const NpcEvent *event);

// The tick on which it happened, or -1 on failure.
int64_t npc_event_tick(const NpcEvent *event);

// Whose turn it was, or NULL if it was nobody's.
const NpcTerm *npc_event_npc(const NpcEvent *event);

// Which of the things that its NPC does at once it belongs to: a list of the name of the track, if
// that has one, and the place of each branch, such as `[voice, 2]`. NULL if there is neither.
const NpcTerm *npc_event_strand(const NpcEvent *event);

// The action or the goal that it is about, or NULL if there is none.
const NpcTerm *npc_event_subject(const NpcEvent *event);

// The output, the error, the note or the reason, or NULL if it has none.
NpcString npc_event_text(const NpcEvent *event);

// The whole event as one line of JSON.
NpcString npc_event_json(const NpcEvent *event);

// Frees an event.
void npc_event_free(NpcEvent *event);

// Adds an answer: the goal, with values for its variables. `answer` is consumed.
NpcStatus npc_answers_add(NpcAnswers *answers, NpcTerm *answer);

// Reads a term, with the scripts' operators. Text from a player belongs in `npc_atom` instead.
NpcTerm *npc_world_parse(NpcWorldRef world, NpcText text);

// Adds a fact, unless it is there.
NpcStatus npc_world_add(NpcWorldRef world, const NpcTerm *fact);

// Removes every fact that matches `pattern`.
NpcStatus npc_world_remove(NpcWorldRef world, const NpcTerm *pattern);

// Puts `fact` in the place of those that match `pattern`.
NpcStatus npc_world_replace(NpcWorldRef world, const NpcTerm *pattern, const NpcTerm *fact);

// Removes every match of the list `removals`, and then adds the list `additions`: all of it, or on
// failure none.
NpcStatus npc_world_change(NpcWorldRef world, const NpcTerm *removals, const NpcTerm *additions);

// Says that the game may now answer differently the goals of a `stable` host predicate that match
// `pattern`. Their kept answers are dropped, and the NPCs that wait on them look again.
NpcStatus npc_world_invalidate(NpcWorldRef world, const NpcTerm *pattern);

// The value of a quantity such as `coins(abe)`, or of any arithmetic expression, as a number.
NpcTerm *npc_world_amount(NpcWorldRef world, const NpcTerm *expression);

// What a character believes, oldest first, as a list of `believes(Who, Fact, Source, Date)`.
NpcTerm *npc_world_beliefs(NpcWorldRef world, const NpcTerm *who);

// Does what `tell(Speaker, Hearer, Fact)` does in a script. The answer is no if the hearer does not
// take the news. With one name for both, it plants a belief. `game` may be NULL.
NpcStatus npc_world_tell(NpcWorldRef world,
                         const NpcGame *game,
                         const NpcTerm *speaker,
                         const NpcTerm *hearer,
                         const NpcTerm *fact);

// Drops the beliefs that match `pattern`, of each character that matches `who`.
NpcStatus npc_world_forget(NpcWorldRef world, const NpcTerm *who, const NpcTerm *pattern);

// All that the scripts expect of the game, as a sorted list such as
// `[event(noise/1), fact(health/2), host_action(walk_to/2), host_predicate(sees/2)]`. The events
// are those that no script sends, and the facts those that scripts read but never state or add.
NpcTerm *npc_world_expectations(NpcWorldRef world);

// The list of the first `most` answers, each being `goal` with its variables' values. If
// `seen_by` is not NULL, what is hidden from that NPC is left out. `game` may be NULL.
NpcTerm *npc_world_query(NpcWorldRef world,
                         const NpcGame *game,
                         const NpcTerm *goal,
                         const NpcTerm *seen_by,
                         size_t most);

// Finds the cheapest list of `npc`'s actions after which `goals` hold. If there is none the
// answer is no, and the last message is what stood in the way. `game`, the list `protect`,
// `actions` and `cost` may each be NULL.
NpcStatus npc_world_plan(NpcWorldRef world,
                         const NpcGame *game,
                         const NpcTerm *npc,
                         const NpcTerm *goals,
                         const NpcTerm *protect,
                         NpcTerm **actions,
                         double *cost);

// Why this thread's last call failed, with places and help. A call whose comment says so leaves
// its warnings or its reason here instead. Other calls that succeed leave it as it was.
NpcString npc_last_message(void);

// The diagnostics in `npc_last_message`, as a list of
// `diagnostic(Severity, Code, Message, Help, File, Line, Column)`. With no place, the line is 0.
NpcTerm *npc_last_diagnostics(void);

// The reason that `npc_world_plan` or `npc_world_perform` left as the last message, as a tree like
// that of `npc_world_explain`. NULL if the last message is anything else.
NpcTerm *npc_last_explanation(void);

// The list of the NPCs whose turn a budget has put off, in the order in which they will have it.
NpcTerm *npc_world_missed(NpcWorldRef world);

// The list of the NPCs whose search for a plan a budget has paused or has not yet let start. The
// one that has waited longest comes first.
NpcTerm *npc_world_searching(NpcWorldRef world);

// Gives an NPC a turn only once in every `ticks` ticks. 1 is the usual pace, and 0 pauses it.
//
// Events wait in the NPC's buffer, and it keeps its claims and its running action. An action's
// `takes` counts turns, so it lasts longer, while `sleep` still counts ticks. The pace is saved.
NpcStatus npc_world_set_pace(NpcWorldRef world, const NpcTerm *npc, uint32_t ticks);

// Frees a string that this library returned.
void npc_string_free(NpcString string);

// What `npc_world_why` says, as a tree of `reason(Text, File, Line, Column, Reasons)`. `Reasons`
// is the list of those that lie behind this one. With no place, the line is 0.
NpcTerm *npc_world_explain(NpcWorldRef world, const NpcTerm *npc);

// What `npc_world_why_not` says, as a tree like that of `npc_world_explain`. `game` may be NULL.
NpcTerm *npc_world_explain_not(NpcWorldRef world,
                               const NpcGame *game,
                               const NpcTerm *npc,
                               const NpcTerm *thing);

// Copies the state of the world, in a small part of the time that `npc_world_save` takes.
NpcSnapshot *npc_world_snapshot(NpcWorldRef world);

// The text that `npc_world_save` would have given when the snapshot was made. Call it on another
// thread, and the world can go on ticking meanwhile.
NpcString npc_snapshot_save(const NpcSnapshot *snapshot);

// As `npc_world_restore`, straight from a snapshot of this world or another. It also winds back
// the numbers of tickets, so the game must forget the host actions that began after the snapshot.
NpcStatus npc_world_rewind(NpcWorldRef world, const NpcSnapshot *snapshot);

// Frees a snapshot.
void npc_snapshot_free(NpcSnapshot *snapshot);

// The atom with this text, which is never read as code.
NpcTerm *npc_atom(NpcText text);

// The string with this text.
NpcTerm *npc_string(NpcText text);

// A whole number.
NpcTerm *npc_int(int64_t value);

// A floating-point number.
NpcTerm *npc_float(double value);

// A variable. Within one term, equal numbers are the same variable.
NpcTerm *npc_variable(uint16_t number);

// `name(args...)`. The arguments are consumed, even on failure, so that calls can nest.
NpcTerm *npc_compound(NpcText name, NpcTerms args, size_t count);

// The list of these items. They are consumed, even on failure.
NpcTerm *npc_list(NpcTerms items, size_t count);

// A term of your own that is equal to `term`. It takes constant time.
NpcTerm *npc_term_copy(const NpcTerm *term);

// Frees a term.
void npc_term_free(NpcTerm *term);

// What the term is.
NpcTermKind npc_term_kind(const NpcTerm *term);

// Whether the term is an atom or a compound term with this name and number of arguments.
bool npc_term_is(const NpcTerm *term, NpcText name, size_t arity);

// Whether two terms are identical.
bool npc_term_equals(const NpcTerm *one, const NpcTerm *other);

// The text of an atom or a string, or the name of a compound term.
NpcString npc_term_text(const NpcTerm *term);

// Reads a whole number, or the number of a variable. No for other terms. `value` may be NULL.
NpcStatus npc_term_int(const NpcTerm *term, int64_t *value);

// Reads any number. No for other terms. `value` may be NULL.
NpcStatus npc_term_float(const NpcTerm *term, double *value);

// The number of arguments, which is 0 for all but compound terms.
size_t npc_term_arity(const NpcTerm *term);

// The argument at `index`, counted from 0.
const NpcTerm *npc_term_arg(const NpcTerm *term, size_t index);

// The first item of `*list`, which then becomes the rest of the list. NULL at the end.
const NpcTerm *npc_list_next(const NpcTerm **list);

// The term as `writeq/1` writes it.
NpcString npc_term_write(const NpcTerm *term);

// Reports the end of a host action. No for a late or repeated report, which does nothing.
//
// The `start` callback may call this with the ticket that it has just been given. The action then
// succeeds or is refused in the turn in which it began.
NpcStatus npc_world_finish(NpcWorldRef world, uint64_t ticket, bool success);

// As `npc_world_finish`, with either a result or a reason. The other is NULL.
//
// `result` is the action as it turned out, such as `roll(ann, 4)` for `roll(ann, _)`. It gives values
// to the action's variables; if it differs elsewhere, the action fails. `reason` says why the action
// failed, and events and `npc_world_why` then show it.
NpcStatus npc_world_finish_with(NpcWorldRef world,
                                uint64_t ticket,
                                const NpcTerm *result,
                                NpcText reason);

// The host actions that the game has yet to finish, oldest first, as a list of
// `ticket(Number, Actor, Action)`. After a restore, the game must take these up again.
NpcTerm *npc_world_tickets(NpcWorldRef world);

// Translates all that the world says from now on, by the `count` bytes of a `.po` file that
// messages call `name`. With `name` NULL it goes back to the scripts' own words. On success the
// last message is what is wrong with some entries. On failure the language stays as it was.
NpcStatus npc_world_set_language(NpcWorldRef world, NpcText name, NpcBytes bytes, size_t count);

// The id of the line that was narrated, or NULL for any other event. It changes only with the
// line's template or the name of its action.
NpcString npc_event_line_id(const NpcEvent *event);

// The template of the line that was narrated, as the script has it, or NULL for any other event.
NpcString npc_event_line_template(const NpcEvent *event);

// A new list of `Name = Value` for the variables of that template, or NULL for any other event.
NpcTerm *npc_event_line_values(const NpcEvent *event);

// Frees a world, unless it is in use.
NpcStatus npc_world_free(NpcWorldRef world);

// Gives each NPC a turn, within `budget` inferences; 0 is no budget. `game` may be NULL. An error
// in a script is an event, and not a failure of this call.
NpcStatus npc_world_tick(NpcWorldRef world, const NpcGame *game, uint64_t budget);

// The oldest event not yet taken, or NULL if there is none. Events are kept until they are taken.
NpcEvent *npc_world_next_event(NpcWorldRef world);

// The number of the last tick, or -1 on failure.
int64_t npc_world_now(NpcWorldRef world);

// The inferences that the world has made so far, loading and queries included, or -1 on failure.
// Budgets are in the same unit.
int64_t npc_world_work(NpcWorldRef world);

// The inferences that the last `npc_world_tick` made: 0 before the first, or -1 on failure.
int64_t npc_world_tick_work(NpcWorldRef world);

// Stores a hash of all that decides how the world goes on. Peers in lockstep compare it to see that
// they are in step. It is the same on every platform, but may differ between versions of this library.
NpcStatus npc_world_checksum(NpcWorldRef world,
                             uint64_t *checksum);

// Whether further ticks would do nothing, unless the host changes something.
NpcStatus npc_world_is_idle(NpcWorldRef world);

// All that has happened in the world, as JSON. The scripts are not in it.
NpcString npc_world_save(NpcWorldRef world);

// Goes on from a save, and drops the events not yet taken. On failure the world is untouched; on
// success the last message is what could not be kept.
NpcStatus npc_world_restore(NpcWorldRef world, NpcText save);

// Takes over the scripts of `edited`, a newly built world, which is consumed even on failure. On
// success the last message is what could not be kept.
NpcStatus npc_world_reload(NpcWorldRef world, NpcWorldRef edited);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* NPC_H */
