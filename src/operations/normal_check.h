/* What `normal --check` finds out about a normal map. It runs on the host, whatever the device. */
#pragma once

#include "operations/run.h"

typedef struct {
    const char *green; /* "up", "down", or "" if the map cannot tell */
    uint64_t off_length;
    uint64_t facing_away;
} tr_normal_findings;

bool tr_check_normal_map(const tr_job *job, const tr_normal_settings *settings,
                         tr_normal_findings *findings, tr_error *error);

/* Whether a grid of the job's texels has one that is neither opaque nor fully transparent. */
bool tr_alpha_may_hold_values(const tr_job *job);
