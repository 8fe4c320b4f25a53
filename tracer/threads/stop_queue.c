#include "tracer/threads/stop_queue.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>

/* A wait for any thread walks the kernel's list of them all. After this many, more are likely, and
 * it is cheaper to ask for each thread by its id. */
enum { ANY_THREAD = -1, WAITS_BEFORE_SWEEP = 32 };

void queue_status(struct session *session, struct thread *thread, int status)
{
    /* A second status replaces the first, which was a stop that the thread was killed in. */
    if (!thread->has_queued_status) {
        *ARRAY_PUSH(&session->queue) = thread->tid;
    }
    thread->has_queued_status = true;
    thread->queued_status = status;
}

static pid_t collect_one(struct session *session, pid_t wanted, int options)
{
    int status = 0;
    const pid_t tid = waitpid(wanted, &status, __WALL | options);
    if (tid <= 0) {
        return tid;
    }
    session->result->stats.stops += WIFSTOPPED(status);
    struct thread *thread = find_thread(session, tid);
    if (thread != NULL) {
        queue_status(session, thread, status);
    } else {
        /* A child can stop before its parent reports the fork, so an unknown id is no error. */
        struct stranger *stranger = allocate(sizeof *stranger);
        *stranger = (struct stranger){tid, status};
        free(id_map_put(&session->strangers, (uint64_t)tid, stranger));
    }
    return tid;
}

static void sweep(struct session *session)
{
    size_t cursor = 0;
    for (const struct thread *thread; (thread = id_map_next(&session->threads, &cursor)) != NULL;) {
        if (!thread->has_queued_status) {
            collect_one(session, thread->tid, WNOHANG);
        }
    }
}

void collect_stops(struct session *session)
{
    for (size_t count = 1;
         collect_one(session, ANY_THREAD, WNOHANG) > 0 && session->threads.count > 1; count++) {
        if (count == WAITS_BEFORE_SWEEP) {
            sweep(session);
        }
    }
}

struct thread *next_stop(struct session *session, int *status)
{
    while (session->queue_read < session->queue.count) {
        struct thread *thread = find_thread(session, session->queue.items[session->queue_read++]);
        if (thread != NULL && thread->has_queued_status) {
            thread->has_queued_status = false;
            *status = thread->queued_status;
            return thread;
        }
    }
    session->queue.count = session->queue_read = 0;
    return NULL;
}

void await_stop(struct session *session, const struct thread *thread)
{
    while (!thread->has_queued_status &&
           (collect_one(session, ANY_THREAD, 0) > 0 || errno == EINTR)) {
    }
}

void claim_stranger(struct session *session, struct thread *thread)
{
    struct stranger *stranger = id_map_remove(&session->strangers, (uint64_t)thread->tid);
    if (stranger != NULL) {
        queue_status(session, thread, stranger->status);
        free(stranger);
    }
}
