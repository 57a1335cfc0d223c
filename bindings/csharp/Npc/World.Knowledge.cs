// What a world knows: facts, beliefs, queries and plans.

using System;
using System.Collections.Generic;

namespace Npc
{
    public sealed partial class World
    {
        /// <summary>All that the scripts expect of the game, such as <c>event(noise/1)</c> and <c>host_action(walk_to/2)</c>.</summary>
        public List<Term> Expectations => NativeTerms.Take(Native.npc_world_expectations(world)).Items();

        /// <summary>Reads a term. Text from a player belongs in <see cref="Term.Atom"/> instead.</summary>
        public Term Parse(string text) => NativeTerms.Take(Native.npc_world_parse(world, Utf8.Lend(text)));

        /// <summary>Adds a fact, unless it is there.</summary>
        public void Add(Term fact)
        {
            using (var call = Call.Begin()) Native.Check(Native.npc_world_add(world, call.Pass(fact)));
        }

        /// <summary>Removes every fact that matches.</summary>
        public void Remove(Term pattern)
        {
            using (var call = Call.Begin()) Native.Check(Native.npc_world_remove(world, call.Pass(pattern)));
        }

        /// <summary>Puts a fact in the place of those that match.</summary>
        public void Replace(Term pattern, Term fact)
        {
            using (var call = Call.Begin()) Native.Check(Native.npc_world_replace(world, call.Pass(pattern), call.Pass(fact)));
        }

        /// <summary>Removes the matches of one <see cref="Term.List()"/> and adds the facts of another: all of it, or on failure none.</summary>
        public void Change(Term removals, Term additions)
        {
            using (var call = Call.Begin()) Native.Check(Native.npc_world_change(world, call.Pass(removals), call.Pass(additions)));
        }

        /// <summary>Says that the game may now answer differently the goals of a <c>stable</c> host predicate that match.</summary>
        public void Invalidate(Term pattern)
        {
            using (var call = Call.Begin()) Native.Check(Native.npc_world_invalidate(world, call.Pass(pattern)));
        }

        /// <summary>The value of a quantity such as <c>coins(abe)</c>, or of any arithmetic expression.</summary>
        public Term Amount(Term expression)
        {
            using (var call = Call.Begin()) return NativeTerms.Take(Native.npc_world_amount(world, call.Pass(expression)));
        }

        /// <summary>What a character believes, oldest first, each as <c>believes(Who, Fact, Source, Date)</c>.</summary>
        public List<Term> Beliefs(Term who)
        {
            using (var call = Call.Begin()) return NativeTerms.Take(Native.npc_world_beliefs(world, call.Pass(who))).Items();
        }

        /// <summary>Passes on news, and says whether the hearer took it. With one name for both, it plants a belief.</summary>
        public bool Tell(Term speaker, Term hearer, Term fact, IGame game = null)
        {
            using (var call = Call.Begin()) return Native.Check(Native.npc_world_tell(world, call.Pass(game, this), call.Pass(speaker), call.Pass(hearer), call.Pass(fact)));
        }

        /// <summary>Drops the beliefs that match, of each character that matches.</summary>
        public void Forget(Term who, Term pattern)
        {
            using (var call = Call.Begin()) Native.Check(Native.npc_world_forget(world, call.Pass(who), call.Pass(pattern)));
        }

        /// <summary>The answers, each being the goal with its variables' values.</summary>
        public List<Term> Query(Term goal, IGame game = null, Term seenBy = null, uint most = uint.MaxValue) => Answers(goal, game, seenBy, most).Items();

        /// <summary>Whether the goal has an answer.</summary>
        public bool Holds(Term goal, IGame game = null, Term seenBy = null) => Answers(goal, game, seenBy, 1).Arity > 0;

        public Plan Plan(Term npc, Term goals, Term protect = null, IGame game = null)
        {
            using (var call = Call.Begin())
            {
                IntPtr actions;
                double cost;
                int status = Native.npc_world_plan(world, call.Pass(game, this), call.Pass(npc), call.Pass(goals), call.Pass(protect), out actions, out cost);
                if (!Native.Check(status)) return new Plan { Explanation = Explanation.Last() };
                return new Plan { Actions = NativeTerms.Take(actions).Items(), Cost = cost };
            }
        }

        Term Answers(Term goal, IGame game, Term seenBy, uint most)
        {
            using (var call = Call.Begin()) return NativeTerms.Take(Native.npc_world_query(world, call.Pass(game, this), call.Pass(goal), call.Pass(seenBy), (UIntPtr)most));
        }
    }
}
