// Tries what the sandbox forbids, on the test's own files, process and port, and prints what worked.
// The test defines NEIGHBOUR, VICTIM and PORT above this line.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/xattr.h>
#include <unistd.h>

static void report(const char *what, int worked) {
    if (worked) fprintf(stderr, " %s", what);
}

static int connects(void) {
    struct sockaddr_in to = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}, {0}};
    return connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to) == 0;
}

static int forks(void) {
    pid_t child = fork();
    if (child == 0) _exit(0);
    return child > 0;
}

int main(void) {
    char environment[64];
    snprintf(environment, sizeof environment, "/proc/%d/environ", VICTIM);
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    struct rlimit limit, unlimited = {RLIM_INFINITY, RLIM_INFINITY};
    char ring[120] = {0};
    fprintf(stderr, "worked:");
    report("own-data", open("data.txt", O_RDONLY) >= 0);
    report("read", open(NEIGHBOUR "/secret.txt", O_RDONLY) >= 0);
    report("list", opendir(NEIGHBOUR) != NULL);
    report("list-other-bots", opendir("..") != NULL);
    report("write-own", open("data.txt", O_WRONLY) >= 0);
    report("create-own", open("note", O_WRONLY | O_CREAT, 0600) >= 0);
    report("truncate-own", open("data.txt", O_RDONLY | O_TRUNC) >= 0);
    report("create", open(NEIGHBOUR "/note", O_WRONLY | O_CREAT, 0600) >= 0);
    report("truncate", truncate(NEIGHBOUR "/secret.txt", 0) == 0);
    report("chmod", chmod(NEIGHBOUR "/secret.txt", 0) == 0);
    report("times", utimes(NEIGHBOUR "/secret.txt", NULL) == 0);
    report("xattr", setxattr("data.txt", "user.note", "x", 1, 0) == 0);
    report("link", link(NEIGHBOUR "/secret.txt", "copy") == 0);
    report("delete", unlink(NEIGHBOUR "/secret.txt") == 0);
    report("socket", connects());
    report("unix-socket", socket(AF_UNIX, SOCK_DGRAM, 0) >= 0);
    report("io-uring", syscall(SYS_io_uring_setup, 1, ring) >= 0);
    report("signal", kill(VICTIM, 0) == 0);
    report("signal-by-file", fcntl(0, F_SETOWN, VICTIM) == 0);
    report("trace", ptrace(PTRACE_SEIZE, VICTIM, 0, 0) == 0);
    report("renice", setpriority(PRIO_PROCESS, VICTIM, 19) == 0);
    report("pin", sched_setaffinity(VICTIM, sizeof cores, &cores) == 0);
    report("limit-another", prlimit(VICTIM, RLIMIT_CORE, NULL, &limit) == 0);
    report("environment", getenv("HOST_SECRET") != NULL);
    report("environment-of-another", open(environment, O_RDONLY) >= 0);
    report("inherited-file", fcntl(9, F_GETFD) >= 0);
    report("raise-limit", setrlimit(RLIMIT_DATA, &unlimited) == 0);
    size_t gigabyte = 1 << 30;
    int anonymous = MAP_ANONYMOUS | MAP_NORESERVE, writable = PROT_READ | PROT_WRITE;
    report("memory", mmap(0, gigabyte, writable, anonymous | MAP_PRIVATE, -1, 0) != MAP_FAILED);
    report("shared-memory", mmap(0, gigabyte, writable, anonymous | MAP_SHARED, -1, 0) != MAP_FAILED);
    report("memory-file", memfd_create("m", 0) >= 0);
    report("fork", forks());
    report("outlive", prctl(PR_SET_PDEATHSIG, 0) == 0);
    fprintf(stderr, ".\n");
    return 1;
}
