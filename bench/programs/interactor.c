// In testlib's protocol: asks as many questions as the input file says, one at a time.
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *input = argc > 1 ? fopen(argv[1], "r") : NULL;
    long rounds, answer;
    if (!input || fscanf(input, "%ld", &rounds) != 1) return 3;
    for (long round = 1; round <= rounds; round++) {
        printf("%ld\n", round);
        fflush(stdout);
        if (scanf("%ld", &answer) != 1 || answer != round + 1) return 1;
    }
    puts("0");
}
