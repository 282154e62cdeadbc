/* Writes a batch's finished items, with what the user must be told of each. One thread at a time.
 */
#pragma once

#include "cli/batch.h"

/* An item that no longer needs its source, which is NULL. */
typedef struct {
    tr_item item;
    uint32_t frame_count; /* of its file; 0 if that could not be opened */
    bool failed;
    tr_error error;
    tr_error warning; /* the file's; none while its message is empty */
    bool has_rows;    /* a fork of the exporter has made them */
    tr_text rows;
} tr_finished_item;

typedef struct {
    const tr_options *options;
    tr_output *output;
    bool note_frames;
    double next_progress_ms;
    char device[TR_DEVICE_ID_SIZE]; /* the last one named to the user */
} tr_batch_writer;

const tr_table *tr_item_table(const tr_item *item);

/* Frees the item's table or result, and empties its rows for the next. */
void tr_batch_write(tr_batch_writer *writer, tr_finished_item *finished);
