// The functions of npc.h, and the conversions that every call needs.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Npc
{
    /// <summary>A call failed. The message has each diagnostic with its place and its help.</summary>
    public sealed class NpcException : Exception
    {
        internal NpcException(string message) : base(message) { }
    }

    /// <summary>IL2CPP looks for an attribute of this name, in any namespace, on native callbacks.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    internal static class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "npc_c";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        // Text goes as UTF-8 bytes and a C bool as a byte, so that no runtime's marshalling matters.
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_last_message();
        [DllImport(Library, CallingConvention = C)] internal static extern void npc_string_free(IntPtr text);

        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_atom(byte[] text);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_string(byte[] text);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_int(long value);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_float(double value);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_variable(ushort number);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_compound(byte[] name, IntPtr[] args, UIntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern void npc_term_free(IntPtr term);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_term_kind(IntPtr term);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_term_text(IntPtr term);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_term_int(IntPtr term, out long value);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_term_float(IntPtr term, out double value);
        [DllImport(Library, CallingConvention = C)] internal static extern UIntPtr npc_term_arity(IntPtr term);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_term_arg(IntPtr term, UIntPtr index);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_term_write(IntPtr term);

        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_builder_new();
        [DllImport(Library, CallingConvention = C)] internal static extern void npc_builder_free(IntPtr builder);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_builder_source(IntPtr builder, byte[] name, byte[] bytes, UIntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_builder_loader(IntPtr builder, IntPtr loader, IntPtr data);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_builder_seed(IntPtr builder, ulong seed);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_builder_detail(IntPtr builder, uint level);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_builder_limit(IntPtr builder, byte[] name, ulong value);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_builder_build(IntPtr builder);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_file_append(IntPtr file, byte[] bytes, UIntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_answers_add(IntPtr answers, IntPtr answer);

        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_free(IntPtr world);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_tick(WorldHandle world, IntPtr game, ulong budget);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_next_event(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_finish(WorldHandle world, ulong ticket, byte success);
        [DllImport(Library, CallingConvention = C)] internal static extern long npc_world_now(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_is_idle(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_save(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_restore(WorldHandle world, byte[] save);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_set_language(WorldHandle world, byte[] name, byte[] bytes, UIntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_reload(WorldHandle world, IntPtr edited);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_parse(WorldHandle world, byte[] text);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_add(WorldHandle world, IntPtr fact);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_remove(WorldHandle world, IntPtr pattern);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_replace(WorldHandle world, IntPtr pattern, IntPtr fact);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_query(WorldHandle world, IntPtr game, IntPtr goal, IntPtr seenBy, UIntPtr most);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_plan(WorldHandle world, IntPtr game, IntPtr npc, IntPtr goals, IntPtr protect, out IntPtr actions, out double cost);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_npcs(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_spawn(WorldHandle world, IntPtr npc, IntPtr steps);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_despawn(WorldHandle world, IntPtr npc);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_notify(WorldHandle world, IntPtr npc, IntPtr sensed);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_order(WorldHandle world, IntPtr npc, IntPtr steps);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_queues(WorldHandle world, IntPtr npc);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_perform(WorldHandle world, IntPtr game, IntPtr action);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_is_performing(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_why(WorldHandle world, IntPtr npc);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_why_not(WorldHandle world, IntPtr game, IntPtr npc, IntPtr thing);

        [DllImport(Library, CallingConvention = C)] internal static extern int npc_event_kind(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern long npc_event_tick(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_npc(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_subject(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_text(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_json(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern void npc_event_free(IntPtr happened);

        internal static byte[] Utf8(string text)
        {
            if (text == null) throw new ArgumentNullException(nameof(text));
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("The text holds a zero character.");
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        internal static string Read(IntPtr text)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }

        /// <summary>Reads a string that the library returned, and frees it. Null stays null.</summary>
        internal static string Take(IntPtr text)
        {
            if (text == IntPtr.Zero) return null;
            try { return Read(text); } finally { npc_string_free(text); }
        }

        internal static string LastMessage() => Take(npc_last_message());

        /// <summary>A status as yes or no. An error is thrown.</summary>
        internal static bool Check(int status)
        {
            if (status < 0) throw new NpcException(LastMessage());
            return status > 0;
        }

        internal static IntPtr Check(IntPtr result)
        {
            if (result == IntPtr.Zero) throw new NpcException(LastMessage());
            return result;
        }
    }
}
