// The functions of npc.h, and how their failures become exceptions.

using System;
using System.Runtime.InteropServices;

namespace Npc
{
    internal static class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        internal const string Library = "__Internal";
#else
        internal const string Library = "npc_c";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

#if NETCOREAPP3_0_OR_GREATER
        static Native() => LibraryResolver.Install();
#endif

        // Text goes as UTF-8 bytes and a C bool as a byte, so that no runtime's marshalling matters.
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_last_message();
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_last_diagnostics();
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_last_explanation();
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_version();
        [DllImport(Library, CallingConvention = C)] internal static extern void npc_string_free(IntPtr text);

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
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_builder_strict(IntPtr builder, byte strict);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_builder_quick(IntPtr builder, byte quick);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_builder_detail(IntPtr builder, uint level);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_builder_limit(IntPtr builder, byte[] name, ulong value);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_builder_build(IntPtr builder);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_file_append(IntPtr file, byte[] bytes, UIntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_answers_add(IntPtr answers, IntPtr answer);

        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_free(IntPtr world);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_tick(WorldHandle world, IntPtr[] game, ulong budget);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_next_event(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_finish(WorldHandle world, ulong ticket, byte success);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_finish_with(WorldHandle world, ulong ticket, IntPtr result, byte[] reason);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_tickets(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern long npc_world_now(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern long npc_world_work(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern long npc_world_tick_work(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_missed(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_searching(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_set_pace(WorldHandle world, IntPtr npc, uint ticks);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_checksum(WorldHandle world, out ulong checksum);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_is_idle(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_save(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_restore(WorldHandle world, byte[] save);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_set_language(WorldHandle world, byte[] name, byte[] bytes, UIntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_reload(WorldHandle world, IntPtr edited);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_extend(WorldHandle world, IntPtr more);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_snapshot(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_rewind(WorldHandle world, SnapshotHandle snapshot);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_snapshot_save(SnapshotHandle snapshot);
        [DllImport(Library, CallingConvention = C)] internal static extern void npc_snapshot_free(IntPtr snapshot);

        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_parse(WorldHandle world, byte[] text);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_add(WorldHandle world, IntPtr fact);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_remove(WorldHandle world, IntPtr pattern);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_replace(WorldHandle world, IntPtr pattern, IntPtr fact);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_change(WorldHandle world, IntPtr removals, IntPtr additions);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_invalidate(WorldHandle world, IntPtr pattern);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_amount(WorldHandle world, IntPtr expression);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_beliefs(WorldHandle world, IntPtr who);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_tell(WorldHandle world, IntPtr[] game, IntPtr speaker, IntPtr hearer, IntPtr fact);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_forget(WorldHandle world, IntPtr who, IntPtr pattern);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_expectations(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_query(WorldHandle world, IntPtr[] game, IntPtr goal, IntPtr seenBy, UIntPtr most);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_plan(WorldHandle world, IntPtr[] game, IntPtr npc, IntPtr goals, IntPtr protect, out IntPtr actions, out double cost);

        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_npcs(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_spawn(WorldHandle world, IntPtr npc, IntPtr steps);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_despawn(WorldHandle world, IntPtr npc);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_move_npc(WorldHandle world, IntPtr npc, WorldHandle to);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_notify(WorldHandle world, IntPtr npc, IntPtr sensed);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_order(WorldHandle world, IntPtr npc, IntPtr steps);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_queues(WorldHandle world, IntPtr npc);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_perform(WorldHandle world, IntPtr[] game, IntPtr action);
        [DllImport(Library, CallingConvention = C)] internal static extern int npc_world_is_performing(WorldHandle world);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_explain(WorldHandle world, IntPtr npc);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_world_explain_not(WorldHandle world, IntPtr[] game, IntPtr npc, IntPtr thing);

        [DllImport(Library, CallingConvention = C)] internal static extern int npc_event_kind(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern long npc_event_tick(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_npc(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_subject(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_strand(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_diagnostic(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_line_id(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_line_template(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_line_values(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_text(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr npc_event_json(IntPtr happened);
        [DllImport(Library, CallingConvention = C)] internal static extern void npc_event_free(IntPtr happened);

        internal static byte Flag(bool value) => value ? (byte)1 : (byte)0;

        internal static string LastMessage() => Utf8.Take(npc_last_message());

        /// <summary>A status as yes or no. An error is thrown.</summary>
        internal static bool Check(int status)
        {
            if (status < 0) throw Failure();
            return status > 0;
        }

        internal static long Check(long count)
        {
            if (count < 0) throw Failure();
            return count;
        }

        internal static IntPtr Check(IntPtr result)
        {
            if (result == IntPtr.Zero) throw Failure();
            return result;
        }

        static NpcException Failure() => new NpcException(LastMessage(), Diagnostic.Last());
    }
}
