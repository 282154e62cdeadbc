#include "app/state/schedule.h"

#include "app/state/problems.h"
#include "render/picture.h"

#include <glib/gi18n.h>

/* A pause between repeats, so that the chart can be read and drawing does not skew the times. */
#define REPEAT_PAUSE_MS 40
/* How long a frame waits for its numbers before it is shown without them. */
#define COMING_MS 300

G_STATIC_ASSERT(TR_MEASURE_COUNT <= TR_MAX_WORKER_STEPS);

/* Whatever is stale, or the profile if it is being repeated. */
static void submit(TrSession *session)
{
    tr_image *image = session->coming.image ? session->coming.image : session->document.image;
    if (!session->worker || !image || session->devices.count == 0)
        return;
    tr_worker_job job = {.serial = session->serial, .image = image};
    for (uint32_t measure = 0; measure < TR_MEASURE_COUNT; measure++)
        if (session->measurements[measure].stale ||
            (session->repeating && measure == TR_MEASURE_PROFILE))
            job.steps[job.step_count++] =
                (tr_worker_step){measure, tr_session_request_for(session, measure)};
    /* The worker lets a job's first step finish, which only the profile deserves. */
    if (!session->profile_first || job.step_count == 0)
        tr_worker_cancel(session->worker);
    session->profile_first = job.step_count > 0 && job.steps[0].tag == TR_MEASURE_PROFILE;
    session->submitted_at = g_get_monotonic_time();
    if (job.step_count > 0)
        tr_worker_submit(session->worker, &job);
}

void tr_schedule_stale(TrSession *session)
{
    session->serial++;
    session->repeating = false;
    g_clear_handle_id(&session->repeat_timer, g_source_remove);
    submit(session);
}

void tr_schedule_mark_stale(TrSession *session, tr_measure measure)
{
    session->measurements[measure].stale = session->document.image && session->wanted[measure];
    session->asked_at[measure] = session->serial + 1;
}

void tr_schedule_want(TrSession *session, tr_measure measure, bool wanted)
{
    if (session->wanted[measure] == wanted)
        return;
    session->wanted[measure] = wanted;
    tr_result_unref(session->measurements[measure].result);
    session->measurements[measure] = (tr_measurement){0};
}

/* The measurements that the image and the request call for, whatever is shown. */
static void want_what_applies(TrSession *session)
{
    const tr_image *image = session->document.image;
    const bool clips = image && tr_can_clip(&image->info);
    tr_schedule_want(session, TR_MEASURE_CLIPPED_RED, clips);
    tr_schedule_want(session, TR_MEASURE_CLIPPED_GREEN, clips && image->info.channels >= 3);
    tr_schedule_want(session, TR_MEASURE_CLIPPED_BLUE, clips && image->info.channels >= 3);
    tr_schedule_want(session, TR_MEASURE_SPOT, session->request.spot.has_start);
}

void tr_schedule_all(TrSession *session)
{
    want_what_applies(session);
    for (uint32_t measure = 0; measure < TR_MEASURE_COUNT; measure++)
        tr_schedule_mark_stale(session, measure);
    tr_schedule_stale(session);
}

void tr_schedule_abandon(TrSession *session)
{
    session->oldest_wanted = session->serial + 1;
    if (session->worker)
        tr_worker_cancel(session->worker);
}

static void repeat_now(gpointer data)
{
    TrSession *session = data;
    session->repeat_timer = 0;
    session->repeating = true;
    submit(session);
}

bool tr_session_is_busy(const TrSession *session)
{
    for (size_t i = 0; i < TR_MEASURE_COUNT; i++)
        if (session->measurements[i].stale)
            return true;
    return false;
}

static void repeat_when_idle(TrSession *session)
{
    const bool idle = !session->repeating && !session->repeat_timer && !tr_session_is_busy(session);
    if (idle && session->repeat && session->measurements[TR_MEASURE_PROFILE].result)
        session->repeat_timer = g_timeout_add_once(REPEAT_PAUSE_MS, repeat_now, session);
}

static void store_outcome(TrSession *session, const tr_outcome *outcome)
{
    if (outcome->serial < session->oldest_wanted || !session->wanted[outcome->tag])
        return;
    tr_measurement *measurement = &session->measurements[outcome->tag];
    tr_result_unref(measurement->result);
    *measurement = (tr_measurement){.result = tr_result_ref(outcome->result),
                                    .error = outcome->error,
                                    .stale = outcome->serial < session->asked_at[outcome->tag]};
    if (outcome->tag == TR_MEASURE_PROFILE) {
        session->repeating = false;
        tr_problem_withdraw(session, TR_TOPIC_MEASURE);
        if (outcome->result)
            tr_history_add(session->history, session->device, outcome->result);
        else if (!tr_blames_device(&outcome->error))
            tr_problem_report(session, TR_TOPIC_MEASURE, _("Could not measure: %s"),
                              outcome->error.message);
        else
            tr_problem_report(session, TR_TOPIC_MEASURE, _("Could not measure on %s: %s"),
                              session->devices.devices[session->device].name,
                              outcome->error.message);
    } else if (outcome->result) {
        tr_history_add_costs(session->history, session->device, &outcome->result->timing);
    }
}

void tr_schedule_forget(TrSession *session)
{
    for (size_t i = 0; i < TR_MEASURE_COUNT; i++) {
        tr_result_unref(session->measurements[i].result);
        session->measurements[i] = (tr_measurement){0};
    }
    memset(session->history, 0, sizeof *session->history);
}

static void settle(gpointer data)
{
    TrSession *session = data;
    session->coming_timer = 0;
    tr_schedule_forget(session);
    tr_document_clear(&session->document);
    session->document = session->coming;
    session->coming = (tr_document){0};
    for (size_t i = 0; i < TR_MEASURE_COUNT; i++) {
        session->measurements[i].stale = session->wanted[i];
        if (session->held[i].serial)
            store_outcome(session, &session->held[i]);
        tr_result_unref(session->held[i].result);
        session->held[i] = (tr_outcome){0};
    }
    repeat_when_idle(session);
    g_signal_emit_by_name(session, "changed::document");
    g_signal_emit_by_name(session, "changed::results");
    g_signal_emit_by_name(session, "settled");
}

static void hold_outcome(TrSession *session, const tr_outcome *outcome)
{
    tr_outcome *held = session->held;
    tr_result_unref(held[outcome->tag].result);
    held[outcome->tag] = *outcome;
    tr_result_ref(outcome->result);
    for (size_t i = 0; i < TR_MEASURE_COUNT; i++)
        if (session->wanted[i] && held[i].serial < session->asked_at[i])
            return;
    g_source_remove(session->coming_timer);
    settle(session);
}

void tr_schedule_accept(TrSession *session, const tr_outcome *outcome)
{
    if (session->coming.image) {
        hold_outcome(session, outcome);
        return;
    }
    store_outcome(session, outcome);
    repeat_when_idle(session);
    g_signal_emit_by_name(session, "changed::results");
}

void tr_schedule_expect(TrSession *session, tr_document *document)
{
    session->coming = *document;
    *document = (tr_document){0};
    session->coming_timer = g_timeout_add_once(COMING_MS, settle, session);
    tr_schedule_abandon(session);
    tr_schedule_all(session);
}

void tr_session_adjust(TrSession *session, tr_measure measure, const tr_request *request)
{
    session->request = *request;
    want_what_applies(session);
    tr_schedule_mark_stale(session, measure);
    tr_schedule_stale(session);
    repeat_when_idle(session);
    g_signal_emit_by_name(session, "changed::request");
}

void tr_session_want(TrSession *session, tr_measure measure, bool wanted)
{
    if (session->wanted[measure] == wanted)
        return;
    tr_schedule_want(session, measure, wanted);
    tr_schedule_mark_stale(session, measure);
    tr_schedule_stale(session);
    repeat_when_idle(session);
    g_signal_emit_by_name(session, "changed::results");
}

void tr_session_set_repeat(TrSession *session, bool repeat)
{
    session->repeat = repeat;
    g_clear_handle_id(&session->repeat_timer, g_source_remove);
    repeat_when_idle(session);
    g_signal_emit_by_name(session, "changed::repeat");
}
