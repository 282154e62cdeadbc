#include "app/models/opening.h"

#include "analysis/files.h"
#include "analysis/reading.h"
#include "analysis/saved.h"
#include "analysis/units.h"
#include "sources/suffixes.h"

const char *tr_find_analysis(const char *const *paths)
{
    while (*paths && !tr_has_suffix(*paths, TR_ANALYSIS_SUFFIX) && !tr_looks_like_analysis(*paths))
        paths++;
    return *paths;
}

tr_opening *tr_opening_new(TrSession *session, const char *const *paths)
{
    const char *path = tr_find_analysis(paths);
    g_autoptr(GStrvBuilder) images = g_strv_builder_new();
    for (; *paths; paths++)
        if (*paths != path)
            g_strv_builder_add(images, *paths);
    tr_analysis analysis = {0};
    tr_error error;
    const bool read = !path || tr_analysis_read(path, &analysis, &error);
    tr_opening *self = g_new(tr_opening, 1);
    *self = (tr_opening){g_object_ref(session), tr_revision_of(&analysis), g_strdup(path),
                         .images = g_strv_builder_end(images)};
    tr_analysis_clear(&analysis);
    if (!read)
        self->revision.error = error;
    else if (tr_find_analysis((const char *const *)self->images))
        tr_error_set(&self->revision.error, TR_ERROR_USAGE, "%s",
                     _("only one analysis can be open in a window"));
    return self;
}

void tr_opening_free(tr_opening *self)
{
    g_object_unref(self->session);
    tr_revision_clear(&self->revision);
    g_free(self->path);
    g_strfreev(self->images);
    g_free(self);
}

void tr_opening_show_images(const tr_opening *self, const tr_load_options *options)
{
    if (self->images[0] && tr_is_camera(self->images[0]))
        tr_capture_start(self->session->capture, self->images[0], options);
    else if (self->images[0] && self->watch)
        tr_watcher_start(self->session->watcher, self->images[0], options);
    else if (self->images[0])
        tr_loader_open(self->session->loader, (const char *const *)self->images, options,
                       self->place);
}

static void finish(gpointer data, tr_revision *read)
{
    tr_opening *self = data;
    TrSession *session = self->session;
    const tr_load_options options = tr_analysis_load_options(&read->analysis);
    g_autofree char *name = self->path ? tr_display_name(self->path) : g_strdup(_("the analysis"));
    tr_error error;
    if (!tr_revision_finish(read, &error)) {
        tr_messages_report(session->messages, TR_TOPIC_KEEPING, _("Could not open %s: %s"), name,
                           error.message);
        tr_revision_clear(read);
    } else {
        tr_messages_dismiss(session->messages);
        tr_opening_show_images(self, &options);
        tr_document_replace(session->document, read, self->path);
        if (self->restored) {
            tr_document_mark_unsaved(session->document);
            self->restored(self->data);
        }
        if (!self->images[0] && !tr_frame_get(session->frame)->image)
            tr_messages_toast(session->messages, _("Now open an image for %s to measure"), name);
    }
    tr_opening_free(self);
}

void tr_opening_start(tr_opening *self)
{
    tr_named_files_read(self->session->named_files, &self->revision, finish, self);
    self->revision = (tr_revision){0};
}

tr_load_options tr_session_next_options(const TrSession *session)
{
    const tr_load_options asked =
        tr_analysis_load_options(&tr_document_get(session->document)->analysis);
    return tr_document_get_path(session->document) || !tr_frame_get(session->frame)->image
               ? asked
               : (tr_load_options){.as_stored = asked.as_stored,
                                   .no_data = asked.no_data,
                                   .no_data_value = asked.no_data_value,
                                   .as_light = asked.as_light,
                                   .as_colour = asked.as_colour,
                                   .camera = asked.camera};
}

void tr_session_open(TrSession *session, const char *const *paths)
{
    const tr_load_options options = tr_session_next_options(session);
    if (tr_find_analysis(paths))
        tr_opening_start(tr_opening_new(session, paths));
    else if (tr_is_camera(paths[0]))
        tr_capture_start(session->capture, paths[0], &options);
    else
        tr_loader_open(session->loader, paths, &options, (tr_place){0});
}

void tr_session_start_afresh(TrSession *session)
{
    tr_revision empty = tr_revision_of(&(tr_analysis){0});
    tr_load_options options = tr_frame_get(session->frame)->options;
    options.plane = (tr_plane){0};
    tr_set_load_options(&empty.analysis.shared, &options, &empty.error);
    const tr_image *image = tr_frame_get(session->frame)->image;
    if (image && tr_suggests_luminance(&empty.analysis.shared, &image->info))
        tr_revision_set(&empty, NULL, "luminance", "true");
    tr_document_replace(session->document, &empty, NULL);
}

/* Which frame is on screen is no part of the document, so that stepping is no edit. */
static bool choose_frames(const TrSession *session, tr_analysis *analysis, tr_error *error)
{
    /* It would be the only frame for a measurement that takes them all. */
    for (const tr_measurement *each = analysis->measurements;
         each < analysis->measurements + analysis->count; each++)
        if (tr_operation_accumulates(each->operation, &each->arguments))
            return true;
    tr_arguments *shared = &analysis->shared;
    const tr_decoded *frame = tr_frame_get(session->frame);
    char number[16];
    g_snprintf(number, sizeof number, "%u", frame->frame);
    return tr_given(shared, &tr_parameter_frame) || frame->frame == 0 ||
           tr_arguments_parse(shared, &tr_parameter_frame, number, error);
}

bool tr_session_print(const TrSession *session, const char *path, tr_text *out, tr_error *error)
{
    tr_analysis analysis = {0};
    const bool done =
        tr_revision_to_analysis(tr_document_get(session->document), &analysis, error) &&
        choose_frames(session, &analysis, error) && tr_analysis_print(&analysis, path, out, error);
    tr_analysis_clear(&analysis);
    return done;
}
