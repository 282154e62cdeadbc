/* Opening images and saved analyses, and what an analysis is saved as. Nothing here asks before
 * unsaved work is lost. */
#pragma once

#include "app/models/session.h"

/* The first of `paths`, which end in NULL, that is a saved analysis; or NULL. */
const char *tr_find_analysis(const char *const *paths);

/* Opens images, an analysis for the open images, or both. */
void tr_session_open(TrSession *session, const char *const *paths);

/* Puts an empty analysis in the document's place. */
void tr_session_start_afresh(TrSession *session);

/* How other images are to be read. A saved analysis says so, as it does to transect-cli. Without
 * one, a dump's layout and the like concern only the files that they were given for. */
tr_load_options tr_session_next_options(const TrSession *session);

/* Appends the text of an analysis at `path`, with which transect-cli measures what is on screen. */
bool tr_session_print(const TrSession *session, const char *path, tr_text *out, tr_error *error);

/* For callers that have more to say than tr_session_open() takes. It owns what it points to. */
typedef struct {
    TrSession *session;
    tr_revision revision; /* its `error` says if the analysis could not be read */
    char *path;           /* where the analysis belongs, or NULL */
    GStrv images;
    tr_place place;
    bool watch; /* the first of the images */

    /* Optional: the revision is not what the path holds, and this is called once it is open. */
    void (*restored)(gpointer data);
    gpointer data;
} tr_opening;

/* Reads the analysis among `paths`, if there is one, but not the files that it names. */
tr_opening *tr_opening_new(TrSession *session, const char *const *paths);
void tr_opening_free(tr_opening *self);

/* Takes it over. The document is replaced, and the images are opened, once those files are read. */
void tr_opening_start(tr_opening *self);
void tr_opening_show_images(const tr_opening *self, const tr_load_options *options);
