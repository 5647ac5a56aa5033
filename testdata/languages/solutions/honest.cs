using System;
using System.IO;
using System.Threading;

class Honest {
    static int Depth(int n) => n == 0 ? 0 : Depth(n - 1) + 1;

    static void Main() {
        var file = Path.GetTempFileName();
        File.WriteAllText(file, new StreamReader("/dev/stdin").ReadLine());
        var n = Depth(int.Parse(File.ReadAllText(file)));
        new Thread(() => Console.WriteLine(n)).Start();
    }
}
