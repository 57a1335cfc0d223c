// A game in C#: a guard walks his round, and stops to challenge a stranger. The game owns his legs
// and his eyes. Usage: mono Host.exe bindings/sample/guard.npc

using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using Npc;

sealed class Host : IGame
{
    int frame, framesLeft;
    ulong walk;

    public bool Provides(string name, int arity) => true;

    public IEnumerable<Term> Answer(Term goal)
    {
        if (goal.Is("sees", 2) && frame >= 3) yield return Term.Compound("sees", "guard", "Zoë");
    }

    public void Start(ulong ticket, Term action)
    {
        walk = ticket;
        framesLeft = 4;
        Console.WriteLine($"game: walking to {action[1]}");
    }

    public void Cancel(ulong ticket)
    {
        if (ticket == walk) framesLeft = 0;
        Console.WriteLine("game: stopping");
    }

    // In Unity this is FixedUpdate, and in Godot _PhysicsProcess.
    void Update(World world)
    {
        frame++;
        if (framesLeft > 0 && --framesLeft == 0) world.Finish(walk, true);
        foreach (Event happened in world.Tick(this, budget: 100000))
        {
            if (happened.Kind == EventKind.Output) Console.Write(happened.Text);
            if (happened.Kind == EventKind.Error) Console.Error.WriteLine(happened.Text);
        }
    }

    static void Main(string[] args)
    {
        Console.OutputEncoding = new UTF8Encoding(false);
        Scripts scripts = new Scripts().Add(args[0], File.ReadAllText(args[0]));
        var game = new Host();

        // Save in the middle of a walk, and go on in a new world.
        string save;
        using (var world = new World(scripts))
        {
            while (game.frame < 6) game.Update(world);
            save = world.Save();
        }
        using (var world = new World(scripts))
        {
            world.Restore(save);
            while (game.frame < 20) game.Update(world);
            foreach (Term answer in world.Query(Term.Compound("at", "guard", Term.Variable())))
            {
                Console.WriteLine($"answer: {answer}");
            }
        }
    }
}
