// Saving a world, and changing its scripts or its language while it runs.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Npc
{
    internal sealed class SnapshotHandle : SafeHandle
    {
        internal SnapshotHandle(IntPtr snapshot) : base(IntPtr.Zero, true) { SetHandle(snapshot); }
        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.npc_snapshot_free(handle);
            return true;
        }
    }

    /// <summary>A world as it was between two ticks. It may outlive its world, and any thread may read it.</summary>
    public sealed class WorldSnapshot : IDisposable
    {
        internal WorldSnapshot(IntPtr snapshot) => Handle = new SnapshotHandle(snapshot);

        internal SnapshotHandle Handle { get; }

        /// <summary>The text that <see cref="World.Save"/> would have given.</summary>
        public string Save() => Utf8.Take(Native.Check(Native.npc_snapshot_save(Handle)));

        public void Dispose() => Handle.Dispose();
    }

    public sealed partial class World
    {
        /// <summary>A hash of all that decides how the world goes on, for peers in lockstep to compare.</summary>
        public ulong Checksum()
        {
            ulong checksum;
            Native.Check(Native.npc_world_checksum(world, out checksum));
            return checksum;
        }

        /// <summary>All that has happened, as JSON. The scripts are not in it.</summary>
        public string Save() => Utf8.Take(Native.Check(Native.npc_world_save(world)));

        /// <summary>Goes on from a save, and says what could not be kept. A damaged one changes nothing.</summary>
        public string Restore(string save)
        {
            Native.Check(Native.npc_world_restore(world, Utf8.Lend(save)));
            return TakeNotes();
        }

        /// <summary>Copies the state of the world, in a small part of the time that <see cref="Save"/> takes.</summary>
        public WorldSnapshot Snapshot() => new WorldSnapshot(Native.Check(Native.npc_world_snapshot(world)));

        /// <summary>As <see cref="Restore"/>, but the numbers of tickets go back too. The game must forget the host actions that began after the snapshot.</summary>
        public string Rewind(WorldSnapshot snapshot)
        {
            Native.Check(Native.npc_world_rewind(world, snapshot.Handle));
            return TakeNotes();
        }

        /// <summary>Moves an NPC with its mind and its facts to another world, and says what could not be kept.</summary>
        public string MoveNpc(Term npc, World to)
        {
            using (var call = Call.Begin()) Native.Check(Native.npc_world_move_npc(world, call.Pass(npc), to.world));
            return TakeNotes();
        }

        /// <summary>Speaks by the bytes of a .po file, or with null in the scripts' own words. Says what is wrong with some entries.</summary>
        public string SetLanguage(string name, byte[] file)
        {
            byte[] native = file == null ? null : Utf8.Lend(name);
            Native.Check(Native.npc_world_set_language(world, native, file, (UIntPtr)(file?.Length ?? 0)));
            return TakeNotes();
        }

        /// <summary>Goes on with edited scripts, and says what could not be kept. <see cref="Notes"/> has the edit's warnings too. A broken edit changes nothing.</summary>
        public string Reload(Scripts edited)
        {
            CheckOpen();
            IntPtr built = edited.Build();
            List<Diagnostic> all = Diagnostic.Last();
            Native.Check(Native.npc_world_reload(world, built));
            all.AddRange(Diagnostic.Last());
            Notes = all;
            return Native.LastMessage();
        }

        /// <summary>Loads more scripts, and gives their warnings. Of their settings, only the loaders are used.</summary>
        public string Extend(Scripts more)
        {
            CheckOpen();
            using (var call = Call.Begin()) Native.Check(Native.npc_world_extend(world, more.Describe(call)));
            return TakeNotes();
        }

        /// <summary>For calls that first make something native, which would leak if the call then threw.</summary>
        void CheckOpen()
        {
            if (world.IsClosed) throw new ObjectDisposedException(nameof(World));
        }
    }
}
