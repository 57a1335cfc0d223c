using System;
using System.Collections.Generic;
using Npc;

sealed class Game : IGame
{
    public Func<Term, IEnumerable<Term>> OnAnswer { get; set; } = goal => Array.Empty<Term>();
    public Action<ulong, Term> OnStart { get; set; } = (ticket, action) => { };
    public Action<ulong> OnCancel { get; set; } = ticket => { };
    public Func<string, bool> OnProvides { get; set; } = name => true;

    public bool Provides(string name, int arity) => OnProvides(name);
    public IEnumerable<Term> Answer(Term goal) => OnAnswer(goal);
    public void Start(ulong ticket, Term action) => OnStart(ticket, action);
    public void Cancel(ulong ticket) => OnCancel(ticket);
}
