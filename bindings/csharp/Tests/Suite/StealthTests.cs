// Games with the script that every engine runs.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Npc;
using static Check;

static class StealthTests
{
    static World Stealth() => new World(new Scripts { Strict = true }.AddBytes("stealth.npc", Program.Sample("stealth.npc")));

    public static void TheStoryIsTheSameAsInOtherEngines()
    {
        using (World world = Stealth())
        {
            var said = new StringBuilder();
            bool inView = false;
            ulong running = 0;
            Term doing = null;
            var game = new Game
            {
                OnAnswer = goal => inView ? new[] { Term.Compound("sees", "ash", "thief") } : Array.Empty<Term>(),
                OnStart = (ticket, action) => { running = ticket; doing = action; },
                OnCancel = ticket => { if (ticket == running) doing = null; },
            };
            // Ticks until the guard has begun this action, and lets every other one succeed.
            Action<string> until = text =>
            {
                for (int tick = 0; doing != world.Parse(text); tick++)
                {
                    Expect(tick < 100);
                    if (doing != null) world.Finish(running, true);
                    doing = null;
                    foreach (EventView happened in world.Advance(game))
                    {
                        if (happened.Kind == EventKind.Output || happened.Kind == EventKind.Error) said.Append(happened.Text);
                    }
                }
            };
            world.Add(Term.Compound("post", "ash", "gate"));
            world.Add(Term.Compound("post", "ash", "tower"));
            world.Spawn("ash");
            until("walk_to(ash, tower)");
            world.Notify("ash", Term.Compound("noise", "well"));
            until("walk_to(ash, well)");
            until("walk_to(ash, gate)");
            inView = true;
            until("chase(ash, thief)");
            inView = false;
            world.Finish(running, false);
            until("walk_to(ash, tower)");
            inView = true;
            until("chase(ash, thief)");
            until("walk_to(ash, gate)");
            Equal(said.ToString(), Encoding.UTF8.GetString(Program.Sample("stealth.out")));
        }
    }

    public static void ASteadyFrameOfManyGuardsAllocatesNothing()
    {
        using (World world = Stealth())
        {
            world.Extend(new Scripts().Add("more.npc", ":- dynamic health/2, place/2.  caught(cat)."));
            var castle = new Castle(world, 200);
            Action play = () => { for (int frame = 0; frame < 20; frame++) castle.Update(); };
            Expect(Garbage(play) > 0);
            play();
            int[] before = castle.Counts();
            // A collection must not empty the cache.
            GC.Collect();
            Equal(Garbage(play), 0);
            Expect(castle.Counts().Zip(before, (after, then) => after - then).All(count => count >= 200));
        }
    }

    /// <summary>Guards that are named by numbers and walk between positions. It builds each term where it needs it.</summary>
    sealed class Castle : IGame
    {
        readonly World world;
        readonly ulong[] walks;
        readonly List<Term> answers = new List<Term>();
        int asked, started, arrived;

        public Castle(World world, int guards)
        {
            this.world = world;
            walks = new ulong[guards];
            for (int guard = 0; guard < guards; guard++)
            {
                world.Add(Term.Compound("post", guard, Term.Compound("spot", guard * 0.1f, 2.5f)));
                world.Add(Term.Compound("post", guard, "Große Halle"));
                world.Spawn(guard);
            }
        }

        public int[] Counts() => new[] { asked, started, arrived };

        public bool Provides(string name, int arity) => name == "sees" || name == "walk_to";

        public IEnumerable<Term> Answer(Term goal)
        {
            asked++;
            answers.Clear();
            if (goal.Is("sees", 2)) answers.Add(Term.Compound("sees", goal[0], "cat"));
            return answers;
        }

        public void Start(ulong ticket, Term action)
        {
            started++;
            walks[action[0].Int] = ticket;
        }

        public void Cancel(ulong ticket) { }

        public void Update()
        {
            for (int guard = 0; guard < walks.Length; guard++)
            {
                world.Replace(Term.Compound("health", guard, Term.Variable()), Term.Compound("health", guard, 0.3f));
                world.Replace(Term.Compound("place", guard, Term.Variable()), Term.Compound("place", guard, Term.List(guard, 1.5, Term.String("yard"))));
                if (walks[guard] != 0) world.Finish(walks[guard], true);
                walks[guard] = 0;
            }
            Expect(world.Holds(Term.Compound("caught", "cat")) && world.Amount(Term.Compound("+", 1, 2)) == 3);
            foreach (EventView happened in world.Advance(this, budget: 1000000))
            {
                Expect(happened.Kind != EventKind.Error);
                if (happened.Kind == EventKind.ActionDone && happened.Subject[0] == happened.Npc) arrived++;
            }
        }
    }
}
