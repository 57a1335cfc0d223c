// Callbacks and events.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Npc;
using static Check;

static class GameTests
{
    const string Dice = @"
        :- host_action(roll/2).  :- host_predicate(near/1).
        action roll(Who, Pips) causes rolled(Who, Pips).
        npc ann steps do(roll(ann, _)).  npc bob steps do(roll(bob, 6)).";

    static string Failures(List<Event> events) => string.Concat(events.Where(one => one.Kind == EventKind.ActionFailed).Select(one => one.Text));

    public static void StartMayEndItsActionAtOnce()
    {
        using (World world = Load(Dice))
        {
            var game = new Game { OnStart = (ticket, action) => Expect(action[0] == "ann" ? world.FinishWith(ticket, Term.Compound("roll", "ann", 4)) : world.Fail(ticket, "no dice")) };
            Expect(Failures(world.Tick(game)).Contains("no dice"));
            Equal(Written(world.Query(world.Parse("rolled(_, _)"))), "[rolled(ann,4)]");
        }
    }

    public static void RunningActionsAreTakenUpAfterARestoreAndCancelledByADespawn()
    {
        var cancelled = new List<ulong>();
        var game = new Game { OnCancel = cancelled.Add };
        using (World first = Load(Dice), second = Load(Dice))
        {
            first.Advance(game);
            second.Restore(first.Save());
            RunningAction ann = second.Tickets[0], bob = second.Tickets[1];
            Expect(ann.Actor == "ann" && bob.Action == Term.Compound("roll", "bob", 6));
            Expect(second.FinishWith(ann.Ticket, Term.Compound("roll", "ann", 2)) && second.Despawn("bob"));
            second.Advance(game);
            Expect(second.Holds(Term.Compound("rolled", "ann", 2)) && cancelled.Single() == bob.Ticket && !second.Fail(bob.Ticket, "late"));
        }
    }

    public static void AnExceptionFromTheGameIsThrownAfterTheTick()
    {
        using (World world = Load(Dice))
        {
            Throws<FormatException>(() => world.Advance(new Game { OnStart = (ticket, action) => { throw new FormatException(action[0].Text); } }), "ann");
            Expect(world.Tickets.Count == 0 && Failures(world.TakeEvents()).Contains("the game threw FormatException"));

            Term near = world.Parse("near(_)");
            Throws<InvalidOperationException>(() => world.Holds(near, new Game { OnAnswer = goal => null }), "near(");
            Throws<ArgumentException>(() => world.Holds(near, new Game { OnAnswer = goal => new Term[] { null } }), "null");
            Throws<FormatException>(() => world.Holds(near, new Game { OnProvides = name => { throw new FormatException(); } }));
            Throws<NpcException>(() => world.Holds(near, new Game { OnAnswer = goal => world.Query(goal) }), "in use");
            Throws<FormatException>(() => world.Reload(new Scripts { ByteLoader = path => { throw new FormatException(); } }.Add("a.npc", ":- include('b.npc').")));

            world.Order("ann", world.Parse("do(roll(ann, 1))"));
            world.Advance(new Game());
            world.Despawn("ann");
            Throws<FormatException>(() => world.Advance(new Game { OnCancel = ticket => { throw new FormatException(); } }));
        }
    }

    public static void ACallbackMayAskAnotherWorldOrDisposeItsOwn()
    {
        using (World outer = Load(Dice), inner = Load(Dice))
        {
            var far = new Game { OnAnswer = goal => new[] { Term.Compound("near", "cy") } };
            var game = new Game { OnAnswer = goal => inner.Query(goal, far) };
            Equal(Written(outer.Query(outer.Parse("near(X), near(X)"), game).Select(both => both[1])), "[near(cy)]");
            Throws<ObjectDisposedException>(() => outer.Advance(new Game { OnStart = (ticket, action) => outer.Dispose() }));
        }
    }

    public static void WorldsTickSideBySide()
    {
        Task.WaitAll(Enumerable.Range(0, 4).Select(zone => Task.Factory.StartNew(() =>
        {
            var game = new Game { OnAnswer = goal => new[] { Term.Compound("near", zone) } };
            using (World world = Load(":- host_predicate(near/1).  npc ann steps while(true, [near(N), print(N)])."))
            {
                for (int tick = 0; tick < 300; tick++) Equal(world.Advance(game).Single(one => one.Kind == EventKind.Output).Text, $"{zone}");
            }
        }, TaskCreationOptions.LongRunning)).ToArray());
    }

    public static void AViewLastsUntilTheNextAdvance()
    {
        World world = Load("goal hum track voice steps together([print(la)]).  npc ann.");
        EventView view = world.Advance().Single(one => one.Kind == EventKind.Output);
        Event kept = view.Keep();
        world.Tick();
        Expect(view.Tick == 1 && view.Npc == "ann" && view.Subject == null && view.Diagnostic == null && view.Line == null);
        EventView later = world.Advance()[0];
        Throws<InvalidOperationException>(() => view.Keep(), "Keep()");
        world.Dispose();
        Throws<InvalidOperationException>(() => later.Keep(), "disposed");
        Throws<InvalidOperationException>(() => default(EventView).Keep());
        Expect(kept.Text == "la" && kept.Strand == Term.List("voice", 1) && kept.Json.Contains("output"));
    }

    public static void NarrationComesAsDataInTheChosenLanguage()
    {
        Scripts scripts = Script("action bow(Who) says \"{Who} bows.\".  npc ann steps while(true, do(bow(ann))).");
        scripts.Detail = Detail.Narration;
        using (var world = new World(scripts))
        {
            Func<Event> next = () => world.Tick().Single(one => one.Kind == EventKind.Narrated);
            string file = "msgid \"\"\nmsgstr \"Language: fr\"\nmsgid \"{Who} bows.\"\nmsgstr \"{Who} salue.\"\n";
            Equal(world.SetLanguage("fr.po", System.Text.Encoding.UTF8.GetBytes(file)), "");
            Event said = next();
            Expect(said.Text == "Ann salue." && said.Line.Template == "{Who} bows." && said.Line.Values["Who"] == "ann" && said.Line.Id.Contains("bow-"));
            Expect(world.SetLanguage(null, null).Length == 0 && next().Text == "Ann bows.");
        }
    }

    public static void ExpectationsShowWhatAGameDoesNotProvide()
    {
        using (World world = Load(":- host_predicate(sees/2). :- host_action(walk_to/2). action walk_to(_, _). reaction wake on bell for _ steps sleep(1)."))
        {
            var game = new Game { OnProvides = name => name == "sees" || name == "wlak_to" };
            var missing = world.Expectations.Where(need => need.Text.StartsWith("host_", System.StringComparison.Ordinal) && !game.Provides(need[0][0].Text, (int)need[0][1].Int));
            Equal(Written(missing), "[host_action(walk_to/2)]");
        }
    }
}
