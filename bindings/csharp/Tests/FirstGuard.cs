// Checks what the manual says of its first guard: that his frames leave no garbage.

using System.IO;
using Npc;
using static Check;

static class FirstGuard
{
    static void Main(string[] args)
    {
        using (World world = Load(File.ReadAllText(args[0])))
        {
            int shouts = 0;
            var castle = new Castle(world, line => shouts += line.Contains("Stop") ? 1 : 0);
            System.Action play = () => { for (int frame = 0; frame < 300; frame++) castle.Update(); };
            play();
            shouts = 0;
            Equal(Garbage(play), 0);
            Expect(shouts > 0);
        }
    }
}
