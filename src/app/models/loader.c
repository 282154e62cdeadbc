#include "app/models/loader.h"

#include "analysis/files.h"
#include "analysis/reading.h"
#include "app/models/reading.h"

struct _TrLoader {
    TrModel parent;
    TrDocument *document;
    TrMeasurements *measurements;
    TrFrame *frame;
    TrMessages *messages;
    tr_reading *current;
    tr_sequence *sequence; /* of the last frame to be shown */
    tr_place wanted;
    bool unstarted; /* no load is for `wanted` yet */
    bool failed;    /* the last one was, and gave no image */
    bool backwards;
    uint32_t counted_file; /* the last one opened, which has `counted_frames` */
    uint32_t counted_frames;
    uint32_t holds;
    uint32_t axis;
    bool refused;             /* the frame could not be read again */
    tr_load_options retrying; /* with these */
};

static void proceed(TrLoader *loader);
static void follow_document(TrLoader *loader);

static void finish(GObject *loader, GAsyncResult *result, gpointer data)
{
    tr_reading *job = data;
    job->done = g_task_propagate_boolean(G_TASK(result), NULL);
    if (job == TR_LOADER(loader)->current && !job->ahead)
        proceed(TR_LOADER(loader));
}

static void abandon(TrLoader *loader)
{
    if (loader->current)
        atomic_store(&loader->current->progress.cancelled, true);
    g_clear_pointer(&loader->current, tr_reading_unref);
}

static tr_reading *replace_load(TrLoader *loader, const char *path)
{
    abandon(loader);
    return loader->current = tr_reading_new(path);
}

static void start_step(TrLoader *loader, tr_place place, bool ahead)
{
    tr_reading *job = replace_load(loader, loader->sequence->files[place.file].path);
    job->sequence = tr_sequence_ref(loader->sequence);
    job->place = place;
    job->ahead = ahead;
    tr_reading_start(job, loader, finish);
}

static void start_wanted(TrLoader *loader)
{
    if (!loader->unstarted || tr_loader_busy_with(loader))
        return;
    loader->unstarted = false;
    if (loader->current && tr_reading_serves(loader->current, loader->wanted))
        loader->current->ahead = false;
    else
        start_step(loader, loader->wanted, false);
}

/* A stack that can no longer be opened keeps the frames that it had, so that each step has
 * somewhere to go, and says why it failed. */
static void assume_frames(const TrLoader *loader, tr_decoded *decoded)
{
    if (!decoded->follows || decoded->frame_count > 0 || decoded->file != loader->counted_file)
        return;
    decoded->frame_count = loader->counted_frames;
    if (decoded->frame == TR_LAST_FRAME && decoded->frame_count > 0)
        decoded->frame = decoded->frame_count - 1;
}

static void deliver(TrLoader *loader, tr_reading *job)
{
    tr_decoded *decoded = &job->decoded;
    if (job->again && !decoded->image) {
        loader->refused = true;
        tr_reading_report(job, loader->messages);
        return;
    }
    loader->refused = false;
    assume_frames(loader, decoded);
    tr_reading_report(job, loader->messages);
    if (tr_reading_is_unrecognised(job))
        g_signal_emit_by_name(loader, "unrecognised", decoded->path);
    if (!decoded->image && !decoded->follows)
        return;
    if (decoded->sequence != loader->sequence) {
        tr_sequence_unref(loader->sequence);
        loader->sequence = tr_sequence_ref(decoded->sequence);
        loader->unstarted = false;
    }
    if (!loader->unstarted)
        loader->wanted = tr_decoded_place(decoded);
    loader->failed = !decoded->image;
    loader->counted_file = decoded->file;
    loader->counted_frames = decoded->frame_count;
    if (decoded->image)
        tr_measurements_show(loader->measurements, decoded);
}

static void read_again_if_asked(TrLoader *loader)
{
    const tr_decoded *frame = tr_frame_get(loader->frame);
    const tr_load_options asked =
        tr_analysis_load_options(&tr_document_get(loader->document)->analysis);
    loader->refused &= tr_reads_alike(&asked, &loader->retrying, NULL);
    if (loader->refused || tr_loader_busy_with(loader) ||
        tr_measurements_get_next_frame(loader->measurements) ||
        tr_is_read_as_asked(loader->document, frame))
        return;
    const tr_sequence *old = frame->sequence;
    tr_reading *job = replace_load(loader, frame->path);
    job->sequence = tr_sequence_of_files(old->files, old->count, old->folder, &asked, &job->error);
    job->place = tr_decoded_place(frame);
    job->position = frame->position;
    job->again = true;
    loader->retrying = asked;
    tr_messages_withdraw(loader->messages, TR_TOPIC_READING_AGAIN);
    tr_reading_start(job, loader, finish);
    tr_model_changed(loader, "load");
}

static void proceed(TrLoader *loader)
{
    start_wanted(loader);
    tr_reading *job = loader->current;
    if (job && job->done && !job->ahead && !loader->holds &&
        !tr_measurements_get_next_frame(loader->measurements)) {
        loader->current = NULL;
        deliver(loader, job);
        tr_reading_unref(job);
        start_wanted(loader);
        follow_document(loader);
        tr_place next;
        if (!loader->current && tr_loader_neighbour(loader, !loader->backwards, &next))
            start_step(loader, next, true);
    }
    tr_model_changed(loader, "load");
}

/* A saved analysis may name a frame. Once that is on its way, the frame on screen stands for it. */
static void follow_document(TrLoader *loader)
{
    read_again_if_asked(loader);
    const tr_decoded *frame = tr_frame_get(loader->frame);
    const tr_arguments *shared = tr_document_get_shared(loader->document);
    const tr_frames saved = tr_frames_of(shared);
    if (!frame->image || tr_loader_busy_with(loader) || saved.is_slice ||
        !tr_given(shared, &tr_parameter_frame))
        return;
    tr_revision draft = tr_document_draft(loader->document);
    tr_arguments_remove(&draft.analysis.shared, tr_parameter_frame.name);
    tr_document_commit(loader->document, &draft, TR_EDIT_AMEND, NULL);
    if (saved.start < frame->frame_count)
        tr_loader_go_to(loader, (tr_place){frame->file, (uint32_t)saved.start});
    else
        tr_messages_report(loader->messages, TR_TOPIC_OTHER,
                           _("The analysis is for frame %u, which %s does not have"),
                           (uint32_t)saved.start, frame->name);
}

static void proceed_if_waiting(TrLoader *loader)
{
    if (tr_loader_busy_with(loader) && loader->current->done)
        proceed(loader);
    else
        follow_document(loader);
}

void tr_loader_open(TrLoader *loader, const char *const *paths, const tr_load_options *options,
                    tr_place place)
{
    tr_reading *job = replace_load(loader, paths[0]);
    job->paths = g_strdupv((char **)paths);
    job->options = *options;
    job->place = place;
    loader->unstarted = loader->backwards = false;
    tr_reading_start(job, loader, finish);
    tr_messages_dismiss(loader->messages);
    tr_model_changed(loader, "open");
}

void tr_loader_go_to(TrLoader *loader, tr_place place)
{
    const tr_place from = loader->wanted;
    const bool again = loader->failed && !tr_loader_busy_with(loader);
    if (!loader->sequence || place.file >= loader->sequence->count ||
        (tr_place_equal(place, from) && !again))
        return;
    loader->backwards = place.file == from.file ? place.frame < from.frame : place.file < from.file;
    loader->wanted = place;
    loader->unstarted = true;
    proceed(loader);
}

tr_place tr_loader_place(const TrLoader *loader)
{
    return loader->wanted;
}

tr_stack_axis tr_loader_get_axis(const TrLoader *loader)
{
    return tr_stack_along(tr_frame_get(loader->frame), loader->axis);
}

bool tr_loader_neighbour(const TrLoader *loader, bool forwards, tr_place *place)
{
    const tr_place at = loader->wanted;
    const uint32_t frames = at.file == loader->counted_file ? loader->counted_frames : 0;
    if (!loader->sequence)
        return false;
    const tr_decoded *shown = tr_frame_get(loader->frame);
    if (shown->sequence == loader->sequence && tr_stack_has_choice(shown))
        return tr_stack_step(shown, tr_loader_get_axis(loader), at, forwards, place);
    /* The place is beyond the end if the file has shrunk. */
    const uint32_t frame = MIN(at.frame, frames - (at.frame == TR_LAST_FRAME));
    if (frames > 0 && (forwards ? frame + 1 < frames : frame > 0))
        *place = (tr_place){at.file, forwards ? frame + 1 : frame - 1};
    else
        *place = forwards ? (tr_place){at.file + 1, 0} : (tr_place){at.file - 1, TR_LAST_FRAME};
    return place->file < loader->sequence->count;
}

tr_place tr_loader_end(const TrLoader *loader, bool last)
{
    return tr_stack_end(tr_frame_get(loader->frame), tr_loader_get_axis(loader), last);
}

void tr_loader_show(TrLoader *loader, tr_decoded *decoded)
{
    tr_reading *job = replace_load(loader, decoded->path);
    job->decoded = *decoded;
    job->done = true;
    *decoded = (tr_decoded){0};
    proceed(loader);
}

void tr_loader_hold(TrLoader *loader)
{
    loader->holds++;
}

void tr_loader_release(TrLoader *loader)
{
    loader->holds--;
    proceed_if_waiting(loader);
}

void tr_loader_cancel(TrLoader *loader)
{
    const tr_decoded *next = tr_measurements_get_next_frame(loader->measurements);
    const tr_decoded *shown = next ? next : tr_frame_get(loader->frame);
    abandon(loader);
    loader->unstarted = loader->failed = false;
    loader->wanted = tr_decoded_place(shown);
    loader->counted_file = shown->file;
    loader->counted_frames = shown->frame_count;
    tr_model_changed(loader, "load");
}

const char *tr_loader_busy_with(const TrLoader *loader)
{
    return loader->current && !loader->current->ahead ? loader->current->name : NULL;
}

double tr_loader_progress(const TrLoader *loader)
{
    return loader->current ? atomic_load(&loader->current->progress.permille) / 1000.0 : 0;
}

TrLoader *tr_loader_new(TrDocument *document, TrMeasurements *measurements, TrFrame *frame,
                        TrMessages *messages)
{
    TrLoader *loader = g_object_new(tr_loader_get_type(), NULL);
    loader->axis = TR_ALONG_ANY;
    loader->document = document;
    loader->measurements = measurements;
    loader->frame = frame;
    loader->messages = messages;
    tr_model_follow(loader, measurements, "settled", proceed_if_waiting);
    tr_model_follow(loader, document, "changed", follow_document);
    return loader;
}

static void clear(GObject *object)
{
    TrLoader *loader = TR_LOADER(object);
    abandon(loader);
    tr_sequence_unref(loader->sequence);
}

TR_DEFINE_MODEL(TrLoader, tr_loader, TR_CLEAR(clear),
                TR_PROPERTIES(klass, {"axis", G_TYPE_UINT, offsetof(TrLoader, axis), TR_WRITABLE}),
                TR_SIGNAL("unrecognised", 1, G_TYPE_STRING))
