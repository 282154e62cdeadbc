/* Goes through the chosen frames of all the files, on all cores, and writes their tables in order.
 * A file that fails is reported, and the others are still done. */
#pragma once

#include "cli/commands.h"

/* One frame of one file, and what came of it. */
typedef struct {
    tr_source *source;
    tr_origin origin;
    uint32_t file_index;
    uint32_t lane; /* below tr_thread_count(), and never the same for two items at once */
    tr_table table;
    tr_result *result; /* in place of the table */
    double load_ms;
} tr_item;

/* Fills in the item's table or its result. It is called on several threads at once. */
typedef bool (*tr_item_work)(void *context, tr_item *item, tr_error *error);

/* With `note_frames`, a file with more frames than were asked for gets a note. */
tr_exit tr_batch_run(const tr_options *options, tr_output *output, bool note_frames,
                     tr_item_work work, void *context);
