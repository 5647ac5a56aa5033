// Answers each number with the next one, until it reads 0.
#include <stdio.h>

int main(void) {
    long number;
    while (scanf("%ld", &number) == 1 && number) {
        printf("%ld\n", number + 1);
        fflush(stdout);
    }
}
