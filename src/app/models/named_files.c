#include "app/models/named_files.h"

#include "analysis/files.h"
#include "analysis/reading.h"

typedef struct {
    tr_analysis files; /* its shared arguments are all that it has */
    tr_load_options options;
    tr_stamp *stamps; /* of each argument's file, from before the reading */
    tr_edit edit;
    tr_error error;
} loading;

struct _TrNamedFiles {
    TrModel parent;
    TrDocument *document;
    TrFrame *frame;
    TrLoader *loader;
    TrMessages *messages;
    GArray
        *origins; /* of every file that has been used, since undo and pinned curves keep theirs */
};

G_DEFINE_FINAL_TYPE(TrNamedFiles, tr_named_files, tr_model_get_type())

static void free_loading(gpointer data)
{
    loading *job = data;
    tr_analysis_clear(&job->files);
    g_free(job->stamps);
    g_free(job);
}

static void load_in_thread(GTask *task, G_GNUC_UNUSED gpointer self, gpointer data,
                           G_GNUC_UNUSED GCancellable *cancellable)
{
    loading *job = data;
    const tr_arguments *arguments = &job->files.shared;
    job->stamps = g_new0(tr_stamp, arguments->count);
    for (uint32_t i = 0; i < arguments->count; i++)
        if (tr_argument_is_file(arguments->items[i]))
            job->stamps[i] = tr_stamp_of(arguments->items[i]->text);
    g_task_return_boolean(task, job->error.kind == TR_ERROR_NONE &&
                                    tr_analysis_load(&job->files, &job->error));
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

static bool use(TrNamedFiles *self, loading *job)
{
    const tr_arguments *loaded = &job->files.shared;
    const tr_decoded *frame = tr_frame_get(self->frame);
    if (!fits(tr_argument_for(loaded, &tr_parameter_dark), frame, &job->error) ||
        !fits(tr_argument_for(loaded, &tr_parameter_flat), frame, &job->error))
        return false;
    tr_revision draft = tr_document_draft(self->document);
    for (uint32_t i = 0; i < loaded->count; i++) {
        tr_argument *each = loaded->items[i];
        if (!tr_argument_is_file(each))
            continue;
        g_array_append_vals(self->origins,
                            &(tr_file_origin){each->id, job->options, job->stamps[i]}, 1);
        tr_arguments_add(&draft.analysis.shared, tr_argument_ref(each), &draft.error);
    }
    return tr_document_commit(self->document, &draft, job->edit, &job->error);
}

static void finish(GObject *object, GAsyncResult *result, gpointer data)
{
    TrNamedFiles *self = TR_NAMED_FILES(object);
    loading *job = data;
    if (!g_task_propagate_boolean(G_TASK(result), NULL) || !use(self, job))
        tr_messages_report(self->messages, TR_TOPIC_NAMED_FILES,
                           tr_is_corrected(&job->files.shared)
                               ? _("The correction was not applied: %s")
                               : _("The file was not applied: %s"),
                           job->error.message);
    tr_loader_release(self->loader);
}

void tr_named_files_load(TrNamedFiles *self, const tr_arguments *arguments,
                         const tr_load_options *options, tr_edit edit)
{
    loading *job = g_new(loading, 1);
    *job = (loading){.options = *options, .edit = edit};
    if (tr_arguments_inherit(&job->files.shared, arguments, &job->error))
        tr_set_load_options(&job->files.shared, options, &job->error);
    tr_messages_withdraw(self->messages, TR_TOPIC_NAMED_FILES);
    /* An image that is on its way must not be measured without them meanwhile. */
    tr_loader_hold(self->loader);
    g_autoptr(GTask) task = g_task_new(self, NULL, finish, job);
    g_task_set_task_data(task, job, free_loading);
    g_task_run_in_thread(task, load_in_thread);
}

void tr_named_files_choose(TrNamedFiles *self, const tr_parameter *parameter, const char *path)
{
    tr_arguments one = {0};
    tr_error error;
    if (tr_arguments_parse(&one, parameter, path, &error))
        tr_named_files_load(self, &one, &tr_frame_get(self->frame)->options, TR_EDIT_ONCE);
    else
        tr_messages_report(self->messages, TR_TOPIC_NAMED_FILES, "%s", error.message);
    tr_arguments_clear(&one);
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
    self->document = document;
    self->frame = frame;
    self->loader = loader;
    self->messages = messages;
    return self;
}

static void finalize(GObject *object)
{
    TrNamedFiles *self = TR_NAMED_FILES(object);
    g_array_unref(self->origins);
    G_OBJECT_CLASS(tr_named_files_parent_class)->finalize(object);
}

static void tr_named_files_class_init(TrNamedFilesClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
}

static void tr_named_files_init(TrNamedFiles *self)
{
    self->origins = g_array_new(FALSE, FALSE, sizeof(tr_file_origin));
}
