// Directing NPCs and the player, and asking why.

using System.Collections.Generic;

namespace Npc
{
    public sealed partial class World
    {
        public List<Term> Npcs => NativeTerms.Take(Native.npc_world_npcs(world)).Items();
        public bool IsPerforming => Native.Check(Native.npc_world_is_performing(world));

        public void Spawn(Term npc, Term steps = null)
        {
            using (var call = Call.Begin()) Native.Check(Native.npc_world_spawn(world, call.Pass(npc), call.Pass(steps ?? Term.List())));
        }

        /// <summary>Removes an NPC, whose host actions are cancelled on the next tick. Gives false if there was none.</summary>
        public bool Despawn(Term npc)
        {
            using (var call = Call.Begin()) return Native.Check(Native.npc_world_despawn(world, call.Pass(npc)));
        }

        /// <summary>Puts an event in an NPC's sensory buffer, or in every NPC's if it is a variable.</summary>
        public void Notify(Term npc, Term sensed)
        {
            using (var call = Call.Begin()) Native.Check(Native.npc_world_notify(world, call.Pass(npc), call.Pass(sensed)));
        }

        /// <summary>Has an NPC run these steps before anything else.</summary>
        public void Order(Term npc, Term steps)
        {
            using (var call = Call.Begin()) Native.Check(Native.npc_world_order(world, call.Pass(npc), call.Pass(steps)));
        }

        /// <summary>Gives an NPC a turn only once in so many ticks. 1 is the usual pace, and 0 pauses it.</summary>
        public void SetPace(Term npc, uint ticks)
        {
            using (var call = Call.Begin()) Native.Check(Native.npc_world_set_pace(world, call.Pass(npc), ticks));
        }

        /// <summary>An NPC's queues, the highest priority first.</summary>
        public List<Queue> Queues(Term npc)
        {
            using (var call = Call.Begin()) return NativeTerms.Take(Native.npc_world_queues(world, call.Pass(npc))).Items().ConvertAll(queue => new Queue(queue));
        }

        /// <summary>Does an action for the player and gives null, or gives the reason why it is not possible.</summary>
        public Explanation Perform(Term action, IGame game = null)
        {
            using (var call = Call.Begin()) return Native.Check(Native.npc_world_perform(world, call.Pass(game, this), call.Pass(action))) ? null : Explanation.Last();
        }

        /// <summary>The same as <see cref="Perform"/>, with the reason as text.</summary>
        public bool TryPerform(Term action, out string reason, IGame game = null)
        {
            reason = Perform(action, game)?.ToString();
            return reason == null;
        }

        /// <summary>Why an NPC is doing what it does.</summary>
        public Explanation Explain(Term npc)
        {
            using (var call = Call.Begin()) return new Explanation(NativeTerms.Take(Native.npc_world_explain(world, call.Pass(npc))));
        }

        /// <summary>Why an NPC is not following a goal, doing an action or making a condition true.</summary>
        public Explanation ExplainNot(Term npc, Term thing, IGame game = null)
        {
            using (var call = Call.Begin()) return new Explanation(NativeTerms.Take(Native.npc_world_explain_not(world, call.Pass(game, this), call.Pass(npc), call.Pass(thing))));
        }

        /// <summary><see cref="Explain"/> as indented lines.</summary>
        public string Why(Term npc) => Explain(npc).ToString();
        /// <summary><see cref="ExplainNot"/> as indented lines.</summary>
        public string WhyNot(Term npc, Term thing, IGame game = null) => ExplainNot(npc, thing, game).ToString();
    }
}
