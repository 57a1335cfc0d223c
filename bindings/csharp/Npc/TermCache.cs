// Where every term is made. A term that equals a recent one is that one again, so game code can build
// the same facts and answers on each frame and leave no garbage.

using System;
using System.Collections.Generic;

namespace Npc
{
    internal sealed class TermCache
    {
        /// <summary>The most subterms, or characters of text, of a term that is remembered.</summary>
        internal const int Largest = 256;

        // Each thread has its own, so that worlds which tick side by side share no lock.
        [ThreadStatic] static TermCache current;

        /// <summary>The arguments of the terms that are being put together.</summary>
        readonly List<Term> parts = new List<Term>();
        // Terms by their hash. When the young are too many they become the old, and the old that were
        // not used meanwhile are forgotten. So values that keep changing push out none that are steady.
        Dictionary<long, Term> young = new Dictionary<long, Term>(), old = new Dictionary<long, Term>();

        internal static TermCache Current => current ?? (current = new TermCache());

        internal Term Number(TermKind kind, long bits)
        {
            long hash = Mix(Seed(kind), bits);
            Term known = Find(hash, kind);
            return known != null && known.Bits == bits ? known : Keep(new Term(kind, null, bits, Array.Empty<Term>(), hash, 1));
        }

        internal Term Text(TermKind kind, string text)
        {
            long hash = HashOf(kind, text);
            Term known = Find(hash, kind);
            return known != null && known.Text == text ? known : Keep(new Term(kind, text, 0, Array.Empty<Term>(), hash, 1));
        }

        /// <summary>The same for text in a buffer, which becomes a string only if it is new.</summary>
        internal Term Text(TermKind kind, char[] text, int length)
        {
            long hash = Seed(kind);
            for (int index = 0; index < length; index++) hash = Mix(hash, text[index]);
            Term known = Find(hash, kind);
            bool same = known?.Text?.Length == length;
            for (int index = 0; same && index < length; index++) same = known.Text[index] == text[index];
            return same ? known : Text(kind, new string(text, 0, length));
        }

        internal TermCache Push(Term part)
        {
            parts.Add(part);
            return this;
        }

        internal TermCache Push(Term[] more)
        {
            foreach (Term part in more) parts.Add(part);
            return this;
        }

        /// <summary>Takes the last parts that were pushed as the arguments of a term.</summary>
        internal Term Compound(string name, int arity)
        {
            if (arity == 0) return Text(TermKind.Atom, name);
            int first = parts.Count - arity, size = 1;
            long hash = HashOf(TermKind.Compound, name);
            for (int index = first; index < parts.Count; index++)
            {
                // A null argument is an error only when the term goes to the library.
                hash = Mix(hash, parts[index]?.Hash ?? 0);
                size = Math.Min(size + (parts[index]?.Size ?? 0), Largest + 1);
            }
            Term term = Find(hash, TermKind.Compound);
            bool same = term != null && term.Is(name, arity);
            for (int index = 0; same && index < arity; index++) same = term[index] == parts[first + index];
            if (!same)
            {
                var args = new Term[arity];
                parts.CopyTo(first, args, 0, arity);
                term = Keep(new Term(TermKind.Compound, name, 0, args, hash, size));
            }
            parts.RemoveRange(first, arity);
            return term;
        }

        /// <summary>Takes the last parts that were pushed as the items of a list.</summary>
        internal Term List(int count)
        {
            Term rest = Term.List();
            for (; count > 0; count--) rest = Push(rest).Compound(Term.Link, 2);
            return rest;
        }

        Term Find(long hash, TermKind kind)
        {
            Term known;
            if (!young.TryGetValue(hash, out known) && old.TryGetValue(hash, out known)) Keep(known);
            return known?.Kind == kind ? known : null;
        }

        Term Keep(Term term)
        {
            if (term.Size > Largest || term.Text?.Length > Largest) return term;
            if (young.Count >= Term.CacheSize)
            {
                Dictionary<long, Term> forgotten = old;
                forgotten.Clear();
                old = young;
                young = forgotten;
            }
            return young[term.Hash] = term;
        }

        static long HashOf(TermKind kind, string text)
        {
            long hash = Seed(kind);
            foreach (char letter in text ?? "") hash = Mix(hash, letter);
            return hash;
        }

        static long Seed(TermKind kind) => Mix(-1, (long)kind);

        static long Mix(long hash, long value)
        {
            unchecked
            {
                ulong mixed = ((ulong)hash * 0xD6E8FEB86659FD93) ^ (ulong)value;
                mixed = (mixed ^ (mixed >> 32)) * 0x9E3779B97F4A7C15;
                return (long)(mixed ^ (mixed >> 29));
            }
        }
    }
}
