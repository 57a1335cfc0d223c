// What one call into the library borrows: native terms, and the game or loader behind its callbacks.

using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Npc
{
    /// <summary>IL2CPP looks for an attribute of this name, in any namespace, on native callbacks.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    // Ahead-of-time runtimes can only call back into static methods. The library calls back on the caller's
    // thread, so each finds its Call there. An exception must not unwind through native code: it is thrown
    // when the call ends.
    internal sealed class Call : IDisposable
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate void AnswerCallback(IntPtr data, IntPtr goal, IntPtr answers);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate void StartCallback(IntPtr data, ulong ticket, IntPtr action);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate void CancelCallback(IntPtr data, ulong ticket);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate byte ProvidesCallback(IntPtr data, IntPtr name, UIntPtr arity);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)] delegate byte LoadCallback(IntPtr data, IntPtr path, IntPtr file);

        // These fields keep the delegates from being collected while native code has their addresses.
        static readonly AnswerCallback answer = OnAnswer;
        static readonly StartCallback start = OnStart;
        static readonly CancelCallback cancel = OnCancel;
        static readonly ProvidesCallback provides = OnProvides;
        static readonly LoadCallback load = OnLoad;
        /// <summary>The fields of an NpcGame.</summary>
        static readonly IntPtr[] callbacks = { IntPtr.Zero, Address(answer), Address(start), Address(cancel), Address(provides) };

        // Calls nest, as when a callback writes a term. A thread keeps a Call for each depth, under an idle root.
        [ThreadStatic] static Call current;

        readonly List<IntPtr> terms = new List<IntPtr>();
        Call outer, inner;
        World world;
        IGame game;
        Func<string, byte[]> loader;
        ExceptionDispatchInfo thrown;

        internal static Call Begin()
        {
            Call outer = current ?? new Call();
            return current = outer.inner ?? (outer.inner = new Call { outer = outer });
        }

        /// <summary>A native term that lasts for this call. Null stays null.</summary>
        internal IntPtr Pass(Term term)
        {
            if (term == null) return IntPtr.Zero;
            terms.Add(NativeTerms.Write(term));
            return terms[terms.Count - 1];
        }

        /// <summary>An NpcGame that lasts for this call. Null stays null.</summary>
        internal IntPtr[] Pass(IGame game, World world)
        {
            this.game = game;
            this.world = world;
            return game == null ? null : callbacks;
        }

        internal void SetLoader(IntPtr builder, Func<string, byte[]> loader)
        {
            this.loader = loader;
            Native.Check(Native.npc_builder_loader(builder, Address(load), IntPtr.Zero));
        }

        public void Dispose()
        {
            foreach (IntPtr term in terms) Native.npc_term_free(term);
            terms.Clear();
            ExceptionDispatchInfo first = thrown;
            world = null;
            game = null;
            loader = null;
            thrown = null;
            current = outer;
            first?.Throw();
        }

        static IntPtr Address<T>(T callback) => Marshal.GetFunctionPointerForDelegate(callback);

        static void Defer(Exception exception) => current.thrown = current.thrown ?? ExceptionDispatchInfo.Capture(exception);

        [MonoPInvokeCallback(typeof(AnswerCallback))]
        static void OnAnswer(IntPtr data, IntPtr goal, IntPtr answers)
        {
            try
            {
                IEnumerable<Term> all = current.game.Answer(NativeTerms.Read(goal));
                if (all == null) throw new InvalidOperationException($"Answer gave null for {NativeTerms.Read(goal)}. For no answers, give an empty list.");
                var list = all as IReadOnlyList<Term>;
                // Going by index needs no enumerator on the heap.
                if (list != null) for (int index = 0; index < list.Count; index++) Add(answers, list[index]);
                else foreach (Term one in all) Add(answers, one);
            }
            catch (Exception exception) { Defer(exception); }
        }

        static void Add(IntPtr answers, Term one) => Native.Check(Native.npc_answers_add(answers, NativeTerms.Write(one)));

        [MonoPInvokeCallback(typeof(StartCallback))]
        static void OnStart(IntPtr data, ulong ticket, IntPtr action)
        {
            try { current.game.Start(ticket, NativeTerms.Read(action)); }
            catch (Exception exception)
            {
                Defer(exception);
                // Nobody would finish the action, and its NPC would wait for ever.
                try { current.world.Fail(ticket, "the game threw " + exception.GetType().Name); }
                catch (Exception another) { Defer(another); }
            }
        }

        [MonoPInvokeCallback(typeof(CancelCallback))]
        static void OnCancel(IntPtr data, ulong ticket)
        {
            try { current.game.Cancel(ticket); }
            catch (Exception exception) { Defer(exception); }
        }

        [MonoPInvokeCallback(typeof(ProvidesCallback))]
        static byte OnProvides(IntPtr data, IntPtr name, UIntPtr arity)
        {
            try { return Native.Flag(current.game.Provides(Utf8.Read(name), (int)arity)); }
            catch (Exception exception) { Defer(exception); }
            return 0;
        }

        [MonoPInvokeCallback(typeof(LoadCallback))]
        static byte OnLoad(IntPtr data, IntPtr path, IntPtr file)
        {
            try
            {
                byte[] bytes = current.loader(Utf8.Read(path));
                return Native.Flag(bytes != null && Native.Check(Native.npc_file_append(file, bytes, (UIntPtr)bytes.Length)));
            }
            catch (Exception exception) { Defer(exception); }
            return 0;
        }
    }
}
