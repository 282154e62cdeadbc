#include "cli/live_run.h"

#include "analysis/camera_parameters.h"
#include "analysis/table_parameters.h"
#include "cli/output.h"

#include <signal.h>

static const tr_parameter watching = {
    .name = "watch",
    .help = "measure each frame of a folder or a growing file as it comes, until Ctrl+C",
};

static const tr_parameter skip_existing = {
    .name = "skip-existing",
    .help = "with --watch, leave out the frames that are there at the start",
};

const tr_parameter *const tr_live_parameters[] = {&watching, &skip_existing, &tr_parameter_count,
                                                  &tr_parameter_log_file, NULL};

bool tr_is_live(const tr_arguments *given, char *const *operands, uint32_t count)
{
    return tr_given(given, &watching) || (count == 1 && tr_is_camera(operands[0]));
}

tr_exit tr_check_live(const char *command, const tr_arguments *given, char *const *operands,
                      uint32_t count)
{
    const bool watch = tr_given(given, &watching);
    const bool log = tr_given(given, &tr_parameter_log_file);
    const char *frames = tr_string(given, &tr_parameter_frame);
    if (watch && (count != 1 || strcmp(operands[0], "-") == 0))
        return tr_report_usage(command, "--watch takes one folder or one file");
    if (!watch && tr_given(given, &skip_existing))
        return tr_report_usage(command, "--skip-existing needs --watch");
    if (tr_is_live(given, operands, count) && frames && strcmp(frames, "all") != 0)
        return tr_report_usage(command, "a live run takes frames as they come, so leave out "
                                        "--frame; --count N stops it after N");
    if (log && tr_given(given, &tr_parameter_output))
        return tr_report_usage(command, "the rows go to --log or to -o, not to both");
    if (log && tr_number(given, &tr_parameter_format, TR_FORMAT_CSV) != TR_FORMAT_CSV)
        return tr_report_usage(command, "a log is CSV, so leave out --format");
    return TR_EXIT_OK;
}

static void (*_Atomic stopper)(void *context);
static void *stopper_context;
static atomic_uint handlers_running;

static void interrupted(int number)
{
    (void)number;
    handlers_running++;
    void (*stop)(void *) = stopper;
    if (stop)
        stop(stopper_context);
    handlers_running--;
}

void tr_on_interrupt(void (*stop)(void *context), void *context)
{
    /* A handler on another thread may still be using the old context. */
    stopper = NULL;
    while (handlers_running > 0) {
    }
    stopper_context = context;
    stopper = stop;
    const struct sigaction action = {.sa_handler = interrupted, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void cancel_feed(void *feed)
{
    tr_feed_cancel(feed);
}

tr_feed *tr_live_feed_open(const char *path, const tr_load_options *options,
                           const tr_arguments *given, tr_error *error)
{
    tr_feed *feed = tr_feed_open(path, options, tr_given(given, &skip_existing), error);
    if (feed)
        tr_on_interrupt(cancel_feed, feed);
    return feed;
}

void tr_live_feed_close(tr_feed *feed)
{
    if (feed)
        tr_on_interrupt(NULL, NULL);
    tr_feed_close(feed);
}

bool tr_run_live(tr_batch *batch, const char *path, const tr_arguments *given, tr_error *error)
{
    tr_feed *feed = tr_live_feed_open(path, &batch->load, given, error);
    const bool done = feed && tr_batch_run_feed(batch, feed, error);
    tr_live_feed_close(feed);
    return done;
}
