#include "app/models/reading.h"

#include <glib/gi18n.h>

static void clear(gpointer data)
{
    tr_reading *job = data;
    tr_decoded_clear(&job->decoded);
    tr_sequence_unref(job->sequence);
    g_strfreev(job->paths);
    g_free(job->name);
}

tr_reading *tr_reading_new(const char *path)
{
    tr_reading *job = g_atomic_rc_box_new0(tr_reading);
    job->name = tr_display_name(path);
    return job;
}

void tr_reading_unref(gpointer reading)
{
    g_atomic_rc_box_release_full(reading, clear);
}

static uint32_t find_again(tr_reading *job)
{
    tr_axes axes;
    uint32_t count, index[TR_STACK_AXES];
    const tr_plane *plane = &job->sequence->options.plane;
    tr_sequence_axes(job->sequence, job->place.file, &job->progress, &axes, &count, &job->error);
    for (size_t i = 0; i < TR_STACK_AXES; i++)
        index[i] = plane->is_fixed[i] ? plane->index[i] : job->position.index[i];
    const uint32_t frame = axes.count ? tr_axes_find(&axes, count, index) : job->place.frame;
    tr_axes_clear(&axes);
    return frame < count ? frame : 0;
}

static void read_in_thread(GTask *task, G_GNUC_UNUSED gpointer owner, gpointer data,
                           G_GNUC_UNUSED GCancellable *cancellable)
{
    tr_reading *job = data;
    g_autoptr(tr_sequence) sequence =
        job->paths ? tr_sequence_new((const char *const *)job->paths, &job->options, &job->error)
                   : tr_sequence_ref(job->sequence);
    tr_place place = job->place;
    if (sequence && job->again)
        place.frame = find_again(job);
    if (sequence && place.file >= sequence->count)
        place = (tr_place){0};
    /* One bad file at the start must not lock the user out of the rest. */
    while (sequence &&
           !tr_decoded_read(&job->decoded, sequence, place, &job->progress, &job->error) &&
           job->paths && job->error.kind != TR_ERROR_CANCELLED && ++place.file < sequence->count) {
        if (place.file == 1)
            job->first_error = job->error;
        tr_decoded_clear(&job->decoded);
    }
    job->decoded.follows = !job->paths;
    g_task_return_boolean(task, TRUE);
}

void tr_reading_start(tr_reading *job, gpointer owner, GAsyncReadyCallback finish)
{
    g_autoptr(GTask) task = g_task_new(owner, NULL, finish, job);
    g_task_set_task_data(task, g_atomic_rc_box_acquire(job), tr_reading_unref);
    g_task_run_in_thread(task, read_in_thread);
}

bool tr_reading_serves(const tr_reading *job, tr_place place)
{
    const tr_decoded *read = &job->decoded;
    return tr_place_equal(job->place, place) &&
           (!job->done || (read->image && tr_stamp_equal(read->stamp, tr_stamp_of(read->path))));
}

static void report_unopened(TrMessages *messages, const char *name, const tr_error *error)
{
    tr_messages_report(messages, TR_TOPIC_OTHER, _("Could not open %s: %s"), name, error->message);
}

void tr_reading_report(const tr_reading *job, TrMessages *messages)
{
    const tr_decoded *decoded = &job->decoded;
    const char *name = decoded->name ? decoded->name : job->name;
    if (!decoded->image && job->again) {
        tr_messages_report(messages, TR_TOPIC_READING_AGAIN,
                           _("Could not read %s as the analysis says: %s"), name,
                           job->error.message);
    } else if (!decoded->image && decoded->follows && decoded->frame_count > 1) {
        tr_messages_report(messages, TR_TOPIC_OTHER, _("Could not read frame %u of %s: %s"),
                           decoded->frame, name, job->error.message);
    } else if (!decoded->image) {
        report_unopened(messages, name, &job->error);
    } else if (job->paths && job->place.file == 0 && decoded->file > 0) {
        g_autofree char *first = tr_display_name(decoded->sequence->files[0].path);
        report_unopened(messages, first, &job->first_error);
    }
    /* A camera's warnings come and go with its settings, and its own bar has them. */
    const bool of_file = decoded->image && !tr_is_camera(decoded->path);
    g_auto(GStrv) warnings = g_strsplit(of_file ? decoded->image->info.warnings : "", "\n", -1);
    g_autofree char *all = g_strjoinv("; ", warnings);
    if (all[0])
        tr_messages_report(messages, TR_TOPIC_OTHER, "%s: %s", name, all);
}

bool tr_reading_is_unrecognised(const tr_reading *job)
{
    const tr_decoded *decoded = &job->decoded;
    return !decoded->image && job->paths && !job->paths[1] && decoded->stamp.size > 0 &&
           !decoded->sequence->folder && !job->options.raw.width &&
           job->error.kind == TR_ERROR_UNKNOWN_FORMAT;
}
