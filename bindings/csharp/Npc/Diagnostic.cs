// Errors, warnings and reasons, each with the place in a script that it is about.

using System;
using System.Collections.Generic;
using System.Text;

namespace Npc
{
    /// <summary>A call failed. The message has each diagnostic with its place and its help.</summary>
    public sealed class NpcException : Exception
    {
        internal NpcException(string message, List<Diagnostic> diagnostics = null) : base(message)
        {
            Diagnostics = diagnostics ?? new List<Diagnostic>();
        }

        /// <summary>The errors and warnings in the message. It is empty if the call itself was a mistake, such as one with a null term.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }
    }

    public enum DiagnosticLevel { Note, Warning, Error }

    /// <summary>An error, a warning or a note.</summary>
    public sealed class Diagnostic
    {
        readonly Term parts;

        internal Diagnostic(Term parts) => this.parts = parts;

        public DiagnosticLevel Level => parts[0] == "error" ? DiagnosticLevel.Error : parts[0] == "warning" ? DiagnosticLevel.Warning : DiagnosticLevel.Note;
        /// <summary>A name that stays the same between versions, such as <c>missing-full-stop</c>.</summary>
        public string Code => parts[1].Text;
        public string Message => parts[2].Text;
        /// <summary>What to do about it, or the empty string.</summary>
        public string Help => parts[3].Text;
        /// <summary>The name of the script, or the empty string if it has no place.</summary>
        public string File => parts[4].Text;
        /// <summary>Counted from 1, or 0 if it has no place.</summary>
        public int Line => (int)parts[5].Int;
        /// <inheritdoc cref="Line"/>
        public int Column => (int)parts[6].Int;

        public override string ToString() =>
            (Line > 0 ? $"{File}:{Line}:{Column}: " : "") + $"{parts[0].Text}[{Code}]: {Message}" + (Help.Length > 0 ? $"\n  help: {Help}" : "");

        /// <summary>Those that this thread's last call left.</summary>
        internal static List<Diagnostic> Last() => NativeTerms.Take(Native.npc_last_diagnostics()).Items().ConvertAll(one => new Diagnostic(one));
    }

    /// <summary>One line of an answer to "why?" or "why not?", and the lines behind it.</summary>
    public sealed class Explanation
    {
        readonly Term parts;
        List<Explanation> reasons;

        internal Explanation(Term parts) => this.parts = parts;

        public string Text => parts[0].Text;
        /// <inheritdoc cref="Diagnostic.File"/>
        public string File => parts[1].Text;
        /// <inheritdoc cref="Diagnostic.Line"/>
        public int Line => (int)parts[2].Int;
        /// <inheritdoc cref="Diagnostic.Line"/>
        public int Column => (int)parts[3].Int;
        public IReadOnlyList<Explanation> Reasons => reasons ?? (reasons = parts[4].Items().ConvertAll(one => new Explanation(one)));

        /// <summary>The whole tree, as indented lines.</summary>
        public override string ToString()
        {
            var text = new StringBuilder();
            var pending = new Stack<KeyValuePair<Explanation, int>>();
            for (pending.Push(new KeyValuePair<Explanation, int>(this, 0)); pending.Count > 0;)
            {
                int indent = pending.Peek().Value;
                Explanation line = pending.Pop().Key;
                text.Append(indent > 0 ? "\n" : "").Append(' ', indent).Append(line.Text);
                for (int index = line.Reasons.Count - 1; index >= 0; index--) pending.Push(new KeyValuePair<Explanation, int>(line.Reasons[index], indent + 2));
            }
            return text.ToString();
        }

        /// <summary>The one that this thread's last call left for its answer of no.</summary>
        internal static Explanation Last() => new Explanation(NativeTerms.Take(Native.npc_last_explanation()));
    }
}
