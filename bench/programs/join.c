// join SOLUTION INTERACTOR ARGUMENT...: two processes and two bare pipes. Exits 0 if both do.
#define _GNU_SOURCE
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

static int start(char **command, int input, int output) {
    pid_t child = fork();
    if (child == 0) {
        dup2(input, 0);
        dup2(output, 1);
        execv(command[0], command);
        _exit(127);
    }
    close(input);
    close(output);
    return child > 0;
}

int main(int argc, char **argv) {
    int there[2], back[2], status, failed = 0;
    if (argc < 3 || pipe2(there, O_CLOEXEC) || pipe2(back, O_CLOEXEC)) return 2;
    char *solution[] = {argv[1], NULL};
    if (!start(solution, there[0], back[1]) || !start(argv + 2, back[0], there[1])) return 2;
    while (wait(&status) > 0) failed |= status != 0;
    return failed;
}
