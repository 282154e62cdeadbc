/* Through LD_PRELOAD, makes every device seem slow: while the file FAULT_BUSY exists, a thread that
 * is woken to work does not start. The main thread carries on. */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

int pthread_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex)
{
    static const struct timespec never = {.tv_sec = INT32_MAX};
    const int status = pthread_cond_clockwait(cond, mutex, CLOCK_MONOTONIC, &never);
    const char *busy = getenv("FAULT_BUSY");
    while (busy && gettid() != getpid() && access(busy, F_OK) == 0) {
        pthread_mutex_unlock(mutex);
        usleep(10000);
        pthread_mutex_lock(mutex);
    }
    return status;
}
