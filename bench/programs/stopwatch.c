// stopwatch REPORT COMMAND...: writes the command's seconds and its largest process's peak KiB.
// A child's ru_maxrss starts from its parent's size, so the parent has to be as small as this.
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    if (argc < 3) return 125;
    // Helpers that the command does not wait for must count toward its memory too.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    double start = now();
    pid_t child = vfork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        _exit(127);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) return 125;
    double end = now();
    while (waitpid(-1, NULL, WNOHANG) >= 0 && now() < end + 2) usleep(200);

    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    FILE *report = fopen(argv[1], "w");
    if (!report) return 125;
    fprintf(report, "%.6f %ld\n", end - start, usage.ru_maxrss);
    if (fclose(report)) return 125;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
