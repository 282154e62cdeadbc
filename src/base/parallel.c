#include "base/parallel.h"

#include "base/clock.h"
#include "base/error.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    MAX_THREADS = 256
};

#define LINGER_MS 0.5

typedef struct loop {
    tr_task task;
    void *context;
    uint32_t count;
    _Atomic uint64_t next_index;
    uint32_t helpers; /* pool threads inside this loop */
    struct loop *next;
} loop;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t loop_posted = PTHREAD_COND_INITIALIZER;
static pthread_cond_t helper_left = PTHREAD_COND_INITIALIZER;
static loop *open_loops;
static _Atomic uint32_t loops_posted; /* changed only under the lock */
static uint32_t thread_count;

static void count_threads(void)
{
    const char *wanted = getenv("TRANSECT_THREADS");
    long count = wanted ? strtol(wanted, NULL, 10) : 0;
    cpu_set_t allowed;
    if (count < 1)
        count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    thread_count = (uint32_t)TR_MIN(count, MAX_THREADS);
}

uint32_t tr_thread_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, count_threads);
    return thread_count;
}

static void take_tasks(loop *work, uint32_t thread)
{
    for (uint64_t index; (index = atomic_fetch_add(&work->next_index, 1)) < work->count;)
        work->task(work->context, (uint32_t)index, thread);
}

/* Loops tend to follow each other closely, and waking a thread that sleeps can take longer than the
 * second one does. Called with the lock held; true if a loop was posted meanwhile. */
static bool linger(void)
{
    const uint32_t seen = atomic_load(&loops_posted);
    pthread_mutex_unlock(&lock);
    const double until = tr_clock_ms() + LINGER_MS;
    while (atomic_load(&loops_posted) == seen && tr_clock_ms() < until)
        sched_yield();
    pthread_mutex_lock(&lock);
    return atomic_load(&loops_posted) != seen;
}

static void *help(void *thread)
{
    pthread_mutex_lock(&lock);
    for (;;) {
        loop *work = open_loops;
        while (work && atomic_load(&work->next_index) >= work->count)
            work = work->next;
        if (!work) {
            if (!linger())
                pthread_cond_wait(&loop_posted, &lock);
            continue;
        }
        work->helpers++;
        pthread_mutex_unlock(&lock);
        take_tasks(work, (uint32_t)(uintptr_t)thread);
        pthread_mutex_lock(&lock);
        if (--work->helpers == 0)
            pthread_cond_broadcast(&helper_left);
    }
    return NULL;
}

/* Thread 0 is each loop's caller. If the system refuses a thread, the others do its share. */
static void start_pool(void)
{
    for (uintptr_t thread = 1; thread < tr_thread_count(); thread++) {
        pthread_t handle;
        if (pthread_create(&handle, NULL, help, (void *)thread) == 0)
            pthread_detach(handle);
    }
}

void tr_parallel_for(uint32_t count, tr_task task, void *context)
{
    loop work = {.task = task, .context = context, .count = count};
    if (count < 2 || tr_thread_count() < 2) {
        take_tasks(&work, 0);
        return;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_pool);

    pthread_mutex_lock(&lock);
    work.next = open_loops;
    open_loops = &work;
    atomic_fetch_add(&loops_posted, 1);
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&loop_posted);

    take_tasks(&work, 0);

    pthread_mutex_lock(&lock);
    loop **link = &open_loops;
    while (*link != &work)
        link = &(*link)->next;
    *link = work.next;
    while (work.helpers > 0)
        pthread_cond_wait(&helper_left, &lock);
    pthread_mutex_unlock(&lock);
}
