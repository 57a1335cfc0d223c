// What a tick reports: as views of what the library holds, and as copies to keep.

using System;
using System.Collections.Generic;

namespace Npc
{
    public enum EventKind
    {
        /// <summary>Any other event, which <see cref="Event.Json"/> describes.</summary>
        Other,
        Output, Error, Halted,
        ActionStarted, ActionDone, ActionFailed, ActionCancelled,
        GoalStarted, GoalDone, GoalFailed, GoalCancelled, GoalSuspended, GoalResumed,
        Spawned, Despawned, Narrated, Note,
    }

    /// <summary>Something that happened in a world.</summary>
    public sealed class Event
    {
        public EventKind Kind { get; }
        public long Tick { get; }
        /// <summary>Whose turn it was, or null.</summary>
        public Term Npc { get; }
        /// <summary>The action or the goal that it is about, or null.</summary>
        public Term Subject { get; }
        /// <summary>Which of the things that its NPC does at once it belongs to, such as <c>[voice, 2]</c>, or null.</summary>
        public Term Strand { get; }
        /// <summary>The output, the error, the note or the reason for a failure, or null.</summary>
        public string Text { get; }
        /// <summary>That of an <see cref="EventKind.Error"/> or a <see cref="EventKind.Note"/>, or null.</summary>
        public Diagnostic Diagnostic { get; }
        /// <summary>The line of an <see cref="EventKind.Narrated"/>, or null.</summary>
        public NarratedLine Line { get; }
        /// <summary>The whole event as one line of JSON.</summary>
        public string Json { get; }

        internal Event(EventView view)
        {
            Kind = view.Kind;
            Tick = view.Tick;
            Npc = view.Npc;
            Subject = view.Subject;
            Strand = view.Strand;
            Text = view.Text;
            Diagnostic = view.Diagnostic;
            Line = view.Line;
            Json = view.Json;
        }
    }

    /// <summary>An <see cref="Event"/> whose parts are copied only when they are read. It lasts until its world's next <see cref="World.Advance"/>.</summary>
    public struct EventView
    {
        readonly EventBatch batch;
        readonly long round;
        readonly IntPtr native;

        internal EventView(EventBatch batch, IntPtr native)
        {
            this.batch = batch;
            round = batch.Round;
            this.native = native;
        }

        /// <inheritdoc cref="Event.Kind"/>
        public EventKind Kind => (EventKind)Read(own => Native.npc_event_kind(own));
        /// <inheritdoc cref="Event.Tick"/>
        public long Tick => Read(own => Native.npc_event_tick(own));
        /// <inheritdoc cref="Event.Npc"/>
        public Term Npc => Read(own => NativeTerms.Read(Native.npc_event_npc(own)));
        /// <inheritdoc cref="Event.Subject"/>
        public Term Subject => Read(own => NativeTerms.Read(Native.npc_event_subject(own)));
        /// <inheritdoc cref="Event.Strand"/>
        public Term Strand => Read(own => NativeTerms.Read(Native.npc_event_strand(own)));
        /// <inheritdoc cref="Event.Text"/>
        public string Text => Read(own => Utf8.Take(Native.npc_event_text(own)));
        /// <inheritdoc cref="Event.Diagnostic"/>
        public Diagnostic Diagnostic => Kind == EventKind.Error || Kind == EventKind.Note ? Read(own => new Diagnostic(NativeTerms.Take(Native.npc_event_diagnostic(own)))) : null;
        /// <inheritdoc cref="Event.Line"/>
        public NarratedLine Line => Kind == EventKind.Narrated ? Read(own => new NarratedLine(own)) : null;
        /// <inheritdoc cref="Event.Json"/>
        public string Json => Read(own => Utf8.Take(Native.npc_event_json(own)));

        /// <summary>A copy that lasts.</summary>
        public Event Keep() => new Event(this);

        T Read<T>(Func<IntPtr, T> part)
        {
            if (batch?.Round != round) throw new InvalidOperationException("The world has advanced or been disposed since this event. Call Keep() on an event that you need later.");
            T value = part(native);
            // The finalizer of a world that was never disposed must not free the event meanwhile.
            GC.KeepAlive(batch);
            return value;
        }
    }

    /// <summary>A line of narration as data, for a voice or a subtitle.</summary>
    public sealed class NarratedLine
    {
        /// <summary>It changes only with the template or the name of the action.</summary>
        public string Id { get; }
        /// <summary>The template as the script has it.</summary>
        public string Template { get; }
        /// <summary>The values of the template's variables, by name.</summary>
        public IReadOnlyDictionary<string, Term> Values { get; }

        internal NarratedLine(IntPtr happened)
        {
            Id = Utf8.Take(Native.npc_event_line_id(happened));
            Template = Utf8.Take(Native.npc_event_line_template(happened));
            var values = new Dictionary<string, Term>();
            foreach (Term pair in NativeTerms.Take(Native.npc_event_line_values(happened)).Items()) values[pair[0].Text] = pair[1];
            Values = values;
        }
    }

    /// <summary>Owns the native events behind some views.</summary>
    internal sealed class EventBatch : IDisposable
    {
        readonly List<IntPtr> natives = new List<IntPtr>();
        readonly List<EventView> views = new List<EventView>();

        ~EventBatch() => Release();

        /// <summary>Grows when the events are freed, which is how a view knows that it is stale.</summary>
        internal long Round { get; private set; }

        /// <summary>Frees the events that it has, and takes those of the world.</summary>
        internal List<EventView> Refill(WorldHandle world)
        {
            Release();
            views.Clear();
            for (IntPtr next; (next = Native.npc_world_next_event(world)) != IntPtr.Zero;)
            {
                natives.Add(next);
                views.Add(new EventView(this, next));
            }
            return views;
        }

        public void Dispose()
        {
            Release();
            GC.SuppressFinalize(this);
        }

        void Release()
        {
            Round++;
            foreach (IntPtr native in natives) Native.npc_event_free(native);
            natives.Clear();
        }
    }
}
