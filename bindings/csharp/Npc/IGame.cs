using System.Collections.Generic;

namespace Npc
{
    /// <summary>The parts of a world that the game owns. Its methods must not call that world, except that <see cref="Start"/> may end the action that it is starting.</summary>
    public interface IGame
    {
        /// <summary>Whether it has this host predicate or action. If not, the script stands in.</summary>
        bool Provides(string name, int arity);
        /// <summary>One instance of the goal for each answer to a host predicate. They are read at once, so one list can serve every call, and then nothing is allocated.</summary>
        IEnumerable<Term> Answer(Term goal);
        /// <summary>Starts a host action, whose end is reported with <see cref="World.Finish"/>, <see cref="World.FinishWith"/> or <see cref="World.Fail"/>.</summary>
        void Start(ulong ticket, Term action);
        /// <summary>Stops a host action that is no longer wanted.</summary>
        void Cancel(ulong ticket);
    }
}
