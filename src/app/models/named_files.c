#include "app/models/named_files.h"

#include "analysis/files.h"
#include "analysis/reading.h"

typedef struct {
    tr_revision draft;
    GArray *origins;
    tr_draft_read *done;
    gpointer data;
} loading;

struct _TrNamedFiles {
    TrModel parent;
    TrDocument *document;
    TrFrame *frame;
    TrLoader *loader;
    TrMessages *messages;
    GArray *origins; /* of every file that was used, since undo and pinned curves keep theirs */
    bool reading_again;
    tr_revision before; /* the document, as that began */
};

/* The shared arguments, and then each measurement's. */
static tr_arguments *arguments_at(const tr_analysis *analysis, uint32_t index)
{
    return index ? &analysis->measurements[index - 1].arguments : (tr_arguments *)&analysis->shared;
}

static void load_in_thread(GTask *task, G_GNUC_UNUSED gpointer self, gpointer data,
                           G_GNUC_UNUSED GCancellable *cancellable)
{
    loading *job = data;
    tr_analysis *analysis = &job->draft.analysis;
    const tr_load_options options = tr_load_options_of(&analysis->shared);
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (uint32_t i = 0; i <= analysis->count; i++)
        for (uint32_t k = 0; k < arguments_at(analysis, i)->count; k++) {
            tr_argument **place = &arguments_at(analysis, i)->items[k];
            if (!tr_argument_is_file(*place) || (*place)->content)
                continue;
            g_ptr_array_add(places, place);
            g_array_append_vals(job->origins,
                                &(tr_file_origin){0, options, tr_stamp_of((*place)->text)}, 1);
        }
    tr_error error;
    if (job->draft.error.kind == TR_ERROR_NONE && !tr_analysis_load(analysis, &error))
        job->draft.error = error;
    /* Loading has put another argument in each place. */
    for (guint i = 0; i < places->len; i++)
        g_array_index(job->origins, tr_file_origin, i).argument_id =
            (*(tr_argument **)places->pdata[i])->id;
    g_task_return_boolean(task, TRUE);
}

static void finish(GObject *object, G_GNUC_UNUSED GAsyncResult *result, gpointer data)
{
    TrNamedFiles *self = TR_NAMED_FILES(object);
    g_autofree loading *job = data;
    g_array_append_vals(self->origins, job->origins->data, job->origins->len);
    g_array_unref(job->origins);
    job->done(job->data, &job->draft);
    tr_loader_release(self->loader);
}

void tr_named_files_read(TrNamedFiles *self, tr_revision *draft, tr_draft_read *done, gpointer data)
{
    loading *job = g_new(loading, 1);
    *job = (loading){*draft, g_array_new(FALSE, FALSE, sizeof(tr_file_origin)), done, data};
    /* An image that is on its way must not be measured without them meanwhile. */
    tr_loader_hold(self->loader);
    g_autoptr(GTask) task = g_task_new(self, NULL, finish, job);
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, load_in_thread);
}

static bool fits(const tr_argument *argument, const tr_decoded *frame, tr_error *error)
{
    const tr_image *image = argument ? argument->content : NULL;
    if (!image || !frame->image ||
        tr_rect_equal(tr_image_bounds(image), tr_image_bounds(frame->image)))
        return true;
    g_autofree char *name = tr_display_name(argument->text);
    return tr_fail(error, TR_ERROR_INPUT, _("%s is %u × %u, but %s is %u × %u"), name,
                   image->info.width, image->info.height, frame->name, frame->image->info.width,
                   frame->image->info.height);
}

static void add(TrNamedFiles *self, tr_revision *read, tr_edit edit)
{
    const tr_arguments *loaded = &read->analysis.shared;
    const tr_decoded *frame = tr_frame_get(self->frame);
    tr_revision draft = tr_document_draft(self->document);
    draft.error = read->error;
    if (draft.error.kind == TR_ERROR_NONE &&
        fits(tr_argument_for(loaded, &tr_parameter_dark), frame, &draft.error))
        fits(tr_argument_for(loaded, &tr_parameter_flat), frame, &draft.error);
    for (uint32_t i = 0; i < loaded->count; i++)
        if (tr_argument_is_file(loaded->items[i]))
            tr_arguments_add(&draft.analysis.shared, tr_argument_ref(loaded->items[i]),
                             &draft.error);
    tr_error error;
    if (!tr_document_commit(self->document, &draft, edit, &error))
        tr_messages_report(self->messages, TR_TOPIC_NAMED_FILES,
                           tr_is_corrected(loaded) ? _("The correction was not applied: %s")
                                                   : _("The file was not applied: %s"),
                           error.message);
    tr_revision_clear(read);
}

static void add_as_step(gpointer self, tr_revision *read)
{
    add(self, read, TR_EDIT_ONCE);
}

static void add_quietly(gpointer self, tr_revision *read)
{
    add(self, read, TR_EDIT_AMEND);
}

void tr_named_files_load(TrNamedFiles *self, const tr_arguments *arguments, tr_edit edit)
{
    tr_revision files = tr_revision_of(&(tr_analysis){0});
    const tr_arguments *shared = tr_document_get_shared(self->document);
    tr_arguments_inherit(&files.analysis.shared, arguments, &files.error);
    for (uint32_t i = 0; i < shared->count; i++)
        if (!tr_argument_is_file(shared->items[i]) && !shared->items[i]->parameter->repeats)
            tr_arguments_inherit(&files.analysis.shared, &(tr_arguments){1, &shared->items[i]},
                                 &files.error);
    tr_messages_withdraw(self->messages, TR_TOPIC_NAMED_FILES);
    tr_named_files_read(self, &files, edit == TR_EDIT_AMEND ? add_quietly : add_as_step, self);
}

void tr_named_files_choose(TrNamedFiles *self, const tr_parameter *parameter, const char *path)
{
    tr_arguments one = {0};
    tr_error error;
    if (tr_arguments_parse(&one, parameter, path, &error))
        tr_named_files_load(self, &one, TR_EDIT_ONCE);
    else
        tr_messages_report(self->messages, TR_TOPIC_NAMED_FILES, "%s", error.message);
    tr_arguments_clear(&one);
}

/* Empties the arguments whose images were read otherwise than the draft now says. */
static bool unload_outdated(TrNamedFiles *self, tr_revision *draft)
{
    const tr_load_options asked = tr_load_options_of(&draft->analysis.shared);
    bool any = false;
    for (uint32_t i = 0; i <= draft->analysis.count; i++)
        for (uint32_t k = 0; k < arguments_at(&draft->analysis, i)->count; k++) {
            tr_argument **place = &arguments_at(&draft->analysis, i)->items[k], *old = *place;
            if (!old->content || old->parameter->repeats)
                continue;
            const tr_file_origin origin = tr_named_files_origin(self, old);
            if (!origin.argument_id || tr_reads_alike(&origin.options, &asked, NULL))
                continue;
            *place = tr_argument_parse(old->parameter, old->text, old->name, &draft->error);
            tr_argument_unref(old);
            any = true;
        }
    return any;
}

static void follow_document(TrNamedFiles *self);

/* A file that can no longer be read is dropped, since what it held would give wrong numbers. */
static void drop_unloaded(tr_analysis *analysis)
{
    for (uint32_t i = 0; i <= analysis->count; i++) {
        tr_arguments *arguments = arguments_at(analysis, i);
        for (uint32_t k = arguments->count; k-- > 0;)
            if (tr_argument_is_file(arguments->items[k]) && !arguments->items[k]->content)
                tr_arguments_remove_at(arguments, k, 1);
    }
}

static void replace_outdated(gpointer data, tr_revision *read)
{
    TrNamedFiles *self = data;
    const bool edited = !tr_revision_equal(&self->before, tr_document_get(self->document));
    tr_revision_clear(&self->before);
    self->reading_again = false;
    if (edited) {
        tr_revision_clear(read);
        follow_document(self);
        return;
    }
    if (read->error.kind != TR_ERROR_NONE)
        tr_messages_report(self->messages, TR_TOPIC_NAMED_FILES,
                           _("A file is no longer applied: %s"), read->error.message);
    read->error.kind = TR_ERROR_NONE;
    drop_unloaded(&read->analysis);
    tr_document_commit(self->document, read, TR_EDIT_AMEND, NULL);
}

static void follow_document(TrNamedFiles *self)
{
    if (self->reading_again || self->origins->len == 0)
        return;
    tr_revision draft = tr_document_draft(self->document);
    self->reading_again = unload_outdated(self, &draft);
    if (!self->reading_again) {
        tr_revision_clear(&draft);
        return;
    }
    self->before = tr_document_draft(self->document);
    tr_named_files_read(self, &draft, replace_outdated, self);
}

tr_file_origin tr_named_files_origin(TrNamedFiles *self, const tr_argument *argument)
{
    for (guint i = 0; i < self->origins->len; i++)
        if (g_array_index(self->origins, tr_file_origin, i).argument_id == argument->id)
            return g_array_index(self->origins, tr_file_origin, i);
    return (tr_file_origin){0};
}

TrNamedFiles *tr_named_files_new(TrDocument *document, TrFrame *frame, TrLoader *loader,
                                 TrMessages *messages)
{
    TrNamedFiles *self = g_object_new(tr_named_files_get_type(), NULL);
    self->origins = g_array_new(FALSE, FALSE, sizeof(tr_file_origin));
    self->document = document;
    self->frame = frame;
    self->loader = loader;
    self->messages = messages;
    tr_model_follow(self, document, "changed", follow_document);
    return self;
}

static void clear(GObject *object)
{
    TrNamedFiles *self = TR_NAMED_FILES(object);
    g_array_unref(self->origins);
}

TR_DEFINE_MODEL(TrNamedFiles, tr_named_files, TR_CLEAR(clear))
