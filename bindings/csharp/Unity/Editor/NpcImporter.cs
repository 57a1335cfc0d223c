using System;
using System.Collections.Generic;
using System.IO;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Npc
{
    /// <summary>Makes an <see cref="NpcScript"/> of a .npc file. It loads the script once, to learn what it includes and to report its mistakes.</summary>
    [ScriptedImporter(1, "npc")]
    public sealed class NpcImporter : ScriptedImporter
    {
        [Tooltip("Turn this off for a file that makes sense only as a part of another script.")]
        public bool reportProblems = true;

        public override void OnImportAsset(AssetImportContext ctx)
        {
            NpcScript script = ScriptableObject.CreateInstance<NpcScript>();
            var scripts = new Scripts { ByteLoader = path => Include(ctx, script, path) };
            // A broken script is an asset too, so that the scenes that use it do not lose it.
            foreach (Diagnostic problem in Problems(scripts.AddBytes(ctx.assetPath, Embed(script, ctx.assetPath))))
            {
                if (!reportProblems) break;
                if (problem.Level == DiagnosticLevel.Error) ctx.LogImportError(problem.ToString(), script);
                else ctx.LogImportWarning(problem.ToString(), script);
            }
            ctx.AddObjectToAsset("script", script);
            ctx.SetMainObject(script);
        }

        static IReadOnlyList<Diagnostic> Problems(Scripts scripts)
        {
            try
            {
                using (var world = new World(scripts)) return world.Notes;
            }
            catch (NpcException failure) when (failure.Diagnostics.Count > 0)
            {
                return failure.Diagnostics;
            }
        }

        static byte[] Include(AssetImportContext ctx, NpcScript script, string path)
        {
            // What is read here ships with the game, so a script may read only assets. The library has resolved each `..`.
            if (!path.StartsWith("Assets/", StringComparison.Ordinal) && !path.StartsWith("Packages/", StringComparison.Ordinal)) return null;
            // This holds for a missing file too, so that making it imports the script again.
            if (path != ctx.assetPath) ctx.DependsOnSourceAsset(path);
            return File.Exists(Path.GetFullPath(path)) ? Embed(script, path) : null;
        }

        static byte[] Embed(NpcScript script, string path)
        {
            // In the editor, GetFullPath knows where a package really is.
            byte[] bytes = File.ReadAllBytes(Path.GetFullPath(path));
            if (!script.sources.Exists(source => source.path == path)) script.sources.Add(new NpcScript.Source { path = path, bytes = bytes });
            return bytes;
        }
    }
}
