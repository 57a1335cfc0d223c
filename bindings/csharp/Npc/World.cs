// A world and its settings. Each method is the function of npc.h with the same name.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Npc
{
    /// <summary>Which events are reported. Each level adds to the one before.</summary>
    public enum Detail { Output, Actions, Trace, Narration }

    /// <summary>The sources and settings of a world.</summary>
    public sealed class Scripts
    {
        readonly List<KeyValuePair<string, string>> sources = new List<KeyValuePair<string, string>>();

        /// <summary>Gives the text of an included file, or null to refuse it.</summary>
        public Func<string, string> Loader { get; set; }
        public ulong Seed { get; set; }
        public Detail Detail { get; set; } = Detail.Actions;
        /// <summary>Limits by name, such as <c>turn_work</c>.</summary>
        public Dictionary<string, ulong> Limits { get; } = new Dictionary<string, ulong>();

        /// <summary>Adds a script. Diagnostics call it by this name, and its includes are relative to it.</summary>
        public Scripts Add(string name, string text)
        {
            sources.Add(new KeyValuePair<string, string>(name, text));
            return this;
        }

        internal IntPtr Build()
        {
            using (var call = new Call())
            {
                IntPtr builder = Native.Check(Native.npc_builder_new());
                try
                {
                    foreach (var source in sources)
                    {
                        byte[] text = Encoding.UTF8.GetBytes(source.Value);
                        Native.Check(Native.npc_builder_source(builder, Native.Utf8(source.Key), text, (UIntPtr)text.Length));
                    }
                    foreach (var limit in Limits) Native.Check(Native.npc_builder_limit(builder, Native.Utf8(limit.Key), limit.Value));
                    Native.Check(Native.npc_builder_seed(builder, Seed));
                    Native.Check(Native.npc_builder_detail(builder, (uint)Detail));
                    if (Loader != null) call.SetLoader(builder, Loader);
                }
                catch
                {
                    Native.npc_builder_free(builder);
                    throw;
                }
                return Native.Check(Native.npc_builder_build(builder));
            }
        }
    }

    internal sealed class WorldHandle : SafeHandle
    {
        internal WorldHandle(IntPtr world) : base(IntPtr.Zero, true) { SetHandle(world); }
        public override bool IsInvalid => handle == IntPtr.Zero;
        protected override bool ReleaseHandle() => Native.npc_world_free(handle) > 0;
    }

    /// <summary>Scripts, the facts that they share, and the NPCs that live by them. A call that fails throws <see cref="NpcException"/>.</summary>
    public sealed class World : IDisposable
    {
        readonly WorldHandle world;

        public World(Scripts scripts)
        {
            world = new WorldHandle(scripts.Build());
            Warnings = Native.LastMessage();
        }

        /// <summary>The warnings that loading gave, or the empty string.</summary>
        public string Warnings { get; }
        public long Now => Native.npc_world_now(world);
        public bool IsIdle => Native.Check(Native.npc_world_is_idle(world));
        public bool IsPerforming => Native.Check(Native.npc_world_is_performing(world));
        public List<Term> Npcs => Term.Take(Native.npc_world_npcs(world)).Items();

        public void Dispose() => world.Dispose();

        /// <summary>Gives each NPC a turn within the budget (0 is none). With no game, the scripts stand in.</summary>
        public List<Event> Tick(IGame game = null, ulong budget = 0)
        {
            Ask(call => Native.npc_world_tick(world, call.Pass(game), budget));
            return TakeEvents();
        }

        /// <summary>The events made outside a tick. Those not taken come with the next tick's.</summary>
        public List<Event> TakeEvents()
        {
            var events = new List<Event>();
            for (IntPtr next; (next = Native.npc_world_next_event(world)) != IntPtr.Zero;)
            {
                try { events.Add(new Event(next)); } finally { Native.npc_event_free(next); }
            }
            return events;
        }

        /// <summary>Reports the end of a host action. A late or repeated report does nothing, and gives false.</summary>
        public bool Finish(ulong ticket, bool success) => Native.Check(Native.npc_world_finish(world, ticket, success ? (byte)1 : (byte)0));

        /// <summary>Reads a term. Text from a player belongs in <see cref="Term.Atom"/> instead.</summary>
        public Term Parse(string text) => Term.Take(Native.npc_world_parse(world, Native.Utf8(text)));

        public void Add(Term fact) => Ask(call => Native.npc_world_add(world, call.Pass(fact)));
        public void Remove(Term pattern) => Ask(call => Native.npc_world_remove(world, call.Pass(pattern)));
        public void Replace(Term pattern, Term fact) => Ask(call => Native.npc_world_replace(world, call.Pass(pattern), call.Pass(fact)));

        /// <summary>The answers, each being the goal with its variables' values.</summary>
        public List<Term> Query(Term goal, IGame game = null, Term seenBy = null, uint most = uint.MaxValue) =>
            With(call => Term.Take(Native.npc_world_query(world, call.Pass(game), call.Pass(goal), call.Pass(seenBy), (UIntPtr)most))).Items();

        public Plan Plan(Term npc, Term goals, Term protect = null, IGame game = null) => With(call =>
        {
            IntPtr actions;
            double cost;
            int status = Native.npc_world_plan(world, call.Pass(game), call.Pass(npc), call.Pass(goals), call.Pass(protect), out actions, out cost);
            if (!Native.Check(status)) return new Plan { Obstacle = Native.LastMessage() };
            return new Plan { Actions = Term.Take(actions).Items(), Cost = cost };
        });

        public void Spawn(Term npc, Term steps = null) => Ask(call => Native.npc_world_spawn(world, call.Pass(npc), call.Pass(steps ?? Term.List())));
        public bool Despawn(Term npc) => Ask(call => Native.npc_world_despawn(world, call.Pass(npc)));
        /// <summary>Puts an event in an NPC's sensory buffer, or in every NPC's if it is a variable.</summary>
        public void Notify(Term npc, Term sensed) => Ask(call => Native.npc_world_notify(world, call.Pass(npc), call.Pass(sensed)));
        /// <summary>Has an NPC run these steps before anything else.</summary>
        public void Order(Term npc, Term steps) => Ask(call => Native.npc_world_order(world, call.Pass(npc), call.Pass(steps)));

        /// <summary>An NPC's queues, the highest priority first.</summary>
        public List<Queue> Queues(Term npc) =>
            With(call => Term.Take(Native.npc_world_queues(world, call.Pass(npc)))).Items().ConvertAll(queue => new Queue(queue));

        /// <summary>Does an action for the player, or says why it is not possible.</summary>
        public bool TryPerform(Term action, out string reason, IGame game = null)
        {
            bool done = Ask(call => Native.npc_world_perform(world, call.Pass(game), call.Pass(action)));
            reason = done ? null : Native.LastMessage();
            return done;
        }

        public string Why(Term npc) => With(call => Native.Take(Native.Check(Native.npc_world_why(world, call.Pass(npc)))));
        public string WhyNot(Term npc, Term thing, IGame game = null) =>
            With(call => Native.Take(Native.Check(Native.npc_world_why_not(world, call.Pass(game), call.Pass(npc), call.Pass(thing)))));

        /// <summary>All that has happened, as JSON. The scripts are not in it.</summary>
        public string Save() => Native.Take(Native.Check(Native.npc_world_save(world)));

        /// <summary>Goes on from a save, and says what could not be kept. A damaged one changes nothing.</summary>
        public string Restore(string save)
        {
            Native.Check(Native.npc_world_restore(world, Native.Utf8(save)));
            return Native.LastMessage();
        }

        /// <summary>Speaks by the bytes of a .po file, or with null in the scripts' own words. Says what is wrong with some entries.</summary>
        public string SetLanguage(string name, byte[] file)
        {
            byte[] native = file == null ? null : Native.Utf8(name);
            Native.Check(Native.npc_world_set_language(world, native, file, (UIntPtr)(file?.Length ?? 0)));
            return Native.LastMessage();
        }

        /// <summary>Goes on with edited scripts, and says what could not be kept. A broken edit changes nothing.</summary>
        public string Reload(Scripts edited)
        {
            if (world.IsClosed) throw new ObjectDisposedException(nameof(World));
            Native.Check(Native.npc_world_reload(world, edited.Build()));
            return Native.LastMessage();
        }

        static T With<T>(Func<Call, T> body)
        {
            using (var call = new Call()) return body(call);
        }

        static bool Ask(Func<Call, int> body) => With(call => Native.Check(body(call)));
    }
}
