import java.io.File

fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1

fun main() {
    val file = File.createTempFile("number", null)
    file.writeText(File("/dev/stdin").bufferedReader().readLine())
    val n = depth(file.readText().toInt())
    Thread { println(n) }.start()
}
