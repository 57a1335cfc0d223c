// What a world reports: events, plans and queues.

using System;
using System.Collections.Generic;
using System.Linq;

namespace Npc
{
    public enum EventKind
    {
        /// <summary>Any other event, which <see cref="Event.Json"/> describes.</summary>
        Other,
        Output, Error, Halted,
        ActionStarted, ActionDone, ActionFailed, ActionCancelled,
        GoalStarted, GoalDone, GoalFailed, GoalCancelled, GoalSuspended, GoalResumed,
        Spawned, Despawned, Narrated,
    }

    /// <summary>Something that happened in a world.</summary>
    public sealed class Event
    {
        public EventKind Kind { get; }
        public long Tick { get; }
        /// <summary>Whose turn it was, or null.</summary>
        public Term Npc { get; }
        /// <summary>The action or the goal that it is about, or null.</summary>
        public Term Subject { get; }
        /// <summary>The output, the error or the reason for a failure, or null.</summary>
        public string Text { get; }
        /// <summary>The whole event as one line of JSON.</summary>
        public string Json { get; }

        internal Event(IntPtr native)
        {
            Kind = (EventKind)Native.npc_event_kind(native);
            Tick = Native.npc_event_tick(native);
            Npc = Term.Read(Native.npc_event_npc(native));
            Subject = Term.Read(Native.npc_event_subject(native));
            Text = Native.Take(Native.npc_event_text(native));
            Json = Native.Take(Native.npc_event_json(native));
        }
    }

    /// <summary>The cheapest way to some goals, or why there is none.</summary>
    public sealed class Plan
    {
        public bool Found => Actions != null;
        public List<Term> Actions { get; internal set; }
        public double Cost { get; internal set; }
        /// <summary>What stood in the way, if none was found.</summary>
        public string Obstacle { get; internal set; }
    }

    /// <summary>One thing that an NPC is doing or has put aside.</summary>
    public sealed class Queue
    {
        public Term Goal { get; }
        public double Priority { get; }
        /// <summary>The action under way, or null.</summary>
        public Term Action { get; }
        /// <summary>The planned actions that are still to come.</summary>
        public List<Term> Plan { get; }
        /// <summary>The steps that are still to come.</summary>
        public List<Term> Steps { get; }

        internal Queue(Term queue)
        {
            Goal = queue[0];
            Priority = queue[1].Float;
            Action = queue[2].Items().FirstOrDefault();
            Plan = queue[3].Items();
            Steps = queue[4].Items();
        }
    }
}
