/* The sums of a region's columns and rows, with what else can come from the same pass. */
#pragma once

#include "operations/run.h"

typedef enum {
    TR_LINES_SUMS,
    TR_LINES_AND_SPREADS, /* the statistics of each line too */
    TR_LINES_AND_WHOLE,   /* those of the whole region too */
} tr_lines_wanted;

/* The columns come before the rows. No extreme has a place. */
typedef struct {
    tr_sums sums;
    tr_stats_accumulator *spreads; /* or NULL */
    tr_stats_accumulator whole;
} tr_lines;

/* The device's answers are checked. Clear the lines after a failure too. */
bool tr_gather_lines(const tr_run *run, tr_lines_wanted wanted, tr_lines *lines, tr_error *error);
void tr_lines_clear(tr_lines *lines);

/* How many values are in a line's sum. */
static inline uint32_t tr_lines_count(const tr_job *job, const tr_lines *lines, uint32_t line)
{
    return tr_job_may_skip(job)       ? lines->sums.counts[line]
           : line < job->region.width ? job->region.height
                                      : job->region.width;
}
