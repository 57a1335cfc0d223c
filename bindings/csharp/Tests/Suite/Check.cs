using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Npc;

static class Check
{
    public static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new InvalidOperationException($"the check on line {line} failed");
    }

    public static void Equal<T>(T got, T wanted, [CallerLineNumber] int line = 0)
    {
        if (!EqualityComparer<T>.Default.Equals(got, wanted)) throw new InvalidOperationException($"line {line}: got {got}, and not {wanted}");
    }

    public static T Throws<T>(Action action, string words = "", [CallerLineNumber] int line = 0) where T : Exception
    {
        try { action(); } catch (T thrown) when (thrown.Message.Contains(words)) { return thrown; }
        throw new InvalidOperationException($"line {line}: nothing was thrown");
    }

    /// <summary>The bytes that it takes from the managed heap.</summary>
    public static long Garbage(Action action)
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        action();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    public static Scripts Script(string text) => new Scripts().Add("main.npc", text);
    public static World Load(string text) => new World(Script(text));
    public static string Written(IEnumerable<Term> terms) => Term.List(terms.ToArray()).ToString();
}
