// Runs the importer against the stand-ins, in a folder that has the manual's guard.npc, and then plays
// the manual's component with the asset. It writes what the component logs.

using System;
using System.IO;
using System.Linq;
using System.Reflection;
using Npc;
using UnityEditor.AssetImporters;
using static Check;

static class ImporterTests
{
    static AssetImportContext Import(string path, string text, bool reportProblems = true)
    {
        File.WriteAllText(path, text);
        var context = new AssetImportContext { assetPath = path };
        new NpcImporter { reportProblems = reportProblems }.OnImportAsset(context);
        return context;
    }

    static void Main()
    {
        Directory.CreateDirectory("Assets/Town");
        File.WriteAllText("secret.npc", "secret.");
        File.WriteAllText("Assets/cast.csv", "\uFEFFId\r\nAda\r\n");
        File.WriteAllText("Assets/shared.npc", ":- sheet('cast.csv', cast(id)).\nat(Jim, bar).");

        AssetImportContext town = Import("Assets/Town/main.npc", ":- include('../shared.npc').");
        Equal(string.Join(" ", town.Dependencies), "Assets/shared.npc Assets/cast.csv");
        Expect(town.Log.Single().StartsWith("Warning Assets/shared.npc:2:4", StringComparison.Ordinal));

        AssetImportContext broken = Import("Assets/broken.npc", ":- include('missing.npc').\n:- include('../secret.npc').\n:- include('Town/../../secret.npc').");
        Equal(broken.Dependencies.Single(), "Assets/missing.npc");
        Equal(string.Join(" ", broken.Log.Select(line => line.Split(':')[0] + line.Split(':')[1])), "Error Assets/broken.npc1 Error Assets/broken.npc2 Error Assets/broken.npc3");

        // A part that does not load by itself must still bring all that it includes.
        AssetImportContext part = Import("Assets/part.npc", "door leads_to hall.\n:- include('shared.npc').", reportProblems: false);
        Equal(part.Log.Count, 0);
        AssetImportContext guard = Import("Assets/guard.npc", File.ReadAllText("guard.npc"));

        // A built game has none of the files.
        Directory.Delete("Assets", true);
        using (var world = new World(((NpcScript)part.mainObject).AddTo(Script(":- op(700, xfx, leads_to)."))))
        {
            Expect(world.Holds(Term.Compound("cast", "ada")));
            Throws<NpcException>(() => world.Reload(((NpcScript)broken.mainObject).AddTo(new Scripts())), "missing.npc");
        }
        Scripts modded = Script(":- include('mod.npc').");
        modded.ByteLoader = path => path == "mod.npc" ? new[] { (byte)'m', (byte)'.' } : null;
        using (var world = new World(((NpcScript)town.mainObject).AddTo(modded))) Expect(world.Holds("m") && world.Holds(Term.Compound("cast", "ada")));

        Play(guard.mainObject);
    }

    static void Play(UnityEngine.Object script)
    {
        Type type = Type.GetType("Guards", true);
        object component = Activator.CreateInstance(type);
        type.GetField("script").SetValue(component, script);
        Action<string> send = message => type.GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(component, null);
        send("Start");
        for (int frame = 0; frame < 30; frame++) send("FixedUpdate");
        send("OnDestroy");
    }
}
