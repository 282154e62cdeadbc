/* The analysis that the window edits, with the revisions before and after it. An edit changes a
 * draft with the functions of revision.h, and commits it:
 *
 *     tr_revision draft = tr_document_draft(document);
 *     tr_revision_set(&draft, TR_HISTOGRAM, "bins", "64");
 *     tr_document_commit(document, &draft, TR_EDIT_ONCE, NULL);
 *
 * Properties: name (of its file, or NULL), unsaved, can-undo, can-redo */
#pragma once

#include "app/models/messages.h"
#include "app/models/revision.h"

G_DECLARE_FINAL_TYPE(TrDocument, tr_document, TR, DOCUMENT, TrModel)

typedef enum {
    TR_EDIT_ONCE,
    TR_EDIT_AMEND, /* not the user's own doing, and so no step to undo */
    /* Edits of one of these kinds that follow each other are undone together. */
    TR_EDIT_POINTER,
    TR_EDIT_KEYS,
    TR_EDIT_SLIDER,
} tr_edit;

TrDocument *tr_document_new(TrMessages *messages);

/* These are valid until the next change. */
const tr_revision *tr_document_get(TrDocument *self);
const tr_arguments *tr_document_get_shared(TrDocument *self);
const tr_argument *tr_document_get_argument(TrDocument *self, const char *measurement,
                                            const char *name);

/* The first number of an argument, as tr_number() gives it. */
double tr_document_get_number(TrDocument *self, const char *measurement, const char *name,
                              double otherwise);

/* Commit takes the draft over. One that is refused changes nothing, and the reason is in `error`
 * or, if that is NULL, reported to the user. The files that it names must have been loaded. */
tr_revision tr_document_draft(TrDocument *self);
bool tr_document_commit(TrDocument *self, tr_revision *draft, tr_edit edit, tr_error *error);

/* Sets or clears one argument, as a step of its own. */
bool tr_document_set(TrDocument *self, const char *measurement, const char *name, const char *text,
                     tr_error *error);

/* Makes the next edit a step of its own. Call it as a drag begins. */
void tr_document_end_edit(TrDocument *self);

bool tr_document_can_undo(TrDocument *self);
bool tr_document_can_redo(TrDocument *self);
void tr_document_undo(TrDocument *self);
void tr_document_redo(TrDocument *self);
void tr_document_forget_history(TrDocument *self);

/* Starts afresh, with nothing to undo, as the analysis that belongs at `path`, which may be NULL.
 * The draft is taken over, and refused as by a commit. */
bool tr_document_replace(TrDocument *self, tr_revision *draft, const char *path);

/* NULL until it has been saved, unless it was opened. */
const char *tr_document_get_path(TrDocument *self);

/* Whether something else has written that file since. */
bool tr_document_file_has_changed(TrDocument *self);

/* The document is `unsaved` while it differs from what it was at the first call, or from an empty
 * one after the second. Without a path it must also hold more than viewing an image leaves. */
void tr_document_mark_saved(TrDocument *self, const char *path);
void tr_document_mark_unsaved(TrDocument *self);

/* A crosshair that follows the pointer is no edit: it only stands in for the document's own shape,
 * until it is frozen or dropped. */
tr_selection tr_document_get_selection(TrDocument *self);
void tr_document_select(TrDocument *self, tr_selection selection, tr_edit edit);
void tr_document_drop_loose_crosshair(TrDocument *self);

/* Makes the plots follow the region of this name, or for NULL the whole image. */
void tr_document_select_region(TrDocument *self, const char *name);

/* The width of the latest line, which the next one takes. */
uint32_t tr_document_get_line_width(TrDocument *self);
