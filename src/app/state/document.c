#include "app/state/document.h"

bool tr_document_read(tr_document *document, tr_sequence *sequence, tr_place place,
                      tr_progress *progress, tr_error *error)
{
    const char *path = sequence->files[place.file].path;
    tr_frame_read read;
    const bool done = tr_sequence_read(sequence, place, progress, &read, error);
    *document = (tr_document){.path = g_strdup(path),
                              .name = tr_display_name(path),
                              .options = sequence->options,
                              .frame = read.frame,
                              .frame_count = read.frame_count,
                              .format = read.format,
                              .image = read.image,
                              .sequence = tr_sequence_ref(sequence),
                              .file = place.file,
                              .stamp = read.stamp};
    g_strlcpy(document->warning, done ? read.warning : "", sizeof document->warning);
    return done;
}

void tr_document_clear(tr_document *document)
{
    g_free(document->path);
    g_free(document->name);
    tr_image_unref(document->image);
    tr_sequence_unref(document->sequence);
    *document = (tr_document){0};
}
