// What else programs written for version 0.1.0 may do. Like Tests.cs beside it, this file compiles and
// passes with that version's wrapper, and must never need a change.

using System;
using System.Collections.Generic;
using System.Linq;
using Npc;

sealed class Idioms : IGame
{
    bool IGame.Provides(string name, int arity) => name == "near";
    IEnumerable<Term> IGame.Answer(Term goal) => new HashSet<Term> { Term.Compound("near", "bob") };
    void IGame.Start(ulong ticket, Term action) { }
    void IGame.Cancel(ulong ticket) { }

    static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception(what);
    }

    static void Main()
    {
        const short Short = 2;
        byte small = 1;
        uint count = 6;
        long? unknown = null;
        Term[] numbers = { small, (sbyte)-1, Short, (ushort)3, 'a', 5, count, 7u, 8L, 0, (Term)9m, (Term)small, count > 0 ? 1 : 2.5, 0.5f };
        Expect(Term.List(numbers).ToString() == "[1,-1,2,3,97,5,6,7,8,0,9,1,1.0,0.5]", "numbers");
        Expect(((Term)(unknown ?? 4)).Int == 4 && numbers[5].Equals(5) && numbers[5].Float == 5, "comparing numbers");

        Term none = (string)null, ann = "ann";
        Expect(none == null && null == none && ann != null && !ann.Equals(null) && (none ?? ann).Text == "ann", "null");
        Func<string, Term[], Term> build = Term.Compound;
        Func<Term[], Term> list = Term.List;
        Expect(build("f", new[] { list(new Term[0]) }).Equals(Term.Compound(name: "f", args: Term.List())), "method groups");
        Expect(Term.Compound("f").Kind == TermKind.Atom && Term.Compound("f", 1, 2, 3, 4, 5, 6).Args.Count == 6, "arities");
        Expect(new[] { "a", "b" }.Select(Term.Atom).Last().Text == "b" && Term.Compound("f", ann, null)[1] == null, "atoms");
        Term[] reused = { "a" };
        Term before = Term.Compound("f", reused);
        reused[0] = "b";
        Expect(before[0].Text == "a", "an array that is used again");

        var scripts = new Scripts { Loader = null }.Add("a.npc", ":- host_predicate(near/1). npc ann steps while(true, [now(T), print(T)]).");
        var kept = new List<List<Event>>();
        using (var world = new World(scripts))
        {
            Func<IGame, ulong, List<Event>> tick = world.Tick;
            Func<ulong, bool, bool> finish = world.Finish;
            kept.AddRange(new[] { world.Tick(null), world.Tick(null, 0), tick(new Idioms(), 0), world.Tick(budget: 1000) });
            Expect(!finish(1, true) && world.Query(world.Parse("near(_)"), new Idioms()).Count == 1, "the game");
            Expect(!world.TryPerform("fly", out var reason, null) && reason.Length > 0 && !world.TryPerform("fly", out _), "out");
        }
        IEnumerable<string> said = kept.Select(events => events.Single(one => one.Kind == EventKind.Output).Text.Trim());
        Expect(string.Join(",", said) == "1,2,3,4" && kept[0].All(one => one.Json.Contains("\"tick\":1")), "events that were kept");
        Expect(!new Plan().Found && new Plan().Obstacle == null, "an empty plan");
    }
}
