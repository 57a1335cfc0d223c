using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using UnityEngine;

[assembly: InternalsVisibleTo("Npc.Editor")]

namespace Npc
{
    /// <summary>An imported .npc file. It holds every file that the script includes too, as a built game has none of them on disk.</summary>
    public sealed class NpcScript : ScriptableObject
    {
        [Serializable]
        internal struct Source
        {
            public string path;
            public byte[] bytes;
        }

        /// <summary>The script itself comes first.</summary>
        [SerializeField, HideInInspector] internal List<Source> sources = new List<Source>();

        /// <summary>Adds the script, and lets it load its includes and sheets. A <see cref="Scripts.ByteLoader"/> that is already set gets the other paths.</summary>
        public Scripts AddTo(Scripts scripts)
        {
            Func<string, byte[]> others = scripts.ByteLoader;
            scripts.ByteLoader = path => sources.Find(source => source.path == path).bytes ?? others?.Invoke(path);
            return scripts.AddBytes(sources[0].path, sources[0].bytes);
        }
    }
}
