/* Makes each kind of descriptor that -y and -yy name, uses it and closes it at once. The rounds put
 * the later calls on the fast path, where the tracer sees them after the descriptor has gone.
 * Usage: descriptors paths|sockets|others ROUNDS, in an empty folder. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/netlink.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/un.h>
#include <unistd.h>

#define MUST(call) must((call), #call)

static int must(long result, const char *call)
{
    if (result < 0) {
        perror(call);
        exit(1);
    }
    return (int)result;
}

static void use(int fd)
{
    MUST(fcntl(MUST(fd), F_GETFD));
}

static void use_and_close(int fd)
{
    use(fd);
    MUST(close(fd));
}

static void make_links(void)
{
    MUST(symlink("real/inner", "to-folder"));
    MUST(symlink("to-folder/../file", "to-file"));
    use_and_close(open("to-file", O_RDONLY));
    use_and_close(open("to-file", O_PATH | O_NOFOLLOW));
    use_and_close(open("to-folder/..//./file", O_RDONLY));
    MUST(rename("to-file", "moved-link"));
    use_and_close(open("moved-link", O_RDONLY));
    MUST(unlink("moved-link"));
    use_and_close(open("moved-link", O_WRONLY | O_CREAT, 0600));
    MUST(unlink("moved-link"));

    const int home = MUST(open(".", O_RDONLY));
    MUST(chdir("to-folder"));
    use_and_close(open("../file", O_RDONLY));
    use_and_close(open("/proc/self/cwd", O_RDONLY));
    use_and_close(openat(home, "real/file", O_RDONLY));
    MUST(fchdir(home));
    MUST(close(home));
    MUST(unlink("to-folder"));
}

static void paths(void)
{
    MUST(mkdir("real", 0700));
    MUST(mkdir("real/inner", 0700));
    const int file = MUST(open("real/file", O_RDWR | O_CREAT, 0600));
    make_links();
    use_and_close(open("/proc/self/stat", O_RDONLY));
    use_and_close(open("/proc/thread-self/stat", O_RDONLY));
    use_and_close(open("/proc/mounts", O_RDONLY));
    use_and_close(open("/dev/null", O_RDONLY));
    use_and_close(open("/dev/stdin", O_RDONLY));
    use_and_close(open("/bin/sh", O_RDONLY));
    use_and_close(dup(file));
    use_and_close(fcntl(file, F_DUPFD, 20));
    use_and_close(open("/dev/fd/3", O_RDONLY));
    MUST(rename("real/file", "real/odd <\"\n\xff> name"));
    use(file);
    MUST(unlink("real/odd <\"\n\xff> name"));
    use_and_close(file);
    MUST(rmdir("real/inner"));
    MUST(rmdir("real"));
}

static void converse(int type, struct sockaddr *address, socklen_t length)
{
    const int server = socket(address->sa_family, type, 0);
    if (server < 0 || bind(server, address, length) != 0) {
        close(server); /* A machine need not have IPv6. */
        return;
    }
    use(server);
    if (type != SOCK_DGRAM) {
        MUST(listen(server, 1));
    }
    MUST(getsockname(server, address, &length));
    const int client = MUST(socket(address->sa_family, type, 0));
    MUST(connect(client, address, length));
    if (type != SOCK_DGRAM) {
        const int accepted = MUST(accept(server, NULL, NULL));
        use(client);
        use_and_close(accepted);
    } else {
        use(client);
    }
    MUST(close(client));
    use_and_close(server);
}

static void sockets(void)
{
    static const int types[] = {SOCK_STREAM, SOCK_DGRAM};
    for (size_t index = 0; index < sizeof types / sizeof *types; index++) {
        struct sockaddr_in ipv4 = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        struct sockaddr_in6 ipv6 = {.sin6_family = AF_INET6, .sin6_addr = in6addr_loopback};
        struct sockaddr_un local = {AF_UNIX, "door"};
        converse(types[index], (struct sockaddr *)&ipv4, sizeof ipv4);
        converse(types[index], (struct sockaddr *)&ipv6, sizeof ipv6);
        converse(types[index], (struct sockaddr *)&local, sizeof local);
        MUST(unlink(local.sun_path));
        struct sockaddr_un abstract = {AF_UNIX, ""};
        /* Of one length, whatever the pid: two runs are compared. */
        const int length = sprintf(abstract.sun_path + 1, "systrace-test-%07d", getpid());
        converse(types[index], (struct sockaddr *)&abstract, (socklen_t)length + 3);
        int pair[2];
        MUST(socketpair(AF_UNIX, types[index], 0, pair));
        use_and_close(pair[0]);
        MUST(close(pair[1]));
    }
    const int netlink = MUST(socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE));
    struct sockaddr_nl address = {.nl_family = AF_NETLINK};
    MUST(bind(netlink, (struct sockaddr *)&address, sizeof address));
    use_and_close(netlink);
}

static void others(void)
{
    int ends[2];
    MUST(pipe(ends));
    use_and_close(ends[0]);
    use_and_close(ends[1]);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR1);
    sigaddset(&signals, SIGCHLD);
    use_and_close(signalfd(-1, &signals, 0));
    const int counter = MUST(eventfd(5, 0));
    eventfd_t count = 0;
    MUST(eventfd_write(counter, 20));
    MUST(eventfd_read(counter, &count));
    use_and_close(counter);
    use_and_close(epoll_create1(0));
    use_and_close(timerfd_create(CLOCK_MONOTONIC, 0));
    use_and_close(memfd_create("notes", 0));
    use_and_close((int)syscall(SYS_pidfd_open, getpid(), 0));
}

int main(int argc, char *argv[])
{
    if (argc != 3) {
        return 2;
    }
    for (long round = strtol(argv[2], NULL, 10); round > 0; round--) {
        (strcmp(argv[1], "paths") == 0     ? paths
         : strcmp(argv[1], "sockets") == 0 ? sockets
                                           : others)();
    }
    return 0;
}
