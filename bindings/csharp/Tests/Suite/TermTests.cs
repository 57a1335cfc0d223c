using System;
using System.Linq;
using System.Threading.Tasks;
using Npc;
using static Check;

static class TermTests
{
    public static void EqualTermsAreEqualWhereverTheyWereMade()
    {
        Func<int, Term> numbers = last => Term.List(Enumerable.Range(0, 1000).Append(last).Select(n => (Term)n).ToArray());
        Func<Term> small = () => Term.Compound("at", "ann", Term.List(1, 0.5, Term.String("inn")));
        Term foreign = Task.Factory.StartNew(small, TaskCreationOptions.LongRunning).Result;
        Expect(foreign == small() && foreign.GetHashCode() == small().GetHashCode() && foreign[0] == "ann" && foreign[1][0] == 1);
        Expect(numbers(1) == numbers(1) && numbers(1) != numbers(2));
        Expect((Term)1 != 1.0 && (Term)0.0 != -0.0 && Term.String("a") != "a" && Term.Variable(1) != 1 && Term.List(1, 2) != Term.List(2, 1));
    }

    public static void ShortFormsKeepTheOrderOfTheirArguments()
    {
        Term[] compounds = { Term.Compound("f", 1), Term.Compound("f", 1, 2), Term.Compound("f", 1, 2, 3), Term.Compound("f", 1, 2, 3, 4), Term.Compound("f", 1, 2, 3, 4, 5) };
        Term[] lists = { Term.List(), Term.List(1), Term.List(1, 2), Term.List(1, 2, 3), Term.List(1, 2, 3, 4), Term.List(1, 2, 3, 4, 5) };
        Equal(Written(compounds), "[f(1),f(1,2),f(1,2,3),f(1,2,3,4),f(1,2,3,4,5)]");
        Equal(Written(lists), "[[],[1],[1,2],[1,2,3],[1,2,3,4],[1,2,3,4,5]]");
    }

    public static void AnIdIsAWholeNumberOrAnError()
    {
        ulong id = 9007199254740993, largest = long.MaxValue;
        Equal(Term.List(id, largest).ToString(), "[9007199254740993,9223372036854775807]");
        Throws<OverflowException>(() => Term.Compound("id", largest + 1), "9223372036854775808");
    }

    public static void IntReadsAWholeFloatAndGivesZeroForTheRest()
    {
        Term[] whole = { 8, 8.0, -3.0, -9223372036854775808.0 };
        Equal(Written(whole.Select(term => (Term)term.Int)), "[8,8,-3,-9223372036854775808]");
        Term[] others = { 8.5, 9223372036854775808.0, -1e300, double.NaN, "8", Term.String("8"), Term.Compound("f", 8) };
        Expect(others.All(term => term.Int == 0));
    }

    public static void AFloatIsTheNumberAsItIsWritten()
    {
        Equal(Term.List(0.3f, -12.7f, 2f, 16777216f, 0.001f).ToString(), "[0.3,-12.7,2.0,16777216.0,0.001]");
        Expect((Term)1e11f == 1e11 && (Term)(-0f) == -0.0 && (Term)1.5m == 1.5 && double.IsNaN(((Term)float.NaN).Float));
        var random = new Random(1);
        for (int round = 0; round < 20000; round++)
        {
            float any = BitConverter.ToSingle(BitConverter.GetBytes(random.Next()), 0);
            Equal((float)((Term)any).Float, any);
#if NET
            // Unlike Mono, .NET writes the shortest decimal of a float, and reads a decimal exactly.
            IFormatProvider plain = System.Globalization.CultureInfo.InvariantCulture;
            if (any > 1e-13 && any < 1e21) Equal(((Term)any).Float, double.Parse(any.ToString(plain), plain));
#endif
        }
    }

    public static void TextOfAnyLengthComesBackAsItWent()
    {
        using (World world = Load(""))
        {
            foreach (int length in new[] { 0, 256, 257, 1365, 1366, 4095, 4096, 4097 })
            {
                Term fact = Term.Compound("said", new string('雪', length), Term.String(new string('x', length)), "😀'), halt");
                world.Replace(world.Parse("said(_, _, _)"), fact);
                Equal(world.Query(world.Parse("said(_, _, _)")).Single(), fact);
            }
            Throws<ArgumentException>(() => world.Add(Term.Compound("f", 1, Term.List("a", null))), "null");
            Throws<ArgumentException>(() => world.Add(Term.Compound("f", 1, "a\0b", 2)), "zero");
            Equal(Term.Compound("f", 3).ToString(), "f(3)");
        }
    }

    public static void TheCacheKeepsWhatIsSteadyAndForgetsTheRest()
    {
        int usual = Term.CacheSize;
        Term.CacheSize = 100;
        Action steady = () => Term.Compound("at", "ann", 0.3f), once = () => Term.Compound("at", "bob", "inn");
        steady();
        once();
        for (int changing = 0; changing < 1000; changing++)
        {
            Term.Compound("clock", changing);
            // At first, the cache's own tables may still grow.
            Expect(Garbage(steady) == 0 || changing < 200);
        }
        Expect(Garbage(once) > 0);
        Term.CacheSize = usual;
    }
}
