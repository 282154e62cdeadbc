/* Reads the files that arguments name, such as a dark frame or a mask, off the GTK thread, and then
 * puts them in the document. It reads them again when the document says to read files otherwise. */
#pragma once

#include "app/models/loader.h"

G_DECLARE_FINAL_TYPE(TrNamedFiles, tr_named_files, TR, NAMED_FILES, TrModel)

TrNamedFiles *tr_named_files_new(TrDocument *document, TrFrame *frame, TrLoader *loader,
                                 TrMessages *messages);

/* Reads the files that a draft names, which it takes over, and passes it on to `done`, which takes
 * it in turn. A failure is in the draft's `error`. No new frame is shown meanwhile. */
typedef void tr_draft_read(gpointer data, tr_revision *draft);
void tr_named_files_read(TrNamedFiles *self, tr_revision *draft, tr_draft_read *done,
                         gpointer data);

/* Adds those of some shared arguments that name files to the document once all are read, or reports
 * why not. They are read as the images are, which is also what transect-cli does. */
void tr_named_files_load(TrNamedFiles *self, const tr_arguments *arguments, tr_edit edit);

/* The same for one, as a step to undo. */
void tr_named_files_choose(TrNamedFiles *self, const tr_parameter *parameter, const char *path);

/* How an argument's file was read, and the state that it was in. */
typedef struct {
    uint64_t argument_id;
    tr_load_options options;
    tr_stamp stamp;
} tr_file_origin;

/* {0} if it was not read here. */
tr_file_origin tr_named_files_origin(TrNamedFiles *self, const tr_argument *argument);
