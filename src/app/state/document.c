#include "app/state/document.h"

#include <glib/gi18n.h>

char *tr_display_name(const char *path)
{
    return g_str_equal(path, "-") ? g_strdup(_("standard input"))
                                  : g_filename_display_basename(path);
}

tr_document tr_document_of(tr_sequence *sequence, uint32_t file, const tr_frame_read *read)
{
    const char *path = sequence->files[file].path;
    tr_document document = {.path = g_strdup(path),
                            .name = tr_display_name(path),
                            .options = sequence->options,
                            .frame = read->frame,
                            .frame_count = read->frame_count,
                            .format = read->format,
                            .image = read->image,
                            .sequence = tr_sequence_ref(sequence),
                            .file = file,
                            .stamp = read->stamp};
    g_strlcpy(document.warning, read->image ? read->warning : "", sizeof document.warning);
    return document;
}

bool tr_document_read(tr_document *document, tr_sequence *sequence, tr_place place,
                      tr_progress *progress, tr_error *error)
{
    tr_frame_read read;
    const bool done = tr_sequence_read(sequence, place, progress, &read, error);
    *document = tr_document_of(sequence, place.file, &read);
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
