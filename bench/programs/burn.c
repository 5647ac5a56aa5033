// Reads "MILLISECONDS ANSWER", uses that much CPU time, and prints the answer.
#include <stdio.h>
#include <time.h>

int main(void) {
    long milliseconds, answer;
    if (scanf("%ld %ld", &milliseconds, &answer) != 2) return 1;
    while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000))
        for (volatile int step = 0; step < 100000; step++) {}
    printf("%ld\n", answer);
}
