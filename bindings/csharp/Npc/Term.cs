// Terms as managed values, copied to and from the library at each call, so that none needs disposing.

using System;
using System.Collections.Generic;

namespace Npc
{
    public enum TermKind { Variable, Int, Float, Atom, String, Compound }

    /// <summary>A value of the language. Text that goes into one is never read as code. Making a term that was made lately allocates nothing.</summary>
    public sealed class Term : IEquatable<Term>
    {
        internal const string Link = "[|]", End = "[]";

        [ThreadStatic] static Stack<Term> uncompared;

        readonly Term[] args;
        /// <summary>A whole number, the number of a variable, or the bits of a float.</summary>
        internal readonly long Bits;
        internal readonly long Hash;
        /// <summary>How many subterms it has, itself included, up to a little over <see cref="TermCache.Largest"/>.</summary>
        internal readonly int Size;

        internal Term(TermKind kind, string text, long bits, Term[] args, long hash, int size)
        {
            Kind = kind;
            Text = text;
            Bits = bits;
            this.args = args;
            Hash = hash;
            Size = size;
        }

        /// <summary>How many recent terms each thread is sure to remember. A steady frame allocates if it uses more than this.</summary>
        public static int CacheSize { get; set; } = 65536;

        public TermKind Kind { get; }
        /// <summary>The text of an atom or a string, or the name of a compound term.</summary>
        public string Text { get; }
        /// <summary>The value of a whole number, even of a float such as 8.0, or the number of a variable. All else gives 0: a float such as 8.5, one beyond 64 bits, an atom, a string or a compound term.</summary>
        public long Int => Kind == TermKind.Float ? Floats.Whole(Float) : Bits;
        /// <summary>The value of any number. All else gives 0.</summary>
        public double Float => Kind == TermKind.Float ? BitConverter.Int64BitsToDouble(Bits) : Kind == TermKind.Int ? Bits : 0;
        public IReadOnlyList<Term> Args => args;
        public Term this[int index] => args[index];
        internal int Arity => args.Length;

        static TermCache Cache => TermCache.Current;

        public static Term Atom(string text) => Cache.Text(TermKind.Atom, text);
        public static Term String(string text) => Cache.Text(TermKind.String, text);
        /// <summary>Within one term, equal numbers are the same variable.</summary>
        public static Term Variable(ushort number = 0) => Cache.Number(TermKind.Variable, number);

        // The short forms spare the caller the array that `params` would allocate.
        public static Term Compound(string name, params Term[] args) => Cache.Push(args).Compound(name, args.Length);
        public static Term Compound(string name, Term a) => Cache.Push(a).Compound(name, 1);
        public static Term Compound(string name, Term a, Term b) => Cache.Push(a).Push(b).Compound(name, 2);
        public static Term Compound(string name, Term a, Term b, Term c) => Cache.Push(a).Push(b).Push(c).Compound(name, 3);
        public static Term Compound(string name, Term a, Term b, Term c, Term d) => Cache.Push(a).Push(b).Push(c).Push(d).Compound(name, 4);
        public static Term Compound(string name, Term a, Term b, Term c, Term d, Term e) => Cache.Push(a).Push(b).Push(c).Push(d).Push(e).Compound(name, 5);

        public static Term List(params Term[] items) => Cache.Push(items).List(items.Length);
        public static Term List() => Atom(End);
        public static Term List(Term a) => Cache.Push(a).List(1);
        public static Term List(Term a, Term b) => Cache.Push(a).Push(b).List(2);
        public static Term List(Term a, Term b, Term c) => Cache.Push(a).Push(b).Push(c).List(3);
        public static Term List(Term a, Term b, Term c, Term d) => Cache.Push(a).Push(b).Push(c).Push(d).List(4);
        public static Term List(Term a, Term b, Term c, Term d, Term e) => Cache.Push(a).Push(b).Push(c).Push(d).Push(e).List(5);

        public static implicit operator Term(string name) => name == null ? null : Atom(name);
        public static implicit operator Term(long value) => Cache.Number(TermKind.Int, value);
        public static implicit operator Term(double value) => Cache.Number(TermKind.Float, BitConverter.DoubleToInt64Bits(value));
        /// <summary>The number as it is written: 0.3f is 0.3, and not 0.30000001192092896.</summary>
        public static implicit operator Term(float value) => Floats.Widen(value);

        /// <summary>A whole number. One above <see cref="long.MaxValue"/> does not fit, and throws <see cref="OverflowException"/>.</summary>
        public static implicit operator Term(ulong value)
        {
            if (value <= long.MaxValue) return (long)value;
            throw new OverflowException($"{value} is above the largest whole number of npc. Pass unchecked((long)id), or the id as text.");
        }

        // Without these, the compiler could not choose between long and ulong for the other numeric types.
        public static implicit operator Term(int value) => (long)value;
        public static implicit operator Term(uint value) => (long)value;
        public static implicit operator Term(ushort value) => (long)value;
        public static explicit operator Term(decimal value) => value == decimal.Truncate(value) ? (Term)(long)value : (Term)(double)value;

        public static bool operator ==(Term one, Term other) => ReferenceEquals(one, null) ? ReferenceEquals(other, null) : one.Equals(other);
        public static bool operator !=(Term one, Term other) => !(one == other);

        public bool Is(string name, int arity) => Kind != TermKind.String && Text == name && args.Length == arity;

        /// <summary>The items of a list.</summary>
        public List<Term> Items()
        {
            var items = new List<Term>();
            for (Term rest = this; rest.Is(Link, 2); rest = rest[1]) items.Add(rest[0]);
            return items;
        }

        /// <summary>Whether the two are identical, as with <c>==</c> in a script. So 1 is not 1.0.</summary>
        public bool Equals(Term other)
        {
            if (ReferenceEquals(this, other)) return true;
            if (!HaveSameTop(this, other)) return false;
            // No walk recurses, as a long list is a deep term.
            Stack<Term> pending = uncompared ?? (uncompared = new Stack<Term>());
            for (Term one = this; ; other = pending.Pop(), one = pending.Pop())
            {
                if (!ReferenceEquals(one, other))
                {
                    if (!HaveSameTop(one, other))
                    {
                        pending.Clear();
                        return false;
                    }
                    for (int index = one.Arity - 1; index >= 0; index--)
                    {
                        pending.Push(one[index]);
                        pending.Push(other[index]);
                    }
                }
                if (pending.Count == 0) return true;
            }
        }

        public override bool Equals(object other) => Equals(other as Term);
        public override int GetHashCode() => Hash.GetHashCode();

        /// <summary>The term as <c>writeq/1</c> writes it.</summary>
        public override string ToString()
        {
            using (var call = Call.Begin()) return Utf8.Take(Native.npc_term_write(call.Pass(this)));
        }

        static bool HaveSameTop(Term one, Term other) =>
            !ReferenceEquals(one, null) && !ReferenceEquals(other, null) && one.Hash == other.Hash
            && one.Kind == other.Kind && one.Bits == other.Bits && one.Text == other.Text && one.Arity == other.Arity;
    }
}
