// What NPCs are doing and could do: plans, queues and running actions.

using System.Collections.Generic;
using System.Linq;

namespace Npc
{
    /// <summary>The cheapest way to some goals, or why there is none.</summary>
    public sealed class Plan
    {
        public bool Found => Actions != null;
        public List<Term> Actions { get; internal set; }
        public double Cost { get; internal set; }
        /// <summary>What stood in the way, if none was found.</summary>
        public string Obstacle => Explanation?.ToString();
        /// <summary>The same, as a tree with places.</summary>
        public Explanation Explanation { get; internal set; }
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

    /// <summary>A host action that the game has yet to finish.</summary>
    public sealed class RunningAction
    {
        public ulong Ticket { get; }
        public Term Actor { get; }
        public Term Action { get; }

        internal RunningAction(Term ticket)
        {
            Ticket = unchecked((ulong)ticket[0].Int);
            Actor = ticket[1];
            Action = ticket[2];
        }
    }
}
