/* The profiles other than along columns and rows, which profile.c hands on. With `spread`, each
 * adds the cells min, max and sd. */
#pragma once

#include "operations/operation.h"

/* A path has `count` points, as x and y in turn. Its profile averages `width` of them, a pixel
 * apart. */
typedef struct {
    const double *points;
    size_t count;
    uint32_t width;
} tr_path;

#define TR_MAX_PATH_LENGTH (1 << 24)

double tr_path_length(const tr_path *path);
bool tr_profile_path(const tr_run *run, const tr_path *path, bool spread, tr_result *result,
                     tr_error *error);

/* How many of the run's saturated pixels the path reads. */
bool tr_count_saturated_on_path(const tr_run *run, const tr_path *path, uint64_t *count,
                                tr_error *error);

bool tr_profile_rings(const tr_run *run, tr_point centre, bool spread, tr_result *result,
                      tr_error *error);
