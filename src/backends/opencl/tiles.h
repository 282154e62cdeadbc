/* Cuts a strip into tiles, for the kernels that find something of every column and every row. */
#pragma once

#include "backends/opencl/pass.h"

/* The TILE_CHUNKS with which tiles.cl is built. */
uint32_t tr_cl_tile_chunks(const tr_job *job);

tr_sums_layout tr_cl_lay_out_tiles(const tr_cl_pass *pass);

/* What a launch of add_tiles found for some lines that follow each other. */
typedef struct {
    const uint32_t *first; /* the first word of each line's total */
    size_t words, apart;   /* how many words a total has, and how far they lie from each other */
    size_t first_line;     /* among the region's columns and then its rows */
    size_t count;
} tr_cl_totals;

/* Joins the two words, from `word` on, of add_to_wide_total in chunks.cl. */
static inline uint64_t tr_cl_wide_total(const tr_cl_totals *totals, size_t word, size_t line)
{
    const uint32_t *low = totals->first + word * totals->apart + line;
    return low[0] + ((uint64_t)low[totals->apart] << 16);
}

/* Launches add_tiles on the strip, which has at most TR_DIRECT_SPAN rows, and hands its totals to
 * `merge`. A line may come more than once. */
typedef void tr_cl_merge_totals(void *context, const tr_cl_totals *totals);
bool tr_cl_add_tiles(const tr_cl_pass *pass, uint32_t words, tr_cl_merge_totals *merge,
                     void *context, tr_error *error);
