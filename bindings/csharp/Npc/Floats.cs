using System;

namespace Npc
{
    internal static class Floats
    {
        /// <summary>The powers of ten that a double holds exactly.</summary>
        static readonly double[] Tens =
        {
            1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
            1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
        };

        /// <summary>
        /// The shortest decimal that gives this float again. Going through text would allocate, and runtimes
        /// write floats differently. A float outside the range of the powers keeps its exact value.
        /// </summary>
        internal static double Widen(float value)
        {
            double exact = value, size = Math.Abs(exact);
            if (!(size > 1e-13 && size < 1e21)) return exact;
            for (int places = -(int)Math.Log10(size) - 1; places < Tens.Length; places++)
            {
                double scale = Tens[Math.Abs(places)];
                double rounded = places < 0 ? Math.Round(exact / scale) * scale : Math.Round(exact * scale) / scale;
                if ((float)rounded == value) return rounded;
            }
            return exact;
        }

        /// <summary>The long that equals it, or else 0. A cast from beyond the range differs between runtimes.</summary>
        public static long Whole(double value) => value >= long.MinValue && value < -(double)long.MinValue && value % 1 == 0 ? (long)value : 0;
    }
}
