// Plays the sample stealth script. It runs in Node, in a page and in a worker.

export async function play({ World, term }, loader) {
  const [walks, errors, chases] = [[], [], [false, true]];
  let [said, isInView, cancelled] = ["", false, 0];
  const waiting = [];
  const nextFrame = () => new Promise((done) => waiting.push(done));

  const world = await World.load("stealth.npc", {
    loader,
    strict: true,
    onError: (error) => errors.push(String(error)),
    predicates: { "sees/2": ([guard]) => (isInView ? [[guard, "thief"]] : []) },
    actions: {
      async "walk_to/2"([, place], { signal }) {
        signal.onabort = () => cancelled++;
        for (let frame = 0; frame < 3; frame++) await nextFrame();
        if (!signal.aborted) walks.push(place);
      },
      async "chase/2"() {
        await nextFrame();
        isInView = chases.shift();
        return isInView;
      },
    },
  });

  async function until(isDone) {
    for (let frame = 0; frame < 200 && !isDone(); frame++) {
      for (const event of world.tick(10_000)) {
        if (event.kind === "output") said += event.text;
        if (event.kind === "error") errors.push(event.text);
      }
      for (const done of waiting.splice(0)) done();
      await new Promise((done) => setTimeout(done));
    }
  }

  world.spawn("ash");
  for (const place of ["gate", "tower"]) world.add(term("post", "ash", place));
  await until(() => walks.length === 2 && world.tickets().length > 0);
  world.notify("ash", term("noise", "well"));
  await until(() => walks.length === 4);
  isInView = true;
  await until(() => said.includes("Lost him"));
  await until(() => world.tickets().length > 0);
  isInView = true;
  await until(() => world.holds(term("caught", "thief")));
  return { said, walks: walks.slice(0, 4), cancelled, errors };
}

export const expected = (said) => ({
  said,
  walks: ["gate", "tower", "well", "gate"],
  cancelled: 2,
  errors: [],
});
