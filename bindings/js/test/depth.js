// Scripts that would overflow a stack if the library recursed. A worker's stack is the smallest.

const chain = (link) => Array(20_000).fill("p").join(link);
const nested = (open, middle, close, depth) => open.repeat(depth) + middle + close.repeat(depth);

const NEST = `
  nest(0, _, T, T) :- !.
  nest(N, Wrap, Inner, T) :- M is N - 1, copy_term(Wrap, Inner - Outer), nest(M, Wrap, Outer, T).
  action a(_).`;

/** Each says "ok". */
const SCRIPTS = {
  brackets: `t(${nested("f(", "a", ")", 990)}).  npc n steps t(_), write(ok).`,
  negations: `p.  q :- ${nested("\\+ \\+ (", "p", ")", 990)}.  npc n steps q, write(ok).`,
  steps: `npc n steps ${nested("if(true, ", "write(ok)", ")", 990)}.`,
  chains: `p.  q :- ${chain(" -> ")}.  action b(_) needs ${chain(" ; ")} causes ${chain(", ")}.
    npc n steps ${chain(", ")}, q, write(ok).`,
  needs: `${NEST} action w(_) causes x.  action z(_) causes y.
    action b(_) needs ${nested("(x, (y ; ", "x", "))", 490)} causes won.
    npc n steps achieve(won), write(ok).`,
  terms: `${NEST} :- nest(100000, X - f(X), _, T), copy_term(T, C), T =@= C, numbervars(T),
    assertz(deep(T)), term_to_atom(T, _), write(ok).`,
  sums: `${NEST} :- nest(50000, X - (X + 1), 0, E), 50000 is E, write(ok).`,
  plans: `${NEST} npc n steps nest(10000, X - finally(either([X], true), true), [do(a(n)), do(a(n))], Plan),
    Plan, write(ok).`,
  recursion: `count(0).  count(N) :- N > 0, M is N - 1, catch(findall(_, once(count(M)), _), none, true).
    npc n steps once(count(20000)), write(ok).`,
};

export async function goDeep({ World }) {
  const said = {};
  for (const [name, text] of Object.entries(SCRIPTS)) {
    const world = await World.load({ name, text });
    const events = world.tick();
    if (world.npcs().length > 0) world.why("n");
    const save = world.save();
    events.push(...world.takeEvents());
    world.restore(save);
    for (let tick = 0; tick < 5; tick++) events.push(...world.tick());
    said[name] = events.map((event) => event.text ?? "").join("");
    world.free();
  }
  return said;
}

export const allOk = Object.fromEntries(Object.keys(SCRIPTS).map((name) => [name, "ok"]));
