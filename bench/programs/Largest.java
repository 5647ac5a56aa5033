import java.io.*;
import java.util.*;

public class Largest {
    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        long[] values = new long[Integer.parseInt(input.readLine())];
        StringTokenizer words = new StringTokenizer(input.readLine());
        for (int index = 0; index < values.length; index++) values[index] = Long.parseLong(words.nextToken());
        Arrays.sort(values);
        System.out.println(values[values.length - 1]);
    }
}
