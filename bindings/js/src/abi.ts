// The exports of npc.wasm that this package uses. bindings/c/include/npc.h describes them.

/** An address. One above 2 GiB arrives negative, so apply `>>> 0` before using it as an offset. */
export type Pointer = number;

/** -1 for an error, 0 for no and 1 for yes. */
export type Status = number;

type P = Pointer;

export interface Exports {
  npc_wasm_allocate(size: number): P;
  npc_wasm_release(start: P, size: number): void;
  npc_wasm_game(): P;
  npc_wasm_loader(): P;
  npc_wasm_report_panics(): void;

  npc_last_message(): P;
  npc_last_diagnostics(): P;
  npc_last_explanation(): P;
  npc_string_free(string: P): void;

  npc_atom(text: P): P;
  npc_string(text: P): P;
  npc_int(value: bigint): P;
  npc_float(value: number): P;
  npc_variable(number: number): P;
  npc_compound(name: P, args: P, count: number): P;
  npc_list(items: P, count: number): P;
  npc_term_free(term: P): void;
  npc_term_kind(term: P): number;
  npc_term_text(term: P): P;
  npc_term_int(term: P, value: P): Status;
  npc_term_float(term: P, value: P): Status;
  npc_term_arity(term: P): number;
  npc_term_arg(term: P, index: number): P;
  npc_term_write(term: P): P;
  npc_list_next(list: P): P;

  npc_builder_new(): P;
  npc_builder_free(builder: P): void;
  npc_builder_source(builder: P, name: P, bytes: P, count: number): Status;
  npc_builder_loader(builder: P, loader: P, data: P): Status;
  npc_builder_seed(builder: P, seed: bigint): Status;
  npc_builder_strict(builder: P, strict: boolean): Status;
  npc_builder_quick(builder: P, quick: boolean): Status;
  npc_builder_detail(builder: P, level: number): Status;
  npc_builder_limit(builder: P, name: P, value: bigint): Status;
  npc_builder_build(builder: P): P;
  npc_file_append(file: P, bytes: P, count: number): Status;
  npc_answers_add(answers: P, answer: P): Status;

  npc_event_kind(event: P): number;
  npc_event_tick(event: P): bigint;
  npc_event_npc(event: P): P;
  npc_event_strand(event: P): P;
  npc_event_subject(event: P): P;
  npc_event_text(event: P): P;
  npc_event_json(event: P): P;
  npc_event_diagnostic(event: P): P;
  npc_event_line_id(event: P): P;
  npc_event_line_template(event: P): P;
  npc_event_line_values(event: P): P;
  npc_event_free(event: P): void;

  npc_snapshot_save(snapshot: P): P;
  npc_snapshot_free(snapshot: P): void;

  npc_world_free(world: P): Status;
  npc_world_extend(world: P, builder: P): Status;
  npc_world_tick(world: P, game: P, budget: bigint): Status;
  npc_world_next_event(world: P): P;
  npc_world_now(world: P): bigint;
  npc_world_work(world: P): bigint;
  npc_world_tick_work(world: P): bigint;
  npc_world_is_idle(world: P): Status;
  npc_world_checksum(world: P, checksum: P): Status;
  npc_world_missed(world: P): P;
  npc_world_searching(world: P): P;
  npc_world_set_pace(world: P, npc: P, ticks: number): Status;
  npc_world_parse(world: P, text: P): P;
  npc_world_add(world: P, fact: P): Status;
  npc_world_remove(world: P, pattern: P): Status;
  npc_world_replace(world: P, pattern: P, fact: P): Status;
  npc_world_change(world: P, removals: P, additions: P): Status;
  npc_world_invalidate(world: P, pattern: P): Status;
  npc_world_query(world: P, game: P, goal: P, seenBy: P, most: number): P;
  npc_world_amount(world: P, expression: P): P;
  npc_world_beliefs(world: P, who: P): P;
  npc_world_tell(world: P, game: P, speaker: P, hearer: P, fact: P): Status;
  npc_world_forget(world: P, who: P, pattern: P): Status;
  npc_world_expectations(world: P): P;
  npc_world_npcs(world: P): P;
  npc_world_spawn(world: P, npc: P, steps: P): Status;
  npc_world_despawn(world: P, npc: P): Status;
  npc_world_move_npc(world: P, npc: P, to: P): Status;
  npc_world_notify(world: P, npc: P, event: P): Status;
  npc_world_order(world: P, npc: P, steps: P): Status;
  npc_world_queues(world: P, npc: P): P;
  npc_world_explain(world: P, npc: P): P;
  npc_world_explain_not(world: P, game: P, npc: P, thing: P): P;
  npc_world_plan(world: P, game: P, npc: P, goals: P, protect: P, actions: P, cost: P): Status;
  npc_world_perform(world: P, game: P, action: P): Status;
  npc_world_is_performing(world: P): Status;
  npc_world_finish(world: P, ticket: bigint, success: boolean): Status;
  npc_world_finish_with(world: P, ticket: bigint, result: P, reason: P): Status;
  npc_world_tickets(world: P): P;
  npc_world_set_language(world: P, name: P, bytes: P, count: number): Status;
  npc_world_save(world: P): P;
  npc_world_restore(world: P, save: P): Status;
  npc_world_snapshot(world: P): P;
  npc_world_rewind(world: P, snapshot: P): Status;
  npc_world_reload(world: P, edited: P): Status;
}

export type WorldFunction = keyof Exports & `npc_world_${string}`;

/** What the library may call back during one call. None of them may throw. */
export interface Callbacks {
  provides?(name: string, arity: number): boolean;
  answer?(goal: Pointer, answers: Pointer): void;
  start?(ticket: number, action: Pointer): void;
  cancel?(ticket: number): void;
  load?(path: string, file: Pointer): boolean;
}
