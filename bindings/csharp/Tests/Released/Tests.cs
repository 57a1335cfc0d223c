// Calls each part of the wrapper that the sample host does not.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Npc;

sealed class Tests : IGame
{
    const string Script = @"
        :- include('more.npc').  :- host_predicate(near/1).
        player(me).  shut.  dry.  secret(gold).  hide secret(_) from ann.
        action open(_) needs shut causes not(shut), not(dry) costs 2.5.
        action nod(_) takes 3.
        reaction greet on hello steps do(nod(ann)).";

    Action onAnswer;

    public bool Provides(string name, int arity) => true;
    public void Start(ulong ticket, Term action) { }
    public void Cancel(ulong ticket) { }

    public IEnumerable<Term> Answer(Term goal)
    {
        onAnswer();
        return new[] { Term.Compound("near", 1), Term.Compound("near", 2) };
    }

    static Scripts Load(string text)
    {
        var scripts = new Scripts { Seed = 7, Loader = path => path == "more.npc" ? "included." : null };
        scripts.Limits["turn_work"] = 5000000;
        return scripts.Add("main.npc", text);
    }

    static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"the check on line {line} failed");
    }

    static bool Throws<T>(Action action, string words = "") where T : Exception
    {
        try { action(); } catch (T thrown) { return thrown.Message.Contains(words); }
        return false;
    }

    static void Main()
    {
        Expect(Throws<NpcException>(() => new World(Load("a(1.")), "main.npc:1"));
        Expect(Throws<NpcException>(() => new World(Load(":- include('other.npc').")), "other.npc"));
        var world = new World(Load(Script));
        Expect(world.Warnings == "" && world.Query("included").Count == 1);
        Knowledge(world);
        Callbacks(world);
        Characters(world);

        Expect(Throws<NpcException>(() => world.Restore("{")));
        Expect(Throws<NpcException>(() => world.Reload(Load("a(1."))));
        world.Reload(Load(Script + " edited."));
        Expect(world.Query("edited").Count == 1 && world.Query("shut").Count == 0 && world.Now == 1);
        world.Dispose();
        Expect(Throws<ObjectDisposedException>(() => world.Tick()));
    }

    static void Knowledge(World world)
    {
        Term pattern = Term.Compound("bag", Term.Variable());
        Term mixed = Term.Compound("bag", Term.List("雪'), halt", -3, 0.5, Term.String("hi")));
        Term deep = Term.Compound("bag", Term.List(Enumerable.Range(0, 100000).Select(n => (Term)n).ToArray()));
        world.Add(mixed);
        Expect(world.Query(pattern).Single().Equals(mixed) && !mixed.Equals(deep));
        world.Replace(pattern, deep);
        Expect(new HashSet<Term>(world.Query(pattern)).SetEquals(new[] { deep }));
        world.Remove(pattern);
        Expect(world.Query(pattern).Count == 0 && world.Query("repeat", most: 3).Count == 3);
        Expect(world.Query(world.Parse("secret(X)"), seenBy: "ann").Count == 0);
        Expect(Throws<NpcException>(() => world.Add(null), "NULL"));
        Expect(Throws<ArgumentException>(() => world.Add("a\0b")));

        Plan plan = world.Plan("ann", world.Parse("not(shut)"));
        Expect(plan.Found && plan.Cost == 2.5 && plan.Actions.Single().ToString() == "open(ann)");
        Expect(world.Plan("ann", world.Parse("not(shut)"), Term.List("dry")).Obstacle.Contains("dry"));
    }

    static void Callbacks(World world)
    {
        Term near = world.Parse("near(_)");
        Expect(world.Query(near, new Tests { onAnswer = GC.Collect }).Count == 2);
        Expect(Throws<FormatException>(() => world.Query(near, new Tests { onAnswer = () => int.Parse("x") })));
        Expect(Throws<NpcException>(() => world.Query(near, new Tests { onAnswer = () => world.Tick() }), "in use"));
    }

    static void Characters(World world)
    {
        world.Spawn("ann");
        world.Notify("ann", "hello");
        Event started = world.Tick().Single(happened => happened.Kind == EventKind.ActionStarted);
        Expect(started.Tick == 1 && started.Npc.Is("ann", 0) && started.Json.Contains("action_started"));
        Expect(world.Queues("ann")[0].Action.Equals(started.Subject) && world.Why("ann").Contains("hello"));

        string reason;
        Expect(world.TryPerform(Term.Compound("open", "me"), out reason) && !world.IsPerforming);
        Expect(!world.TryPerform(Term.Compound("open", "me"), out reason) && reason.Contains("shut"));
        Expect(world.WhyNot("ann", Term.Compound("open", "ann")).Contains("shut"));
        world.Order("bob", Term.Compound("sleep", 5));
        Expect(!world.IsIdle && world.Npcs.Count == 2 && world.Despawn("bob") && !world.Despawn("bob"));
    }
}
