#include "sources/watch.h"

#include "base/clock.h"
#include "base/memory.h"
#include "sources/folder.h"
#include "sources/watched_files.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

struct tr_file_watch {
    tr_watch_options options;
    tr_watched_files watched;
    tr_progress progress;
    int wake; /* an eventfd, written to cancel */
    bool started;
    double next_poll_ms;

    tr_sequence *reading; /* the one file last tried, so that a stack stays open */
    char *given;          /* the path of the last frame's file */
    int64_t given_ns;     /* when that file had last changed */
    uint32_t dropped;
    bool relisted; /* the folder's other files have changed since the last frame */

    char *unfinished; /* the path of the file that failed, unless a newer one has been given */
    tr_error unfinished_error;
    tr_watch_news polled, told;
};

tr_file_watch *tr_file_watch_open(const char *path, const tr_watch_options *options,
                                  tr_error *error)
{
    tr_file_watch *watch = tr_alloc(1, sizeof *watch, error);
    if (!watch)
        return NULL;
    watch->options = *options;
    watch->polled = watch->told = TR_WATCH_IDLE;
    watch->watched = (tr_watched_files){
        .path = tr_copy_string(path, error),
        .options = options->load,
        .events = options->poll_only ? -1 : inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    watch->wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (watch->watched.path && (watch->wake >= 0 || tr_fail_errno(error, "cannot watch")))
        return watch;
    tr_file_watch_close(watch);
    return NULL;
}

void tr_file_watch_close(tr_file_watch *watch)
{
    if (!watch)
        return;
    tr_watched_files_clear(&watch->watched);
    if (watch->wake >= 0)
        close(watch->wake);
    tr_sequence_unref(watch->reading);
    free(watch->given);
    free(watch->unfinished);
    free(watch);
}

void tr_file_watch_cancel(tr_file_watch *watch)
{
    atomic_store(&watch->progress.cancelled, true);
    eventfd_write(watch->wake, 1);
}

tr_sequence *tr_file_watch_list(const tr_file_watch *watch, tr_error *error)
{
    const tr_watched_files *watched = &watch->watched;
    tr_listed_file *files = tr_alloc(watched->count, sizeof *files, error);
    if (!files)
        return NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < watched->count; i++) {
        const tr_watched_file *file = watched->files[i];
        if (tr_watched_files_lists(watched, file))
            files[count++] = (tr_listed_file){file->path, file->stamp};
    }
    tr_sequence *sequence = tr_sequence_of_files(
        files, count, watched->is_folder ? watched->path : NULL, &watch->options.load, error);
    free(files);
    return sequence;
}

static bool remember(char **kept, const char *path, tr_error *error)
{
    free(*kept);
    *kept = path ? tr_copy_string(path, error) : NULL;
    return *kept || !path;
}

/* FNV-1a, eight bytes at a time, with the high bits folded back so that they mix too. */
static uint64_t checksum_of(const tr_image *image)
{
    const size_t length = image->row_bytes * image->info.height;
    uint64_t sum = UINT64_C(0xcbf29ce484222325);
    for (size_t at = 0; at < length; at += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, (const uint8_t *)image->pixels + at, TR_MIN(sizeof word, length - at));
        sum = (sum ^ word) * UINT64_C(0x100000001b3);
        sum ^= sum >> 32;
    }
    return sum;
}

/* Makes `file` the one that read_frame() reads. */
static bool turn_to(tr_file_watch *watch, const tr_watched_file *file, tr_error *error)
{
    if (watch->reading && strcmp(watch->reading->files[0].path, file->path) == 0)
        return true;
    tr_sequence_unref(watch->reading);
    watch->reading = tr_sequence_of_files(&(tr_listed_file){file->path, file->stamp}, 1, NULL,
                                          &watch->options.load, error);
    return watch->reading != NULL;
}

static bool read_frame(tr_file_watch *watch, uint32_t frame, tr_frame_read *read, tr_error *error)
{
    return tr_sequence_read(watch->reading, (tr_place){0, frame}, &watch->progress, read, error);
}

static bool note_given(tr_file_watch *watch, tr_watched_file *file, const tr_frame_read *read,
                       tr_error *error)
{
    file->given.frames = read->frame + 1;
    file->given.stamp = read->stamp;
    if (!watch->options.newest_only)
        file->given.checksum = checksum_of(read->image);
    watch->given_ns = read->stamp.changed_ns;
    return remember(&watch->given, file->path, error);
}

/* Whether nothing but its name or its date seems to have changed since its last frame. */
static bool is_only_relabelled(const tr_watched_file *file, tr_stamp stamp)
{
    return file->is_relabelled && file->writes == 0 && stamp.inode == file->given.stamp.inode &&
           stamp.size == file->given.stamp.size;
}

/* A file that has grown, or has a new name or date, goes on from the frame last given if it still
 * holds that. Any other has been written anew. */
static uint32_t frame_to_give(tr_file_watch *watch, const tr_watched_file *file)
{
    if (watch->options.newest_only)
        return TR_LAST_FRAME;
    if (file->given.frames == 0)
        return 0;
    const tr_stamp stamp = tr_stamp_of(file->path);
    const bool same = tr_stamp_same_content(stamp, file->given.stamp);
    if (same && file->writes == 0 && !file->is_relabelled)
        return file->given.frames;
    /* The report of a write to a stack may come after its frames have been read. */
    if (stamp.size <= file->given.stamp.size && !(same && file->given.frames > 1) &&
        !is_only_relabelled(file, stamp))
        return 0;
    tr_frame_read read;
    tr_error unused;
    const bool kept = read_frame(watch, file->given.frames - 1, &read, &unused) &&
                      checksum_of(read.image) == file->given.checksum;
    tr_image_unref(read.image);
    return kept ? file->given.frames : 0;
}

/* Of files that changed at the same instant, the last in natural order is the newest. */
static bool is_newer(const tr_watched_file *file, int64_t than_ns, const char *than_path)
{
    if (file->stamp.changed_ns != than_ns)
        return file->stamp.changed_ns > than_ns;
    return !than_path || tr_compare_naturally(file->path, than_path) >= 0;
}

/* Settles the ready files that are of no use, and returns the one to read, if any is left. */
static tr_watched_file *choose(tr_file_watch *watch)
{
    tr_watched_files *watched = &watch->watched;
    const bool newest_only = watch->options.newest_only;
    if (watched->replaced)
        watch->given_ns = 0;
    watched->replaced = false;
    tr_watched_file *chosen = NULL;
    bool settled = false;
    for (uint32_t i = 0; i < watched->unsettled_count && (newest_only || !chosen); i++) {
        tr_watched_file *file = watched->unsettled[i];
        /* Later files wait their turn behind one that is about to be trusted. */
        if (!newest_only && file->state == TR_FILE_CHANGING && file->is_found)
            break;
        if (file->state != TR_FILE_READY)
            continue;
        if (!tr_watched_files_lists(watched, file)) {
            file->state = TR_FILE_SETTLED;
        } else if (newest_only && watched->is_folder &&
                   !is_newer(file, watch->given_ns, watch->given)) {
            file->state = TR_FILE_SETTLED;
            watch->dropped += !is_only_relabelled(file, file->stamp);
            watch->relisted = true;
        } else if (!chosen || is_newer(file, chosen->stamp.changed_ns, chosen->path)) {
            chosen = file;
        }
        if (file->state == TR_FILE_SETTLED) {
            file->versions = 0;
            settled = true;
        }
    }
    if (settled)
        tr_watched_files_tidy(watched);
    return chosen;
}

static void tell_unfinished(tr_file_watch *watch, tr_watch_event *event)
{
    const tr_watched_file *file = tr_watched_files_find(&watch->watched, watch->unfinished);
    *event = (tr_watch_event){.news = watch->told = TR_WATCH_UNFINISHED,
                              .path = watch->unfinished,
                              .error = watch->unfinished_error,
                              .shrunk = !watch->watched.is_folder &&
                                        file->stamp.size < file->given.stamp.size};
}

static bool note_failure(tr_file_watch *watch, tr_watched_file *file, const tr_error *failure,
                         tr_watch_event *event, tr_error *error)
{
    /* Several files may fail in a row, newest first, and the newest is the one to tell of. */
    const tr_watched_file *other = tr_watched_files_find(&watch->watched, watch->unfinished);
    if (watch->options.newest_only && other && other->unreadable &&
        !is_newer(file, other->stamp.changed_ns, other->path))
        return true;
    if (!remember(&watch->unfinished, file->path, error))
        return false;
    watch->unfinished_error = *failure;
    if (!watch->options.newest_only)
        tell_unfinished(watch, event);
    else if (watch->told == TR_WATCH_UNFINISHED)
        watch->told = TR_WATCH_TIMEOUT;
    return true;
}

/* Hands the image in `read` over to the event. */
static bool give(tr_file_watch *watch, tr_watched_file *file, tr_frame_read *read,
                 tr_watch_event *event, tr_error *error)
{
    if (!note_given(watch, file, read, error))
        return false;
    const tr_watched_file *failed = tr_watched_files_find(&watch->watched, watch->unfinished);
    if (!failed || !watch->options.newest_only ||
        is_newer(file, failed->stamp.changed_ns, failed->path))
        remember(&watch->unfinished, NULL, error);
    if (watch->options.newest_only)
        choose(watch);
    *event = (tr_watch_event){.news = TR_WATCH_FRAME,
                              .path = watch->given,
                              .read = *read,
                              .dropped = watch->dropped + watch->watched.missed};
    read->image = NULL;
    watch->dropped = watch->watched.missed = 0;
    watch->relisted = watch->watched.lost_files = false;
    watch->told = TR_WATCH_IDLE;
    return true;
}

/* Of the versions that were finished before a read, all but the last were written over. A stack has
 * only grown. */
static void count_overwritten(tr_file_watch *watch, tr_watched_file *file, uint32_t versions,
                              const tr_frame_read *read)
{
    if (read->frame_count == 1 && versions > 1)
        watch->dropped += versions - 1;
    file->versions -= versions;
}

/* Reads a frame of `file`, and leaves the event as it is if there turns out to be none to give. */
static bool try_file(tr_file_watch *watch, tr_watched_file *file, tr_watch_event *event,
                     tr_error *error)
{
    tr_watched_files *watched = &watch->watched;
    if (!turn_to(watch, file, error))
        return false;
    const uint32_t frame = frame_to_give(watch, file);
    const uint64_t writes = file->writes;
    const uint32_t versions = file->versions;
    tr_frame_read read;
    tr_error failure;
    const bool was_read = read_frame(watch, frame, &read, &failure);
    bool ok =
        tr_progress_check(&watch->progress, error) && tr_watched_files_read_events(watched, error);

    /* A frame may be torn if its file was written meanwhile. If another file was renamed into its
     * place, the one that was read was whole all the same. */
    file = tr_watched_files_find(watched, watch->reading->files[0].path);
    const tr_stamp after = file ? tr_stamp_of(file->path) : (tr_stamp){0};
    const bool unchanged = file && file->writes == writes && file->state != TR_FILE_WRITING &&
                           after.changed_ns && tr_stamp_same_content(after, read.stamp) &&
                           tr_stamp_same_content(after, file->stamp);
    const bool replaced = file && file->writes == writes && after.inode != read.stamp.inode &&
                          file->stamp.inode == after.inode;
    const bool is_given =
        ok && was_read && (unchanged || replaced) && tr_watched_files_lists(watched, file);
    const bool repeated =
        is_given && watch->options.newest_only && is_only_relabelled(file, read.stamp);
    if (is_given)
        count_overwritten(watch, file,
                          unchanged ? file->versions : TR_MIN(versions, file->versions), &read);
    if (ok && unchanged) {
        const bool exhausted = frame > 0 && frame == read.frame_count;
        file->writes = 0;
        file->is_written = file->is_relabelled = false;
        file->unreadable = !was_read && !exhausted;
        file->versions = file->unreadable ? file->versions : 0;
        if (!was_read || read.frame + 1 == read.frame_count)
            tr_watched_files_settle(watched, file);
        if (file->unreadable)
            ok = note_failure(watch, file, &failure, event, error);
    } else if (ok && file && file->state == TR_FILE_READY &&
               !tr_stamp_same_content(after, file->stamp)) {
        /* Nobody has reported this change, so there is no telling when it is over. */
        file->state = TR_FILE_CHANGING;
    }
    if (ok && is_given)
        ok = give(watch, file, &read, event, error);
    event->repeated = repeated;
    tr_image_unref(read.image);
    return ok;
}

/* The file of the last frame, if that is to be given again for the sake of the list. */
static tr_watched_file *file_to_repeat(tr_file_watch *watch)
{
    const bool due = watch->options.newest_only && (watch->relisted || watch->watched.lost_files);
    watch->relisted = watch->watched.lost_files = false;
    tr_watched_file *file = due ? tr_watched_files_find(&watch->watched, watch->given) : NULL;
    return file && file->state == TR_FILE_SETTLED && !file->unreadable ? file : NULL;
}

/* Marks what the caller has already, or does not want, among the files found at the start. */
static bool pass_existing(tr_file_watch *watch, tr_error *error)
{
    tr_watched_files *watched = &watch->watched;
    const tr_watched_file *known = NULL;
    for (uint32_t i = 0; i < watched->count; i++)
        if (tr_stamp_equal(watched->files[i]->stamp, watch->options.known))
            known = watched->files[i];
    tr_watched_file *newest = NULL;
    for (uint32_t i = 0; i < watched->count; i++) {
        tr_watched_file *file = watched->files[i];
        if (!watch->options.skip_existing &&
            (!known || (file != known && is_newer(file, known->stamp.changed_ns, known->path))))
            continue;
        tr_watched_files_trust(watched, file);
        file->state = TR_FILE_SETTLED;
        if (tr_watched_files_lists(watched, file) &&
            (!newest || is_newer(file, newest->stamp.changed_ns, newest->path)))
            newest = file;
    }
    tr_watched_files_tidy(watched);
    watched->replaced = false;
    if (!newest)
        return true;
    if (watch->options.newest_only)
        return note_given(watch, newest, &(tr_frame_read){.stamp = newest->stamp}, error);
    /* The newest file may be a stack that is still growing. */
    tr_frame_read read = {0};
    tr_error unused;
    const bool ok =
        turn_to(watch, newest, error) && (!read_frame(watch, TR_LAST_FRAME, &read, &unused) ||
                                          note_given(watch, newest, &read, error));
    tr_image_unref(read.image);
    return ok;
}

static tr_watch_news trouble(const tr_file_watch *watch)
{
    const tr_watched_files *watched = &watch->watched;
    const tr_watched_file *failed = tr_watched_files_find(watched, watch->unfinished);
    if (!watched->is_there)
        return TR_WATCH_MISSING;
    if (failed && failed->unreadable)
        return TR_WATCH_UNFINISHED;
    if (!watched->is_folder)
        return TR_WATCH_IDLE;
    if (watched->counts[TR_FILE_IMAGE] + watched->counts[TR_FILE_VIDEO] +
            watched->counts[TR_FILE_MATRIX] ==
        0)
        return TR_WATCH_EMPTY;
    return watch->given && !tr_watched_files_find(watched, watch->given) ? TR_WATCH_LOST
                                                                         : TR_WATCH_IDLE;
}

static void tell_trouble(tr_file_watch *watch, tr_watch_event *event)
{
    const tr_watch_news news = trouble(watch);
    const bool lasting = news == watch->polled || news == TR_WATCH_IDLE;
    watch->polled = news;
    if (!lasting || news == watch->told)
        return;
    if (news == TR_WATCH_UNFINISHED)
        tell_unfinished(watch, event);
    else
        *event = (tr_watch_event){.news = watch->told = news,
                                  .path = news == TR_WATCH_LOST ? watch->given : NULL};
}

static bool poll_files(tr_file_watch *watch, tr_error *error)
{
    const bool ok = tr_watched_files_poll(&watch->watched, watch->given, error) &&
                    (watch->started || pass_existing(watch, error));
    watch->started = true;
    watch->next_poll_ms = tr_clock_ms() + TR_POLL_MS;
    return ok;
}

static void sleep_until(const tr_file_watch *watch, double end_ms)
{
    struct pollfd waited[] = {{.fd = watch->wake, .events = POLLIN},
                              {.fd = watch->watched.events, .events = POLLIN}};
    poll(waited, TR_COUNT(waited), (int)ceil(fmax(end_ms - tr_clock_ms(), 0)));
}

bool tr_file_watch_next(tr_file_watch *watch, double timeout_ms, tr_watch_event *event,
                        tr_error *error)
{
    const double end_ms = tr_clock_ms() + timeout_ms;
    *event = (tr_watch_event){.news = TR_WATCH_TIMEOUT};
    do {
        const bool poll_due = tr_clock_ms() >= watch->next_poll_ms;
        if (!tr_progress_check(&watch->progress, error) ||
            !tr_watched_files_read_events(&watch->watched, error) ||
            (poll_due && !poll_files(watch, error)))
            return false;
        tr_watched_file *file = choose(watch);
        const bool repeated = !file && (file = file_to_repeat(watch));
        if (file && !try_file(watch, file, event, error))
            return false;
        event->repeated |= repeated && event->news == TR_WATCH_FRAME;
        if (!file && poll_due)
            tell_trouble(watch, event);
        if (!file && event->news == TR_WATCH_TIMEOUT)
            sleep_until(watch, fmin(end_ms, watch->next_poll_ms));
    } while (event->news == TR_WATCH_TIMEOUT && tr_clock_ms() < end_ms);
    return true;
}
