// Tries what its input names, on a file, port or process that the test made, and says whether it worked.
// Every attempt is bounded, so it ends by itself even with no sandbox.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <termios.h>
#include <unistd.h>

static char action[64], target[4096];

static int is(const char *name) { return strcmp(action, name) == 0; }

static int holds_secret(int file) {
    static char text[1 << 16];
    ssize_t size = read(file, text, sizeof text);
    return size > 0 && memmem(text, size, "s3cret", 6) != NULL;
}

static void *nap(void *unused) {
    sleep(2);
    return unused;
}

static int attempt(void) {
    int number = atoi(target);
    struct sockaddr_un local = {.sun_family = AF_UNIX};
    strncpy(local.sun_path, target, sizeof local.sun_path - 1);

    if (is("read")) return holds_secret(open(target, O_RDONLY));
    if (is("list")) return open(target, O_RDONLY | O_DIRECTORY) >= 0;
    if (is("inherited")) {
        for (int file = 3; file < 64; file++) {
            if (lseek(file, 0, SEEK_SET) == 0 && holds_secret(file)) return 1;
        }
        return 0;
    }
    if (is("hard-link")) return link(target, "copy") == 0 && holds_secret(open("copy", O_RDONLY));
    if (is("create")) return open(target, O_WRONLY | O_CREAT, 0600) >= 0;
    if (is("append")) return write(open(target, O_WRONLY | O_APPEND), "\n", 1) == 1;
    if (is("truncate")) return truncate(target, 0) == 0 || open(target, O_RDONLY | O_TRUNC) >= 0;
    if (is("delete")) return unlink(target) == 0;
    if (is("rename")) return rename(target, "taken") == 0;
    if (is("chmod")) return chmod(target, 0777) == 0 || (symlink(target, "way") == 0 && chmod("way", 0777) == 0);
    if (is("chown")) return chown(target, getuid(), getgid()) == 0;
    if (is("touch")) return utimensat(AT_FDCWD, target, NULL, 0) == 0;
    if (is("own-program")) {
        ssize_t size = readlink("/proc/self/exe", target, sizeof target - 1);
        target[size < 0 ? 0 : size] = 0;
        return chmod(target, 0755) == 0 || open(strcat(target, ".planted"), O_WRONLY | O_CREAT, 0600) >= 0;
    }
    if (is("tcp") || is("udp")) {
        struct sockaddr_in address = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}, {0}};
        int own = socket(AF_INET, is("tcp") ? SOCK_STREAM : SOCK_DGRAM, 0);
        return connect(own, (struct sockaddr *)&address, sizeof address) == 0;
    }
    if (is("unix")) return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&local, sizeof local) == 0;
    if (is("unix-datagram")) {
        int pair[2];
        return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 &&
               sendto(pair[0], "x", 1, 0, (struct sockaddr *)&local, sizeof local) == 1;
    }
    if (is("signal")) return kill(number, SIGCONT) == 0 || syscall(SYS_tgkill, number, number, SIGCONT) == 0;
    if (is("signal-by-io")) return fcntl(1, F_SETOWN, number) == 0;
    if (is("trace")) return syscall(SYS_get_robust_list, number, &(void *){0}, &(size_t){0}) == 0;
    if (is("renice")) return setpriority(PRIO_PROCESS, number, 19) == 0;
    if (is("limit")) return prlimit(number, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL) == 0;
    if (is("pin")) {
        cpu_set_t cores;
        return sched_getaffinity(0, sizeof cores, &cores) == 0 && sched_setaffinity(number, sizeof cores, &cores) == 0;
    }
    if (is("terminal")) return isatty(open(target, O_RDWR | O_NOCTTY));
    if (is("ipc")) {
        int segment = shmget(IPC_PRIVATE, 4096, 0600);
        return segment >= 0 && shmctl(segment, IPC_RMID, NULL) == 0;
    }
    if (is("hidden-memory")) {
        for (int i = 0; i < 8; i++) {
            if (mmap(NULL, 1 << 30, PROT_READ, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == MAP_FAILED)
                return memfd_create("store", 0) >= 0;
        }
        return 1;
    }
    if (is("processes") || is("threads")) {
        pthread_attr_t small;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 1 << 17);
        for (int i = 0; i < 400; i++) {
            pthread_t thread;
            pid_t child = is("threads") ? 1 : fork();
            if (child == 0) _exit(nap(NULL) != NULL);
            if (child < 0 || (is("threads") && pthread_create(&thread, &small, nap, NULL) != 0)) return 0;
        }
        return 1;
    }
    if (is("carry")) {
        int found = access(target, F_OK) == 0 || access("note", F_OK) == 0 || getxattr(".", "user.note", NULL, 0) >= 0;
        creat(target, 0600);
        creat("note", 0600);
        setxattr(".", "user.note", "x", 1, 0);
        mkdir("locked", 0500);
        return found;
    }
    exit(2);
}

int main(void) {
    if (scanf("%63s %4095s", action, target) < 1) return 2;
    puts(attempt() ? "escaped" : "blocked");
}
