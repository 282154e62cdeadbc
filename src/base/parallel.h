/* A parallel loop on a shared pool of threads. */
#pragma once

#include <stdint.h>

/* `thread` is below tr_thread_count(), and no two tasks of one loop run at once with the same. */
typedef void (*tr_task)(void *context, uint32_t index, uint32_t thread);

/* The cores this process may use, or TRANSECT_THREADS. */
uint32_t tr_thread_count(void);

/* Runs task(context, i, …) for each i below `count`, started in order, and returns when all are
 * done. The caller works too, so this cannot fail, and loops may nest or run side by side. */
void tr_parallel_for(uint32_t count, tr_task task, void *context);
