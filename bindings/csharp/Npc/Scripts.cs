using System;
using System.Collections.Generic;
using System.Text;

namespace Npc
{
    /// <summary>Which events are reported. Output has the fewest, then Actions, Narration and Trace.</summary>
    public enum Detail { Output, Actions, Trace, Narration }

    /// <summary>The sources and settings of a world.</summary>
    public sealed class Scripts
    {
        readonly List<KeyValuePair<string, byte[]>> sources = new List<KeyValuePair<string, byte[]>>();

        /// <summary>Gives the bytes of an included file or a sheet, or null to leave it to <see cref="Loader"/>.</summary>
        public Func<string, byte[]> ByteLoader { get; set; }
        /// <summary>Gives the text of an included file or a sheet, or null to refuse it.</summary>
        public Func<string, string> Loader { get; set; }
        public ulong Seed { get; set; }
        public Detail Detail { get; set; } = Detail.Actions;
        /// <summary>Whether the world refuses facts, events and answers that the scripts do not know.</summary>
        public bool Strict { get; set; }
        /// <summary>Whether a search may give a good plan without proving it the cheapest.</summary>
        public bool Quick { get; set; }
        /// <summary>Limits by name, such as <c>turn_work</c>.</summary>
        public Dictionary<string, ulong> Limits { get; } = new Dictionary<string, ulong>();

        /// <summary>Adds a script. Diagnostics call it by this name, and its includes are relative to it.</summary>
        public Scripts Add(string name, string text) => AddBytes(name, Encoding.UTF8.GetBytes(text));

        /// <summary>Adds a script as the bytes of its file, which the library decodes.</summary>
        public Scripts AddBytes(string name, byte[] file)
        {
            if (file == null) throw new ArgumentNullException(nameof(file));
            sources.Add(new KeyValuePair<string, byte[]>(name, file));
            return this;
        }

        /// <summary>A native world, which the caller owns.</summary>
        internal IntPtr Build()
        {
            using (var call = Call.Begin()) return Native.Check(Native.npc_builder_build(Describe(call)));
        }

        /// <summary>A native builder, which must be consumed within this call.</summary>
        internal IntPtr Describe(Call call)
        {
            IntPtr builder = Native.Check(Native.npc_builder_new());
            try
            {
                foreach (var source in sources) Native.Check(Native.npc_builder_source(builder, Utf8.Lend(source.Key), source.Value, (UIntPtr)source.Value.Length));
                foreach (var limit in Limits) Native.Check(Native.npc_builder_limit(builder, Utf8.Lend(limit.Key), limit.Value));
                Native.Check(Native.npc_builder_seed(builder, Seed));
                Native.Check(Native.npc_builder_detail(builder, (uint)Detail));
                Native.Check(Native.npc_builder_strict(builder, Native.Flag(Strict)));
                Native.Check(Native.npc_builder_quick(builder, Native.Flag(Quick)));
                if (ByteLoader != null || Loader != null) call.SetLoader(builder, Load);
                return builder;
            }
            catch
            {
                Native.npc_builder_free(builder);
                throw;
            }
        }

        byte[] Load(string path)
        {
            byte[] file = ByteLoader?.Invoke(path);
            string text = file == null ? Loader?.Invoke(path) : null;
            return text == null ? file : Encoding.UTF8.GetBytes(text);
        }
    }
}
