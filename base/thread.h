/* Threads that run beside the tracer. */
#pragma once

#include <pthread.h>
#include <signal.h>

/* The tracer reads its signals synchronously, so the new thread takes none. Returns an errno, or 0.
 */
static inline int start_thread_without_signals(pthread_t *thread, void *(*run)(void *),
                                               void *argument)
{
    sigset_t all;
    sigset_t former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    const int failure = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    return failure;
}
