using System;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using Npc;
using static Check;

static class WorldTests
{
    public static void DiagnosticsHavePlaces()
    {
        NpcException broken = Throws<NpcException>(() => Load("a.\nat(jim, bar)"));
        Diagnostic error = broken.Diagnostics.Single();
        Equal($"{error.Level} {error.Code} {error.File} {error.Line} {error.Column}", "Error missing-full-stop main.npc 2 12");
        Expect(broken.Message.Contains(error.ToString()) && error.ToString().Contains(error.Message) && error.Help.Length > 0);

        using (World world = Load("at(Jim, bar).\nnpc ann steps throw(oops)."))
        {
            Expect(world.Notes[0].Level == DiagnosticLevel.Warning && world.Notes[0].Column == 4);
            Event raised = world.Tick().Single(one => one.Kind == EventKind.Error);
            Expect(raised.Diagnostic.Line == 2 && raised.Diagnostic.ToString() == raised.Text);
            Equal(Throws<NpcException>(() => world.Add(null)).Diagnostics.Count, 0);
        }
    }

    public static void AReloadHasNotesAndABrokenOneChangesNothing()
    {
        using (World world = Load("health(jim, 9)."))
        {
            world.Replace(world.Parse("health(jim, _)"), world.Parse("health(jim, 4)"));
            ulong before = world.Checksum();
            Throws<NpcException>(() => world.Reload(Script("health(jim.")), "main.npc:1");
            Equal(world.Checksum(), before);
            Expect(world.Reload(Script("health(jim, 20).  at(Jim, bar).")).Contains("edit-not-applied"));
            Expect(world.Notes[0].Level == DiagnosticLevel.Warning && world.Notes[world.Notes.Count - 1].Code == "edit-not-applied");
        }
    }

    public static void ExplanationsHavePlaces()
    {
        using (World world = Load("player(me).  npc ann.  :- dynamic key/0.\ngoal rest steps sleep(9).\naction open(_) needs key causes ajar."))
        {
            world.Advance();
            Func<Explanation, int, bool> reaches = null;
            reaches = (why, line) => (why.File == "main.npc" && why.Line == line && why.Column > 0) || why.Reasons.Any(one => reaches(one, line));
            Plan plan = world.Plan("ann", "ajar");
            Expect(reaches(world.Explain("ann"), 2) && reaches(world.ExplainNot("ann", "ajar"), 3) && reaches(plan.Explanation, 3));
            Expect(reaches(world.Perform(Term.Compound("open", "me")), 3));
            Equal(plan.Obstacle, "no plan for ann: ajar\n  open(ann) needs key, which no action causes");
            world.Add("key");
            Expect(world.Perform(Term.Compound("open", "me")) == null && world.Holds("ajar"));
        }
    }

    public static void FilesComeAsBytesOrText()
    {
        var scripts = new Scripts { ByteLoader = path => path == "town/cast.csv" ? Encoding.UTF8.GetBytes("\uFEFFId\r\nAda\r\n") : null, Loader = path => "more." };
        scripts.AddBytes("town/main.npc", Encoding.UTF8.GetBytes("\uFEFF:- include('more.npc').\r\n:- sheet('cast.csv', cast(id)).\r\n"));
        using (var world = new World(scripts))
        {
            Expect(world.Holds("more") && world.Holds(Term.Compound("cast", "ada")));
            Expect(world.Extend(new Scripts { Loader = path => "modded(Who)." }.Add("mod.npc", ":- include('part.npc').")).Contains("part.npc:1"));
            Expect(world.Holds(Term.Compound("modded", 1)) && world.Notes[0].File == "part.npc");
        }
    }

    public static void QuantitiesChangesAndBeliefs()
    {
        using (World world = Load("quantity coins(_Who) starts 5.  at(wolf, den).  remember at(Thing, _) about Thing.  npc ann."))
        {
            world.Change(Term.List(world.Parse("at(wolf, _)")), Term.List(Term.Compound("coins", "ann", 8)));
            Expect(world.Amount(Term.Compound("coins", "ann")) == 8 && !world.Holds(world.Parse("at(_, _)")));
            Term news = Term.Compound("at", "wolf", "wood");
            Expect(world.Tell("bob", "ann", news) && world.Holds(news, seenBy: "ann"));
            Equal(Written(world.Beliefs("ann")), "[believes(ann,at(wolf,wood),told(bob),0)]");
            world.Forget("ann", news);
            Equal(world.Beliefs("ann").Count, 0);
        }
    }

    public static void AStrictWorldRefusesSlipsAndAStableAnswerIsKept()
    {
        Scripts scripts = Script(":- dynamic health/2.  :- host_predicate(ajar/0, [stable]).  npc cat steps wait(ajar), assert(health(cat, 9)).");
        scripts.Strict = true;
        using (var world = new World(scripts))
        {
            Throws<NpcException>(() => world.Add(Term.Compound("helth", "cat", 1)), "did you mean health/2?");
            Equal(Written(world.Expectations), "[host_predicate(ajar/0)]");
            var open = new Game { OnAnswer = goal => new[] { goal } };
            world.Advance(new Game());
            world.Advance(open);
            Expect(!world.Holds(world.Parse("health(_, _)")));
            world.Invalidate("ajar");
            world.Advance(open);
            Expect(world.Holds(world.Parse("health(_, _)")));
        }
    }

    public static void AQuickSearchNeedsFewerStates()
    {
        Scripts scripts = Script(@"at(0).  :- dynamic long/1.  :- forall(between(1, 12, N), assert(long(N))).
            action mow(_, To) needs at(From), long(To) causes not(at(From)), at(To), not(long(To)) costs 1 + (From * 7 + To * To * 3) mod 11.");
        scripts.Limits["search_states"] = 300;
        scripts.Limits["turn_work"] = 100000000;
        foreach (bool quick in new[] { true, false })
        {
            scripts.Quick = quick;
            using (var world = new World(scripts)) Equal(world.Plan("ann", world.Parse("not(long(_))")).Found, quick);
        }
    }

    public static void BudgetsAndPace()
    {
        using (World world = Load("npc Who when member(Who, [ann, bob]) steps while(true, print(Who))."))
        {
            long before = world.Work;
            world.Advance(budget: 1);
            Expect(world.TickWork > 0 && world.TickWork == world.Work - before && world.Missed.Single() == "bob");
            world.SetPace("ann", 0);
            Expect(world.Advance().Single(one => one.Kind == EventKind.Output).Npc == "bob");
        }
        using (World world = Load("at(0).  npc ann steps achieve(at(40)).  action hop(_) needs at(A), B is A + 1 causes not(at(A)), at(B)."))
        {
            world.Advance(budget: 50);
            Expect(world.Searching.Single() == "ann");
        }
    }

    public static void SnapshotsAndMoves()
    {
        using (World town = Load("has(ann, cup).  npc ann steps sleep(9)."), cave = Load(""))
        using (WorldSnapshot snapshot = town.Snapshot())
        {
            string save = town.Save();
            ulong before = town.Checksum();
            Task<string> written = Task.Run(() => snapshot.Save());
            town.Advance();
            town.MoveNpc("ann", cave);
            Expect(written.Result == save && town.Checksum() != before && cave.Npcs.Single() == "ann" && cave.Holds(Term.Compound("has", "ann", "cup")));
            town.Rewind(snapshot);
            Equal(town.Checksum(), before);
            snapshot.Dispose();
            Throws<ObjectDisposedException>(() => town.Rewind(snapshot));
            Equal(World.Version.Split('.').Length, 3);
        }
    }
}
