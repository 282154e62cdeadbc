/* Shared between a long job and whoever waits for it. A job accepts NULL for "nobody watches". */
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stdint.h>

typedef struct {
    atomic_bool cancelled;     /* set by the watcher */
    _Atomic uint32_t permille; /* set by the job; stays 0 while it cannot tell */
} tr_progress;

/* False, with TR_ERROR_CANCELLED, once the watcher has cancelled. */
static inline bool tr_progress_check(const tr_progress *progress, tr_error *error)
{
    if (progress && atomic_load(&progress->cancelled))
        return tr_fail(error, TR_ERROR_CANCELLED, "cancelled");
    return true;
}

/* Reports `done` of `total`, then checks as above. */
static inline bool tr_progress_step(tr_progress *progress, uint64_t done, uint64_t total,
                                    tr_error *error)
{
    if (progress && total > 0)
        atomic_store(&progress->permille, (uint32_t)(1000.0 * (double)done / (double)total));
    return tr_progress_check(progress, error);
}
