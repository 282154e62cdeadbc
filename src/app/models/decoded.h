/* A frame of a file, and how it was read. */
#pragma once

#include "model/arguments.h"
#include "sources/sequence.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_sequence, tr_sequence_unref)

/* For showing: valid UTF-8, without the folder. The caller frees it. */
char *tr_display_name(const char *path);

/* How a frame came from a camera or a watch. {0} for any other. */
typedef struct {
    bool is_live;
    uint64_t number; /* among all that have come, shown or not */
    int64_t time_ns; /* since 1970 */
} tr_arrival;

/* {0} is no frame. Once made, it owns its strings, its axes and references to its image and
 * sequence. */
typedef struct {
    char *path; /* as it was given, in the file system's encoding */
    char *name; /* for showing: valid UTF-8, without the folder */
    tr_load_options options;
    uint32_t frame;
    uint32_t frame_count;
    tr_position position;
    tr_axes axes; /* of a stack; the sizes are the file's, whatever plane is fixed */
    const char *format;

    tr_image *image;
    tr_sequence *sequence; /* the files that it is one of */
    uint32_t file;         /* its index there */
    tr_stamp stamp;
    tr_arrival live;
    bool follows; /* stepped to, or newly written: it is looked at as the one before was */
} tr_decoded;

/* Takes over the image of `read`, which is from the sequence's `file`. Not on the GTK thread. */
tr_decoded tr_decoded_of(tr_sequence *sequence, uint32_t file, const tr_frame_read *read);

/* Decodes a frame, so not on the GTK thread. On failure it has all but an image. */
bool tr_decoded_read(tr_decoded *decoded, tr_sequence *sequence, tr_place place,
                     tr_progress *progress, tr_error *error);
void tr_decoded_clear(tr_decoded *decoded);

static inline tr_place tr_decoded_place(const tr_decoded *decoded)
{
    return (tr_place){decoded->file, decoded->frame};
}

/* Whether there are other frames or files to step to. */
static inline bool tr_decoded_is_one_of_many(const tr_decoded *decoded)
{
    return decoded->image && (decoded->frame_count > 1 || decoded->sequence->count > 1);
}

/* Whether every analysis that suits the one also suits the other. */
bool tr_images_are_alike(const tr_image *a, const tr_image *b);

/* Whether a file in this format, or with NULL in any, is read the same with either options. */
bool tr_reads_alike(const tr_load_options *a, const tr_load_options *b, const char *format);

/* Makes --raw, --as-stored and the like say how a file was read. */
bool tr_set_load_options(tr_arguments *arguments, const tr_load_options *options, tr_error *error);
