/* A frame of a file, and how it was read. */
#pragma once

#include "sources/sequence.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_sequence, tr_sequence_unref)

/* For showing: valid UTF-8, without the folder. The caller frees it. */
char *tr_display_name(const char *path);

/* {0} is no document. Once made, it owns its strings and references to its image and sequence. */
typedef struct {
    char *path; /* as it was given, in the file system's encoding */
    char *name; /* for showing: valid UTF-8, without the folder */
    tr_load_options options;
    uint32_t frame;
    uint32_t frame_count;
    const char *format;
    char warning[256]; /* what the user must be told about it, or empty */
    tr_image *image;
    tr_sequence *sequence; /* the files that it is one of */
    uint32_t file;         /* its index there */
    tr_stamp stamp;
    bool follows; /* stepped to, or newly written: it is looked at as the one before was */
} tr_document;

/* Takes over the image of `read`, which is from the sequence's `file`. */
tr_document tr_document_of(tr_sequence *sequence, uint32_t file, const tr_frame_read *read);

/* Decodes a frame, so not on the GTK thread. On failure the document has all but an image. */
bool tr_document_read(tr_document *document, tr_sequence *sequence, tr_place place,
                      tr_progress *progress, tr_error *error);
void tr_document_clear(tr_document *document);

static inline tr_place tr_document_place(const tr_document *document)
{
    return (tr_place){document->file, document->frame};
}

/* Whether there are other frames or files to step to. */
static inline bool tr_document_is_one_of_many(const tr_document *document)
{
    return document->image && (document->frame_count > 1 || document->sequence->count > 1);
}
