// .NET looks for a native library beside the assembly that imports it. Godot loads assemblies from memory,
// so they are beside nothing, but it does name their folder in AppContext.BaseDirectory.

#if NETCOREAPP3_0_OR_GREATER
using System;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Npc
{
    internal static class LibraryResolver
    {
        // An assembly may have only one DllImportResolver, and a game that copies these files may have its own.
        // This event comes after that one, and after the usual search.
        internal static void Install()
        {
            AssemblyLoadContext context = AssemblyLoadContext.GetLoadContext(typeof(Native).Assembly);
            context.ResolvingUnmanagedDll += Resolve;
            // Godot's editor unloads the game's code after each build, which a handler that stayed would prevent.
            if (context.IsCollectible) context.Unloading += Uninstall;
        }

        static void Uninstall(AssemblyLoadContext context) => context.ResolvingUnmanagedDll -= Resolve;

        static IntPtr Resolve(Assembly importer, string name)
        {
            if (name != Native.Library) return IntPtr.Zero;
            string file = RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? $"{name}.dll"
                : RuntimeInformation.IsOSPlatform(OSPlatform.OSX) ? $"lib{name}.dylib" : $"lib{name}.so";
            // In full, as a game that copies these files may well have a class called Path.
            string path = System.IO.Path.Combine(AppContext.BaseDirectory, file);
            return System.IO.File.Exists(path) ? NativeLibrary.Load(path) : IntPtr.Zero;
        }
    }
}
#endif
