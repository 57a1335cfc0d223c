// Text to and from the library, which is UTF-8 that ends in a zero byte.

using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Npc
{
    internal static class Utf8
    {
        /// <summary>Text longer than this, such as a save, gets buffers of its own that are not kept.</summary>
        const int Room = 4096;

        [ThreadStatic] static byte[] keptBytes;
        [ThreadStatic] static char[] keptChars;

        /// <summary>The text as bytes, which last until this thread next converts any text.</summary>
        internal static byte[] Lend(string text)
        {
            if (text == null) throw new ArgumentNullException(nameof(text));
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("The text holds a zero character.");
            byte[] bytes = Buffer(ref keptBytes, Encoding.UTF8.GetByteCount(text) + 1);
            bytes[Encoding.UTF8.GetBytes(text, 0, text.Length, bytes, 0)] = 0;
            return bytes;
        }

        /// <summary>Reads text as an atom or a string.</summary>
        internal static Term Read(IntPtr text, TermKind kind)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            byte[] bytes = Buffer(ref keptBytes, length);
            Marshal.Copy(text, bytes, 0, length);
            char[] chars = Buffer(ref keptChars, length);
            return TermCache.Current.Text(kind, chars, Encoding.UTF8.GetChars(bytes, 0, length, chars, 0));
        }

        /// <summary>Reads text that the library returned, and frees it.</summary>
        internal static Term Take(IntPtr text, TermKind kind)
        {
            try { return Read(text, kind); } finally { Native.npc_string_free(text); }
        }

        internal static string Read(IntPtr text) => Read(text, TermKind.Atom).Text;

        /// <summary>Null stays null.</summary>
        internal static string Take(IntPtr text) => text == IntPtr.Zero ? null : Take(text, TermKind.Atom).Text;

        static T[] Buffer<T>(ref T[] kept, int length) => length > Room ? new T[length] : kept ?? (kept = new T[Room]);
    }
}
