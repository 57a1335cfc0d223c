// A world: its ticks, its events and its host actions. Most methods are the function of npc.h with the same name.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Npc
{
    internal sealed class WorldHandle : SafeHandle
    {
        internal WorldHandle(IntPtr world) : base(IntPtr.Zero, true) { SetHandle(world); }
        public override bool IsInvalid => handle == IntPtr.Zero;
        protected override bool ReleaseHandle() => Native.npc_world_free(handle) > 0;
    }

    /// <summary>Scripts, the facts that they share, and the NPCs that live by them. A call that fails throws <see cref="NpcException"/>.</summary>
    public sealed partial class World : IDisposable
    {
        readonly WorldHandle world;
        // Tick has a batch of its own, so that it leaves the views of Advance alone.
        readonly EventBatch viewed = new EventBatch(), copied = new EventBatch();

        public World(Scripts scripts)
        {
            world = new WorldHandle(scripts.Build());
            Warnings = TakeNotes();
        }

        /// <summary>The version of the native library, such as "0.1.0".</summary>
        public static string Version => Utf8.Read(Native.npc_version());

        /// <summary>The warnings that loading gave, or the empty string.</summary>
        public string Warnings { get; }
        /// <summary>The warnings and notes, with their places, of loading or of the latest Reload, Extend, Restore, Rewind, MoveNpc or SetLanguage.</summary>
        public IReadOnlyList<Diagnostic> Notes { get; private set; }
        /// <summary>The number of the last tick, or -1 inside a method of the game.</summary>
        public long Now => Native.npc_world_now(world);
        /// <summary>The inferences made so far. Budgets are in the same unit.</summary>
        public long Work => Native.Check(Native.npc_world_work(world));
        /// <summary>The inferences of the last tick.</summary>
        public long TickWork => Native.Check(Native.npc_world_tick_work(world));
        public bool IsIdle => Native.Check(Native.npc_world_is_idle(world));
        /// <summary>The NPCs whose turn a budget has put off.</summary>
        public List<Term> Missed => NativeTerms.Take(Native.npc_world_missed(world)).Items();
        /// <summary>The NPCs whose search for a plan a budget has paused.</summary>
        public List<Term> Searching => NativeTerms.Take(Native.npc_world_searching(world)).Items();
        /// <summary>The host actions that the game has yet to finish, oldest first.</summary>
        public List<RunningAction> Tickets => NativeTerms.Take(Native.npc_world_tickets(world)).Items().ConvertAll(ticket => new RunningAction(ticket));

        public void Dispose()
        {
            world.Dispose();
            viewed.Dispose();
            copied.Dispose();
        }

        /// <summary>
        /// Gives each NPC a turn within the budget (0 is none). With no game, the scripts stand in.
        /// The list and its events last until the next Advance, so that nothing is allocated.
        /// </summary>
        public List<EventView> Advance(IGame game = null, ulong budget = 0)
        {
            GiveTurns(game, budget);
            return viewed.Refill(world);
        }

        /// <summary>The same as <see cref="Advance"/>, with a new list of events that last.</summary>
        public List<Event> Tick(IGame game = null, ulong budget = 0)
        {
            GiveTurns(game, budget);
            return TakeEvents();
        }

        /// <summary>The events made outside a tick. Those not taken come with the next tick's.</summary>
        public List<Event> TakeEvents() => copied.Refill(world).ConvertAll(view => view.Keep());

        /// <summary>Reports the end of a host action. A late or repeated report does nothing, and gives false.</summary>
        public bool Finish(ulong ticket, bool success) => Native.Check(Native.npc_world_finish(world, ticket, Native.Flag(success)));

        /// <summary>Reports success with the action as it turned out, such as <c>roll(ann, 4)</c> for <c>roll(ann, _)</c>.</summary>
        public bool FinishWith(ulong ticket, Term result)
        {
            if (result == null) throw new ArgumentNullException(nameof(result));
            using (var call = Call.Begin()) return Native.Check(Native.npc_world_finish_with(world, ticket, call.Pass(result), null));
        }

        /// <summary>Reports failure with a reason, which events and <see cref="Why"/> then show.</summary>
        public bool Fail(ulong ticket, string reason) => Native.Check(Native.npc_world_finish_with(world, ticket, IntPtr.Zero, Utf8.Lend(reason)));

        void GiveTurns(IGame game, ulong budget)
        {
            using (var call = Call.Begin()) Native.Check(Native.npc_world_tick(world, call.Pass(game, this), budget));
        }

        /// <summary>Keeps what the last call left in <see cref="Notes"/>, and gives it as text.</summary>
        string TakeNotes()
        {
            Notes = Diagnostic.Last();
            return Native.LastMessage();
        }
    }
}
