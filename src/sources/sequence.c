#include "sources/sequence.h"

#include "base/memory.h"
#include "sources/folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_FILE UINT32_MAX

tr_sequence *tr_sequence_of_files(const tr_listed_file *files, uint32_t count, const char *folder,
                                  const tr_load_options *options, tr_error *error)
{
    tr_sequence *sequence = tr_alloc(1, sizeof *sequence, error);
    if (!sequence)
        return NULL;
    pthread_mutex_init(&sequence->lock, NULL);
    sequence->references = 1;
    sequence->options = *options;
    sequence->source_file = NO_FILE;
    sequence->files = tr_alloc(count, sizeof *files, error);
    bool ok = sequence->files && (!folder || (sequence->folder = tr_copy_string(folder, error)));
    for (uint32_t i = 0; ok && i < count; i++) {
        char *path = tr_copy_string(files[i].path, error);
        sequence->files[sequence->count++] = (tr_listed_file){path, files[i].stamp};
        ok = path != NULL;
    }
    if (ok)
        return sequence;
    tr_sequence_unref(sequence);
    return NULL;
}

/* A folder without images is a failure only if the other paths give none either. */
static bool list_all(const char *const *paths, const tr_load_options *options, tr_paths *listed,
                     tr_error *error)
{
    for (; *paths; paths++) {
        const bool added = tr_is_folder(*paths) ? tr_list_folder(*paths, options, listed, error)
                                                : tr_paths_add(listed, *paths, error);
        if (!added && error->kind != TR_ERROR_INPUT)
            return false;
    }
    tr_paths_sort(listed, 0);
    return listed->count > 0;
}

tr_sequence *tr_sequence_new(const char *const *paths, const tr_load_options *options,
                             tr_error *error)
{
    tr_paths listed = {0};
    tr_sequence *sequence = NULL;
    tr_listed_file *files = list_all(paths, options, &listed, error)
                                ? tr_alloc(listed.count, sizeof *files, error)
                                : NULL;
    if (files) {
        for (uint32_t i = 0; i < listed.count; i++)
            files[i] = (tr_listed_file){listed.paths[i], tr_stamp_of(listed.paths[i])};
        const char *folder = !paths[1] && tr_is_folder(paths[0]) ? paths[0] : NULL;
        sequence = tr_sequence_of_files(files, listed.count, folder, options, error);
    }
    free(files);
    tr_paths_clear(&listed);
    return sequence;
}

tr_sequence *tr_sequence_ref(tr_sequence *sequence)
{
    if (sequence)
        atomic_fetch_add(&sequence->references, 1);
    return sequence;
}

void tr_sequence_unref(tr_sequence *sequence)
{
    if (!sequence || atomic_fetch_sub(&sequence->references, 1) > 1)
        return;
    tr_source_close(sequence->source);
    pthread_mutex_destroy(&sequence->lock);
    for (uint32_t i = 0; i < sequence->count; i++)
        free(sequence->files[i].path);
    free(sequence->files);
    free(sequence->folder);
    free(sequence);
}

uint32_t tr_sequence_find(const tr_sequence *sequence, const char *path)
{
    uint32_t i = 0;
    while (i < sequence->count && strcmp(sequence->files[i].path, path) != 0)
        i++;
    return i;
}

uint32_t tr_sequence_shared_start(const tr_sequence *a, const tr_sequence *b)
{
    uint32_t i = 0;
    while (i < a->count && i < b->count && strcmp(a->files[i].path, b->files[i].path) == 0 &&
           tr_stamp_equal(a->files[i].stamp, b->files[i].stamp))
        i++;
    return i;
}

typedef struct {
    tr_source *source;
    uint32_t file;
    tr_stamp stamp;
    bool kept; /* it is the sequence's own, and the lock is held */
} loan;

/* A file that has vanished can still be read through the source that has it open. */
static loan borrow(tr_sequence *sequence, uint32_t file, tr_progress *progress, tr_error *error)
{
    const char *path = sequence->files[file].path;
    const tr_stamp stamp = tr_stamp_of(path);
    if (sequence->source_file == file) {
        pthread_mutex_lock(&sequence->lock);
        if (sequence->source_file == file &&
            (!stamp.changed_ns || tr_stamp_equal(stamp, sequence->source_stamp)))
            return (loan){sequence->source, file, stamp, true};
        pthread_mutex_unlock(&sequence->lock);
    }
    return (loan){tr_source_open(path, &sequence->options, progress, error), file, stamp, false};
}

static void give_back(tr_sequence *sequence, loan lent)
{
    if (!lent.kept && lent.source && tr_source_frame_count(lent.source) > 1) {
        pthread_mutex_lock(&sequence->lock);
        tr_source_close(sequence->source);
        sequence->source = lent.source;
        sequence->source_file = lent.file;
        sequence->source_stamp = lent.stamp;
        lent.kept = true;
    }
    if (lent.kept)
        pthread_mutex_unlock(&sequence->lock);
    else
        tr_source_close(lent.source);
}

bool tr_sequence_read(tr_sequence *sequence, tr_place place, tr_progress *progress,
                      tr_frame_read *read, tr_error *error)
{
    const loan lent = borrow(sequence, place.file, progress, error);
    *read = (tr_frame_read){.frame = place.frame, .stamp = lent.stamp};
    if (lent.source) {
        read->format = tr_source_format(lent.source);
        read->frame_count = tr_source_frame_count(lent.source);
        read->frame = place.frame == TR_LAST_FRAME ? read->frame_count - 1 : place.frame;
        read->image = tr_source_read(lent.source, read->frame, progress, error);
    }
    if (read->image)
        read->position = tr_axes_position(tr_source_axes(lent.source), read->frame);
    give_back(sequence, lent);
    return read->image != NULL;
}

bool tr_sequence_axes(tr_sequence *sequence, uint32_t file, tr_progress *progress, tr_axes *axes,
                      uint32_t *frame_count, tr_error *error)
{
    const loan lent = borrow(sequence, file, progress, error);
    *axes = (tr_axes){0};
    *frame_count = lent.source ? tr_source_frame_count(lent.source) : 0;
    const bool done =
        lent.source && tr_axes_copy(tr_source_axes(lent.source), *frame_count, axes, error);
    give_back(sequence, lent);
    return done;
}

uint32_t tr_sequence_count_frames(tr_sequence *sequence, uint32_t file, tr_progress *progress)
{
    tr_error unused;
    const loan lent = borrow(sequence, file, progress, &unused);
    const uint32_t count = lent.source ? tr_source_frame_count(lent.source) : 0;
    give_back(sequence, lent);
    return count;
}
