#include "analysis/gate/steadiness.h"

#include "base/memory.h"
#include "model/capture/layout.h"
#include "model/syscalls.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

static const struct {
    enum call_habit habit;
    const char *names;
} habit_table[] = {
    {HABIT_SCHEDULED,
     "futex futex_time64 futex_wait futex_waitv futex_wake futex_requeue sched_yield poll ppoll "
     "ppoll_time64 select _newselect pselect6 pselect6_time64 epoll_wait epoll_pwait epoll_pwait2 "
     "io_getevents io_pgetevents io_uring_enter wait4 waitid waitpid pause rt_sigsuspend "
     "rt_sigtimedwait rt_sigreturn sigreturn restart_syscall"},
    {HABIT_RUNTIME,
     "nanosleep clock_nanosleep clock_gettime gettimeofday timerfd_settime getrusage getcpu getpid "
     "gettid tgkill tkill sigaltstack rt_sigprocmask clone clone3 exit set_robust_list rseq prctl "
     "sched_getaffinity membarrier brk mmap mmap2 munmap mremap mprotect pkey_mprotect madvise"},
    {HABIT_INCIDENTAL, "brk munmap mremap mprotect madvise getrandom"},
    {HABIT_COSTLY, "fsync fdatasync sync syncfs msync sync_file_range connect execve execveat "
                   "fork vfork clone clone3"},
    {HABIT_OPENS, "open openat openat2 creat"},
    {HABIT_EXECUTES, "execve execveat"},
    {HABIT_COMPANION, "close fstat fstat64 newfstatat fcntl ioctl lseek socket getsockname "
                      "getsockopt setsockopt epoll_ctl"},
    {HABIT_SIZED, "read write recvfrom sendto"},
};

static bool lists_word(const char *list, const char *word)
{
    for (const char *next = list; *next != '\0'; next += *next == ' ') {
        const size_t length = strcspn(next, " ");
        if (span_equals((struct span){next, length}, word)) {
            return true;
        }
        next += length;
    }
    return false;
}

uint32_t call_habits(const char *name)
{
    uint32_t habits = 0;
    for (size_t i = 0; i < COUNT_OF(habit_table); i++) {
        habits |= lists_word(habit_table[i].names, name) ? (uint32_t)habit_table[i].habit : 0;
    }
    return habits;
}

/* A pipe, socket or terminal, where each read gets whatever has arrived by then. */
static bool is_stream(struct span file)
{
    if (file.length == 0 || file.data[0] == '/') {
        return starts_with(file, "/dev/pts/") || starts_with(file, "/dev/tty") ||
               starts_with(file, "/dev/ptmx");
    }
    return memmem(file.data, file.length, ":[", 2) != NULL;
}

static bool must_be_retried(int32_t error)
{
    return error == EAGAIN || is_interruption(error);
}

/* However a stream is cut into reads, the shares of the buffer that they fill have the same sum:
 * the number of reads that it would take if none were short. */
static double stream_share(const struct call *call, uint32_t habits, bool reads)
{
    const uint64_t size = call->args[2];
    if ((habits & HABIT_SIZED) == 0 || size == 0) {
        return reads ? 0 : 1;
    }
    /* Single bytes on a pipe of the program's own are wake-ups, or make's job tokens. */
    if (call->result == 1 && starts_with(call->file, "pipe:") && call->args[0] > STDERR_FILENO) {
        return 0;
    }
    return fmin(fmax((double)call->result / (double)size, 0), 1);
}

double steady_share(const struct event *event, uint32_t habits, bool process_has_threads)
{
    const struct call *call = &event->call;
    if ((habits & HABIT_SCHEDULED) != 0 || must_be_retried(call->error)) {
        return 0;
    }
    if (process_has_threads && (((habits & HABIT_RUNTIME) != 0 && call->file.length == 0) ||
                                (event->flags & EVENT_NO_RESULT) != 0)) {
        return 0;
    }
    /* The search along PATH belongs to the machine, not to the program. */
    if ((habits & HABIT_EXECUTES) != 0) {
        return call->error == 0;
    }
    const uint32_t flags = syscall_flags(call->abi, call->number);
    if ((flags & (TRAIT_READS | TRAIT_WRITES)) == 0) {
        return 1;
    }
    if (starts_with(call->file, "anon_inode:")) {
        return 0;
    }
    const bool reads = (flags & TRAIT_READS) != 0;
    return is_stream(call->file) || (flags & CLASS_NET) != 0 ? stream_share(call, habits, reads)
                                                             : 1;
}
