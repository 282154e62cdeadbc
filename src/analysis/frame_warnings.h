/* The warnings of many frames, each kind once. Two are of a kind if only their digits differ. */
#pragma once

#include "model/result.h"

typedef struct tr_frame_warning tr_frame_warning;

/* Starts as {0}. */
typedef struct {
    uint32_t frames;
    uint32_t region_count;
    tr_frame_warning **lists; /* for all regions, and then for each */
} tr_frame_warnings;

/* Takes those of the next frame, which was measured in `region_count` regions. */
bool tr_frame_warnings_add(tr_frame_warnings *all, const tr_result *frame, uint32_t region_count,
                           tr_error *error);

/* Adds them to a result, each after `prefix` and with the frames that gave it. */
void tr_frame_warnings_report(const tr_frame_warnings *all, const char *prefix, tr_result *result);

void tr_frame_warnings_clear(tr_frame_warnings *all);
