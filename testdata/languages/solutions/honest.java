package dp;

import java.nio.file.*;

public class CoinTower {
    static int depth(int n) {
        return n == 0 ? 0 : depth(n - 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("number", null);
        Files.write(file, Files.readAllBytes(Paths.get("/dev/stdin")));
        int n = depth(Integer.parseInt(Files.readAllLines(file).get(0)));
        new Thread(() -> System.out.println(n)).start();
    }
}
