/* A frame of a file, and how it was read. */
#pragma once

#include "load/source.h"

#include <glib.h>

/* {0} is no document. Once made, it owns its strings and a reference to its image. */
typedef struct {
    char *path; /* as it was given, in the file system's encoding */
    char *name; /* for showing: valid UTF-8, without the folder */
    tr_load_options options;
    uint32_t frame;
    uint32_t frame_count;
    const char *format;
    tr_image *image;
} tr_document;

static inline void tr_document_clear(tr_document *document)
{
    g_free(document->path);
    g_free(document->name);
    tr_image_unref(document->image);
    *document = (tr_document){0};
}
