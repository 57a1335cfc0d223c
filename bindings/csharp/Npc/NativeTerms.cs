// Copying terms to and from the library. No walk recurses, as a long list is a deep term.

using System;
using System.Collections.Generic;

namespace Npc
{
    internal sealed class NativeTerms
    {
        /// <summary>A script can share subterms to make a small term whose copy is vast.</summary>
        const int MostParts = 4000000;

        [ThreadStatic] static NativeTerms current;

        // Both walks list the subterms with each parent before its arguments, the last argument first.
        // Taken backwards, that list has every argument ready before its parent.
        readonly Stack<Term> pendingTerms = new Stack<Term>(), listedTerms = new Stack<Term>();
        readonly Stack<IntPtr> pending = new Stack<IntPtr>(), listed = new Stack<IntPtr>(), built = new Stack<IntPtr>();
        IntPtr[] args = new IntPtr[8];

        static NativeTerms Current => current ?? (current = new NativeTerms());

        /// <summary>A native copy, which the caller owns.</summary>
        internal static IntPtr Write(Term term) => Current.CopyOut(term);

        /// <summary>Copies a native term. Null stays null.</summary>
        internal static Term Read(IntPtr native) => native == IntPtr.Zero ? null : Current.CopyIn(native);

        /// <summary>Copies a native term that the library returned, and frees it.</summary>
        internal static Term Take(IntPtr native)
        {
            try { return Read(Native.Check(native)); } finally { Native.npc_term_free(native); }
        }

        IntPtr CopyOut(Term root)
        {
            try
            {
                for (pendingTerms.Push(root); pendingTerms.Count > 0;)
                {
                    Term part = pendingTerms.Pop();
                    if (part == null) throw new ArgumentException("A term has a null argument.");
                    listedTerms.Push(part);
                    for (int index = 0; index < part.Arity; index++) pendingTerms.Push(part[index]);
                }
                while (listedTerms.Count > 0) built.Push(Build(listedTerms.Pop()));
                return Native.Check(built.Pop());
            }
            finally
            {
                pendingTerms.Clear();
                listedTerms.Clear();
                while (built.Count > 0) Native.npc_term_free(built.Pop());
            }
        }

        IntPtr Build(Term part)
        {
            switch (part.Kind)
            {
                case TermKind.Variable: return Native.npc_variable(checked((ushort)part.Int));
                case TermKind.Int: return Native.npc_int(part.Int);
                case TermKind.Float: return Native.npc_float(part.Float);
                case TermKind.String: return Native.npc_string(Utf8.Lend(part.Text));
                default:
                    byte[] name = Utf8.Lend(part.Text);
                    if (args.Length < part.Arity) args = new IntPtr[part.Arity];
                    for (int index = part.Arity - 1; index >= 0; index--) args[index] = built.Pop();
                    return Native.npc_compound(name, args, (UIntPtr)part.Arity);
            }
        }

        Term CopyIn(IntPtr root)
        {
            pending.Clear();
            listed.Clear();
            for (pending.Push(root); pending.Count > 0;)
            {
                if (listed.Count > MostParts) throw new NpcException("A term is too large to copy.");
                IntPtr part = pending.Pop();
                listed.Push(part);
                for (int index = 0, arity = Arity(part); index < arity; index++) pending.Push(Native.npc_term_arg(part, (UIntPtr)index));
            }
            TermCache cache = TermCache.Current;
            while (listed.Count > 1) cache.Push(Rebuild(listed.Pop(), cache));
            return Rebuild(root, cache);
        }

        static Term Rebuild(IntPtr part, TermCache cache)
        {
            var kind = (TermKind)Native.npc_term_kind(part);
            switch (kind)
            {
                case TermKind.Compound: return cache.Compound(Utf8.Take(Native.npc_term_text(part)), Arity(part));
                case TermKind.Atom:
                case TermKind.String: return Utf8.Take(Native.npc_term_text(part), kind);
                case TermKind.Float:
                    double real;
                    Native.Check(Native.npc_term_float(part, out real));
                    return real;
                default:
                    long whole;
                    Native.Check(Native.npc_term_int(part, out whole));
                    return cache.Number(kind, whole);
            }
        }

        static int Arity(IntPtr part) => (int)Native.npc_term_arity(part);
    }
}
