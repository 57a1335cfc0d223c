// Runs every public static method of the classes below. Usage: Suite bindings/sample

using System;
using System.IO;
using System.Linq;
using System.Reflection;

static class Program
{
    static string samples;

    public static byte[] Sample(string name) => File.ReadAllBytes(Path.Combine(samples, name));

    static void Main(string[] args)
    {
        samples = args[0];
        Type[] groups = { typeof(TermTests), typeof(GameTests), typeof(WorldTests), typeof(StealthTests) };
        foreach (MethodInfo test in groups.SelectMany(group => group.GetMethods(BindingFlags.Public | BindingFlags.Static)))
        {
            try
            {
                test.Invoke(null, null);
                Console.WriteLine("ok " + test.Name);
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED {test.Name}: {failure.InnerException}");
                Environment.ExitCode = 1;
            }
        }
    }
}
