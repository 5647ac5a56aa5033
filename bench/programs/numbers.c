// Reads "LINES STYLE" and prints that many lines of ten pseudo-random numbers, 100 bytes a line.
// Styles: p plain, c CRLF, s double spaces, f floats, g the same floats with one more digit.
#include <stdint.h>
#include <stdio.h>

int main(void) {
    static char buffer[1 << 16];
    long lines;
    char style, *end = buffer;
    if (scanf("%ld %c", &lines, &style) != 2) return 1;
    uint64_t state = 1;
    while (lines--) {
        for (int column = 0; column < 10; column++) {
            state = state * 6364136223846793005u + 1442695040888963407u;
            uint32_t value = 100000000 + (state >> 32) % 900000000;
            for (int digit = 8; digit >= 0; digit--, value /= 10) end[digit] = '0' + value % 10;
            if (style == 'f' || style == 'g') end[2] = '.';
            end += 9;
            if (style == 'g') *end++ = '1' + column % 4;
            if (style == 's' && column < 9) *end++ = ' ';
            if (style == 'c' && column == 9) *end++ = '\r';
            *end++ = column < 9 ? ' ' : '\n';
        }
        if (!lines || end - buffer > (long)sizeof buffer - 128) {
            fwrite(buffer, 1, end - buffer, stdout);
            end = buffer;
        }
    }
}
