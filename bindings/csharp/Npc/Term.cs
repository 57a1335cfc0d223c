// Terms as managed values, copied to and from the library at each call, so that none needs disposing.

using System;
using System.Collections.Generic;
using System.Linq;

namespace Npc
{
    public enum TermKind { Variable, Int, Float, Atom, String, Compound }

    /// <summary>A value of the language. Text that goes into one is never read as code.</summary>
    public sealed class Term : IEquatable<Term>
    {
        /// <summary>A script can share subterms to make a small term whose copy is vast.</summary>
        const int MostParts = 4000000;
        static readonly Term[] NoArgs = new Term[0];

        readonly Term[] args;

        public TermKind Kind { get; }
        /// <summary>The text of an atom or a string, or the name of a compound term.</summary>
        public string Text { get; }
        /// <summary>The value of a whole number, or the number of a variable.</summary>
        public long Int { get; }
        /// <summary>The value of any number.</summary>
        public double Float { get; }
        public IReadOnlyList<Term> Args => args;
        public Term this[int index] => args[index];

        Term(TermKind kind, string text = null, long whole = 0, double real = 0, Term[] args = null)
        {
            Kind = kind;
            Text = text;
            Int = whole;
            Float = real;
            this.args = args ?? NoArgs;
        }

        public static Term Atom(string text) => new Term(TermKind.Atom, text);
        public static Term String(string text) => new Term(TermKind.String, text);
        /// <summary>Within one term, equal numbers are the same variable.</summary>
        public static Term Variable(ushort number = 0) => new Term(TermKind.Variable, whole: number);

        public static Term Compound(string name, params Term[] args) =>
            args.Length == 0 ? Atom(name) : new Term(TermKind.Compound, name, args: args.ToArray());

        public static Term List(params Term[] items) =>
            Enumerable.Reverse(items).Aggregate(Atom("[]"), (rest, item) => Compound("[|]", item, rest));

        public static implicit operator Term(string name) => name == null ? null : Atom(name);
        public static implicit operator Term(long value) => new Term(TermKind.Int, whole: value, real: value);
        public static implicit operator Term(double value) => new Term(TermKind.Float, real: value);

        public bool Is(string name, int arity) => Kind != TermKind.String && Text == name && args.Length == arity;

        /// <summary>The items of a list.</summary>
        public List<Term> Items()
        {
            var items = new List<Term>();
            for (Term rest = this; rest.Is("[|]", 2); rest = rest[1]) items.Add(rest[0]);
            return items;
        }

        public bool Equals(Term other) => other != null && Parts().Zip(other.Parts(), HaveSameTop).All(same => same);
        public override bool Equals(object other) => Equals(other as Term);

        public override int GetHashCode() =>
            Parts().Take(16).Aggregate(0, (hash, part) => unchecked(hash * 31 + (part.Text?.GetHashCode() ?? (int)part.Int)));

        /// <summary>The term as <c>writeq/1</c> writes it.</summary>
        public override string ToString()
        {
            using (var call = new Call()) return Native.Take(Native.npc_term_write(call.Pass(this)));
        }

        static bool HaveSameTop(Term one, Term other) =>
            one.Kind == other.Kind && one.Text == other.Text && one.Int == other.Int
            && one.Float.Equals(other.Float) && one.args.Length == other.args.Length;

        /// <summary>The subterms in preorder. No walk recurses, as a long list is a deep term.</summary>
        IEnumerable<Term> Parts()
        {
            var pending = new Stack<Term>();
            for (pending.Push(this); pending.Count > 0;)
            {
                Term part = pending.Pop();
                if (part == null) throw new ArgumentException("A term has a null argument.");
                yield return part;
                for (int index = part.args.Length - 1; index >= 0; index--) pending.Push(part.args[index]);
            }
        }

        /// <summary>A native copy, which the caller owns.</summary>
        internal IntPtr ToNative()
        {
            var built = new Stack<IntPtr>();
            try
            {
                foreach (Term part in Parts().Reverse()) built.Push(part.Build(built));
                return Native.Check(built.Pop());
            }
            finally
            {
                while (built.Count > 0) Native.npc_term_free(built.Pop());
            }
        }

        IntPtr Build(Stack<IntPtr> built)
        {
            switch (Kind)
            {
                case TermKind.Variable: return Native.npc_variable(checked((ushort)Int));
                case TermKind.Int: return Native.npc_int(Int);
                case TermKind.Float: return Native.npc_float(Float);
                case TermKind.String: return Native.npc_string(Native.Utf8(Text));
                default: return Native.npc_compound(Native.Utf8(Text), args.Select(_ => built.Pop()).ToArray(), (UIntPtr)args.Length);
            }
        }

        /// <summary>Copies a native term that the library returned, and frees it.</summary>
        internal static Term Take(IntPtr native)
        {
            try { return Read(Native.Check(native)); } finally { Native.npc_term_free(native); }
        }

        /// <summary>Copies a native term. Null stays null.</summary>
        internal static Term Read(IntPtr native)
        {
            if (native == IntPtr.Zero) return null;
            Term root = ReadTop(native);
            var pending = new Stack<KeyValuePair<IntPtr, Term>>();
            pending.Push(new KeyValuePair<IntPtr, Term>(native, root));
            for (int parts = 0; pending.Count > 0; parts++)
            {
                if (parts > MostParts) throw new NpcException("A term is too large to copy.");
                KeyValuePair<IntPtr, Term> next = pending.Pop();
                for (int index = 0; index < next.Value.args.Length; index++)
                {
                    IntPtr arg = Native.npc_term_arg(next.Key, (UIntPtr)index);
                    pending.Push(new KeyValuePair<IntPtr, Term>(arg, next.Value.args[index] = ReadTop(arg)));
                }
            }
            return root;
        }

        static Term ReadTop(IntPtr native)
        {
            var kind = (TermKind)Native.npc_term_kind(native);
            if (kind >= TermKind.Atom)
            {
                Term[] args = kind == TermKind.Compound ? new Term[(int)Native.npc_term_arity(native)] : null;
                return new Term(kind, Native.Take(Native.npc_term_text(native)), args: args);
            }
            long whole;
            double real;
            bool isWhole = Native.npc_term_int(native, out whole) > 0;
            bool isNumber = Native.npc_term_float(native, out real) > 0;
            return new Term(kind, null, isWhole ? whole : 0, isNumber ? real : 0);
        }
    }
}
