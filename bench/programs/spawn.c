// spawn JOBS COUNT FOLDER PROGRAM: the least that any judge does. Runs PROGRAM on FOLDER/1.in to
// FOLDER/COUNT.in, reads what it prints and waits for it. Prints the sum of the answers.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct shared {
    atomic_long taken, sum;
};

static long answer(const char *path, char **command) {
    int input = open(path, O_RDONLY | O_CLOEXEC), output[2], status;
    if (input < 0 || pipe2(output, O_CLOEXEC)) exit(1);
    pid_t child = vfork();
    if (child == 0) {
        dup2(input, 0);
        dup2(output[1], 1);
        execv(command[0], command);
        _exit(127);
    }
    close(input);
    close(output[1]);
    char text[64] = {0};
    ssize_t size = 0, more;
    while ((more = read(output[0], text + size, sizeof text - 1 - size)) > 0) size += more;
    close(output[0]);
    if (child < 0 || waitpid(child, &status, 0) < 0 || status) exit(1);
    return atol(text);
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    long jobs = atol(argv[1]), count = atol(argv[2]), number;
    struct shared *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return 1;
    int is_helper = 0;
    for (long job = 1; job < jobs && job < count && !is_helper; job++) is_helper = fork() == 0;
    while ((number = ++shared->taken) <= count) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%ld.in", argv[3], number);
        shared->sum += answer(path, argv + 4);
    }
    if (is_helper) return 0;
    while (wait(NULL) > 0) {}
    printf("%ld\n", shared->sum);
}
