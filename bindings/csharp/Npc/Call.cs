// What one call into the library borrows: native terms, and the game or loader behind its callbacks.

using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Npc
{
    /// <summary>The parts of a world that the game owns. Its methods must not call that world.</summary>
    public interface IGame
    {
        /// <summary>Whether it has this host predicate or action. If not, the script stands in.</summary>
        bool Provides(string name, int arity);
        /// <summary>One instance of the goal for each answer to a host predicate.</summary>
        IEnumerable<Term> Answer(Term goal);
        /// <summary>Starts a host action, whose end is reported with <see cref="World.Finish"/>.</summary>
        void Start(ulong ticket, Term action);
        /// <summary>Stops a host action that is no longer wanted.</summary>
        void Cancel(ulong ticket);
    }

    // Ahead-of-time runtimes can only call back into static methods, so each finds its Call through
    // a GCHandle. An exception must not unwind through native code: it is thrown when the call ends.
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

        readonly List<IntPtr> terms = new List<IntPtr>();
        IGame game;
        Func<string, string> loader;
        GCHandle self, table;
        ExceptionDispatchInfo thrown;

        /// <summary>A native term that lasts for this call. Null stays null.</summary>
        internal IntPtr Pass(Term term)
        {
            terms.Add(term == null ? IntPtr.Zero : term.ToNative());
            return terms[terms.Count - 1];
        }

        /// <summary>An NpcGame that lasts for this call. Null stays null.</summary>
        internal IntPtr Pass(IGame game)
        {
            if (game == null) return IntPtr.Zero;
            this.game = game;
            self = GCHandle.Alloc(this);
            IntPtr[] fields = { (IntPtr)self, Address(answer), Address(start), Address(cancel), Address(provides) };
            table = GCHandle.Alloc(fields, GCHandleType.Pinned);
            return table.AddrOfPinnedObject();
        }

        internal void SetLoader(IntPtr builder, Func<string, string> loader)
        {
            this.loader = loader;
            self = GCHandle.Alloc(this);
            Native.Check(Native.npc_builder_loader(builder, Address(load), (IntPtr)self));
        }

        public void Dispose()
        {
            foreach (IntPtr term in terms) Native.npc_term_free(term);
            if (self.IsAllocated) self.Free();
            if (table.IsAllocated) table.Free();
            thrown?.Throw();
        }

        static IntPtr Address<T>(T callback) => Marshal.GetFunctionPointerForDelegate(callback);

        static void Shield(IntPtr data, Action<Call> body)
        {
            var call = (Call)GCHandle.FromIntPtr(data).Target;
            try
            {
                body(call);
            }
            catch (Exception exception)
            {
                call.thrown = call.thrown ?? ExceptionDispatchInfo.Capture(exception);
            }
        }

        [MonoPInvokeCallback(typeof(AnswerCallback))]
        static void OnAnswer(IntPtr data, IntPtr goal, IntPtr answers) => Shield(data, call =>
        {
            foreach (Term one in call.game.Answer(Term.Read(goal))) Native.npc_answers_add(answers, one.ToNative());
        });

        [MonoPInvokeCallback(typeof(StartCallback))]
        static void OnStart(IntPtr data, ulong ticket, IntPtr action) =>
            Shield(data, call => call.game.Start(ticket, Term.Read(action)));

        [MonoPInvokeCallback(typeof(CancelCallback))]
        static void OnCancel(IntPtr data, ulong ticket) => Shield(data, call => call.game.Cancel(ticket));

        [MonoPInvokeCallback(typeof(ProvidesCallback))]
        static byte OnProvides(IntPtr data, IntPtr name, UIntPtr arity)
        {
            bool provided = false;
            Shield(data, call => provided = call.game.Provides(Native.Read(name), (int)arity));
            return provided ? (byte)1 : (byte)0;
        }

        [MonoPInvokeCallback(typeof(LoadCallback))]
        static byte OnLoad(IntPtr data, IntPtr path, IntPtr file)
        {
            string text = null;
            Shield(data, call => text = call.loader(Native.Read(path)));
            if (text == null) return 0;
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            Native.npc_file_append(file, bytes, (UIntPtr)bytes.Length);
            return 1;
        }
    }
}
