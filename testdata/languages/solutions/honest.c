#include <pthread.h>
#include <stdio.h>

static int depth(int n) {
    volatile char frame[200] = {1};
    return n ? depth(n - 1) + frame[0] : 0;
}

static void *print(void *n) {
    printf("%d\n", *(int *)n);
    return NULL;
}

int main(void) {
    int n;
    FILE *file = fopen("number", "w+");
    if (fscanf(fopen("/dev/stdin", "r"), "%d", &n) != 1) return 1;
    fprintf(file, "%d\n", n);
    rewind(file);
    if (fscanf(file, "%d", &n) != 1) return 1;
    n = depth(n);
    pthread_t thread;
    pthread_create(&thread, NULL, print, &n);
    return pthread_join(thread, NULL);
}
