// Stand-ins for the few types of Unity that the package and the manual use, written from Unity's
// documentation. They are not Unity, and show nothing about what it does.

using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Object { }
    public class MonoBehaviour : Object { }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    [AttributeUsage(AttributeTargets.Field)] public sealed class SerializeField : Attribute { }
    [AttributeUsage(AttributeTargets.Field)] public sealed class HideInInspector : Attribute { }
    [AttributeUsage(AttributeTargets.Field)] public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }

    public static class Debug
    {
        public static void Log(object message) => Console.WriteLine(message);
    }
}

namespace UnityEditor.AssetImporters
{
    [AttributeUsage(AttributeTargets.Class)]
    public sealed class ScriptedImporterAttribute : Attribute
    {
        public ScriptedImporterAttribute(int version, string ext) { }
    }

    public abstract class ScriptedImporter : UnityEngine.Object
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    public sealed class AssetImportContext
    {
        readonly List<UnityEngine.Object> added = new List<UnityEngine.Object>();

        public string assetPath { get; set; }
        public UnityEngine.Object mainObject { get; private set; }
        // These two are for the test to read.
        public List<string> Dependencies { get; } = new List<string>();
        public List<string> Log { get; } = new List<string>();

        public void AddObjectToAsset(string identifier, UnityEngine.Object obj) => added.Add(obj);
        public void SetMainObject(UnityEngine.Object obj) => mainObject = added.Contains(obj) ? obj : null;
        public void DependsOnSourceAsset(string path) => Dependencies.Add(path);
        public void LogImportError(string msg, UnityEngine.Object obj = null) => Log.Add("Error " + msg);
        public void LogImportWarning(string msg, UnityEngine.Object obj = null) => Log.Add("Warning " + msg);
    }
}
