// Runs a .NET program as Godot 4 runs a game's code, and then unloads it as Godot's editor does.
// Usage: Godot PROGRAM.dll

using System;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

sealed class Launcher : AssemblyLoadContext
{
    readonly string folder;

    Launcher(string folder) : base(isCollectible: true) => this.folder = folder;

    protected override Assembly Load(AssemblyName name)
    {
        string path = Path.Combine(folder, name.Name + ".dll");
        if (!File.Exists(path)) return null;
        Assembly loaded = LoadFromStream(new MemoryStream(File.ReadAllBytes(path)));
        if (loaded.Location.Length > 0) throw new InvalidOperationException($"{name} knows where it is");
        // A game's own resolver must not clash with the wrapper's.
        NativeLibrary.SetDllImportResolver(loaded, (library, importer, search) => IntPtr.Zero);
        return loaded;
    }

    static void Main(string[] args)
    {
        string program = Path.GetFullPath(args[0]);
        try
        {
            Run(program);
            throw new InvalidOperationException("the library was found without the resolver, so this test shows nothing");
        }
        catch (TargetInvocationException failure) when (failure.InnerException is DllNotFoundException) { }

        AppContext.SetData("APP_CONTEXT_BASE_DIRECTORY", Path.GetDirectoryName(program) + Path.DirectorySeparatorChar);
        WeakReference context = Run(program);
        for (int round = 0; context.IsAlive; round++)
        {
            if (round == 20) throw new InvalidOperationException("the game's code cannot be unloaded");
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Run(string program)
    {
        var context = new Launcher(Path.GetDirectoryName(program));
        Assembly game = context.LoadFromAssemblyName(new AssemblyName(Path.GetFileNameWithoutExtension(program)));
        game.EntryPoint.Invoke(null, new object[] { Array.Empty<string>() });
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }
}
