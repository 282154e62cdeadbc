#include "sources/watched_files.h"

#include "base/clock.h"
#include "base/memory.h"
#include "sources/folder.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

/* A writer that keeps its file open is taken to be done after this long without a write. */
#define QUIET_MS 2000
/* Writing over a file does not change its folder, so each poll also checks this many in turn. */
#define FILES_PER_POLL 64
/* Listing a large folder that keeps changing may take one part in this many of the time. */
#define LISTING_SHARE 20

/* The index of the first file that does not come before `path`. */
static uint32_t position_of(const tr_watched_files *watched, const char *path)
{
    uint32_t low = 0;
    for (uint32_t high = watched->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (tr_compare_naturally(watched->files[middle]->path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

tr_watched_file *tr_watched_files_find(const tr_watched_files *watched, const char *path)
{
    const uint32_t at = path ? position_of(watched, path) : watched->count;
    return at < watched->count && strcmp(watched->files[at]->path, path) == 0 ? watched->files[at]
                                                                              : NULL;
}

static tr_file_kind listed_kind(const tr_watched_files *watched)
{
    return watched->counts[TR_FILE_IMAGE]   ? TR_FILE_IMAGE
           : watched->counts[TR_FILE_VIDEO] ? TR_FILE_VIDEO
                                            : TR_FILE_MATRIX;
}

bool tr_watched_files_lists(const tr_watched_files *watched, const tr_watched_file *file)
{
    return file->kind == listed_kind(watched);
}

static tr_file_kind kind_of(const tr_watched_files *watched, const tr_watched_file *file)
{
    return watched->is_folder ? tr_file_kind_of(file->path, &watched->options) : TR_FILE_IMAGE;
}

/* To the poll, a file that has been renamed is a new one, as is one that a share failed to show for
 * a moment. */
static void recognise(const tr_watched_files *watched, tr_watched_file *file)
{
    for (uint32_t i = 0; i < TR_MIN(watched->departed_count, TR_REMEMBERED_FILES); i++)
        if (tr_stamp_same_content(watched->departed[i].stamp, file->stamp)) {
            file->given = watched->departed[i];
            file->is_relabelled = true;
        }
}

void tr_watched_files_trust(tr_watched_files *watched, tr_watched_file *file)
{
    watched->counts[file->kind]--;
    file->kind = kind_of(watched, file);
    watched->counts[file->kind]++;
    file->state = TR_FILE_READY;
    if (file->writes == 0 && file->given.stamp.inode != file->stamp.inode)
        recognise(watched, file);
}

void tr_watched_files_settle(tr_watched_files *watched, tr_watched_file *file)
{
    if (file->state == TR_FILE_SETTLED)
        return;
    file->state = TR_FILE_SETTLED;
    uint32_t at = 0;
    while (watched->unsettled[at] != file)
        at++;
    memmove(watched->unsettled + at, watched->unsettled + at + 1,
            (--watched->unsettled_count - at) * sizeof(tr_watched_file *));
}

void tr_watched_files_tidy(tr_watched_files *watched)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < watched->unsettled_count; i++)
        if (watched->unsettled[i]->state != TR_FILE_SETTLED)
            watched->unsettled[kept++] = watched->unsettled[i];
    watched->unsettled_count = kept;
}

static tr_watched_file *add(tr_watched_files *watched, const char *path, tr_error *error)
{
    tr_watched_file *file = tr_alloc(1, sizeof *file, error);
    if (!file || !tr_grow(&watched->files, watched->count, sizeof(tr_watched_file *), error) ||
        !(file->path = tr_copy_string(path, error))) {
        free(file);
        return NULL;
    }
    const uint32_t at = position_of(watched, path);
    memmove(watched->files + at + 1, watched->files + at,
            (watched->count++ - at) * sizeof(tr_watched_file *));
    watched->counts[file->kind]++;
    return watched->files[at] = file;
}

/* The name has lost its file. Returns whether that was finished, and had not been read. */
static bool note_departure(tr_watched_files *watched, tr_watched_file *file)
{
    const bool unread = file->versions > 0 || file->state == TR_FILE_READY;
    const tr_file_kind kind =
        unread && file->kind == TR_FILE_OTHER ? kind_of(watched, file) : file->kind;
    const bool missed = unread && kind != TR_FILE_OTHER && kind <= listed_kind(watched);
    watched->missed += missed;
    file->versions = 0;
    tr_watched_files_settle(watched, file);
    return missed;
}

static void forget(tr_watched_files *watched, tr_watched_file *file)
{
    note_departure(watched, file);
    if (file->given.frames > 0)
        watched->departed[watched->departed_count++ % TR_REMEMBERED_FILES] = file->given;
    const uint32_t at = position_of(watched, file->path);
    memmove(watched->files + at, watched->files + at + 1,
            (--watched->count - at) * sizeof(tr_watched_file *));
    watched->lost_files |= tr_watched_files_lists(watched, file);
    watched->counts[file->kind]--;
    free(file->path);
    free(file);
}

/* If the stamp differs from what is known of the file, or a write was reported, it gets the state
 * `news`. */
static bool compare(tr_watched_files *watched, tr_watched_file *file, tr_stamp stamp,
                    tr_file_state news, tr_error *error)
{
    /* New permissions make no new frame, but they may let an unreadable file be read. */
    const bool same = file->unreadable ? tr_stamp_equal(stamp, file->stamp)
                                       : tr_stamp_same_content(stamp, file->stamp);
    const bool closed = news == TR_FILE_READY && file->state != TR_FILE_SETTLED;
    const bool is_new = !file->stamp.changed_ns;
    file->stamp = stamp;
    if (same && !closed && news != TR_FILE_WRITING)
        return true;
    file->is_found = is_new && news == TR_FILE_CHANGING;
    if (file->state == TR_FILE_SETTLED) {
        if (!tr_grow(&watched->unsettled, watched->unsettled_count, sizeof(tr_watched_file *),
                     error))
            return false;
        watched->unsettled[watched->unsettled_count++] = file;
    }
    file->changed_ms = tr_clock_ms();
    file->writes += news == TR_FILE_WRITING;
    if (news == TR_FILE_READY)
        tr_watched_files_trust(watched, file);
    else if (file->state != TR_FILE_WRITING)
        file->state = news;
    return true;
}

/* Looks at a path of which nothing has been reported. */
static bool check(tr_watched_files *watched, const char *path, tr_error *error)
{
    const tr_stamp stamp = tr_stamp_of(path);
    tr_watched_file *file = tr_watched_files_find(watched, path);
    if (!stamp.changed_ns && file)
        forget(watched, file);
    return !stamp.changed_ns || ((file || (file = add(watched, path, error))) &&
                                 compare(watched, file, stamp, TR_FILE_CHANGING, error));
}

static void take_departure(tr_watched_files *watched, tr_watched_file *file, uint32_t cookie)
{
    watched->moved.cookie = cookie;
    watched->moved.missed = note_departure(watched, file);
    watched->moved.given = file->given;
    if (cookie)
        file->given = (tr_given_frames){0};
    if (!tr_stamp_of(file->path).changed_ns) {
        forget(watched, file);
        return;
    }
    /* Another file has the name already. It takes its turn when its own report comes. */
    file->stamp = (tr_stamp){0};
}

/* Returns the state that the file is in after the event. */
static tr_file_state note_event(tr_watched_files *watched, tr_watched_file *file,
                                const struct inotify_event *event)
{
    if (event->mask & IN_ATTRIB) {
        file->is_relabelled = true;
        return file->state == TR_FILE_READY ? TR_FILE_READY : TR_FILE_CHANGING;
    }
    if (event->mask & (IN_CREATE | IN_MODIFY)) {
        file->is_written |= (event->mask & IN_MODIFY) != 0;
        return TR_FILE_WRITING;
    }
    /* A new file may be closed several times before it is whole, and that is one version. */
    file->versions += (event->mask & IN_MOVED_TO) ||
                      (file->is_written && (file->given.frames > 0 || file->versions == 0));
    file->is_written = false;
    if ((event->mask & IN_MOVED_TO) && event->cookie == watched->moved.cookie) {
        watched->missed -= watched->moved.missed && watched->missed > 0;
        if (watched->moved.given.frames > 0) {
            file->given = watched->moved.given;
            file->is_relabelled = true;
        }
    }
    return TR_FILE_READY;
}

/* A file that has gone already is kept until that is reported too, so that it counts as missed. */
static bool take_report(tr_watched_files *watched, const char *path,
                        const struct inotify_event *event, tr_error *error)
{
    tr_watched_file *file = tr_watched_files_find(watched, path);
    if (event->mask & (IN_DELETE | IN_MOVED_FROM)) {
        if (file)
            take_departure(watched, file, event->cookie);
        return true;
    }
    if (!file && !(file = add(watched, path, error)))
        return false;
    const tr_file_state news = note_event(watched, file, event);
    const tr_stamp stamp = tr_stamp_of(path);
    return !stamp.changed_ns || compare(watched, file, stamp, news, error);
}

static void doubt_all(tr_watched_files *watched)
{
    watched->doubt_all = true;
    watched->listings_due = 2;
    watched->next_listing_ms = 0;
}

static bool take_event(tr_watched_files *watched, const struct inotify_event *event,
                       tr_error *error)
{
    if (event->mask & IN_Q_OVERFLOW)
        doubt_all(watched);
    if (event->wd != watched->subscription)
        return true;
    /* A folder that is made in place of a removed one often gets the same inode. */
    if (event->mask & IN_IGNORED)
        watched->folder_stamp = (tr_stamp){0};
    if (event->len == 0 || (event->mask & IN_ISDIR))
        return true;
    if (!watched->is_folder) {
        const char *slash = strrchr(watched->path, '/');
        return strcmp(event->name, slash ? slash + 1 : watched->path) != 0 ||
               take_report(watched, watched->path, event, error);
    }
    if (tr_is_ignored_name(event->name))
        return true;
    char *path = tr_path_in(watched->path, event->name, error);
    const bool ok = path && take_report(watched, path, event, error);
    free(path);
    return ok;
}

bool tr_watched_files_read_events(tr_watched_files *watched, tr_error *error)
{
    _Alignas(struct inotify_event) char buffer[16384];
    /* Stopping once the queue has been emptied keeps a busy writer from holding us here. */
    for (bool more = watched->events >= 0; more;) {
        const ssize_t length = read(watched->events, buffer, sizeof buffer);
        for (ssize_t at = 0; at < length;) {
            const struct inotify_event *event = (const void *)(buffer + at);
            if (!take_event(watched, event, error))
                return false;
            at += (ssize_t)(sizeof *event + event->len);
        }
        more = length > (ssize_t)(sizeof buffer - sizeof(struct inotify_event) - NAME_MAX - 1);
    }
    return true;
}

/* Follows the folder, or the file's folder, as it comes, goes and is replaced. Where inotify
 * refuses it, the poll does all the work. */
static void follow_folder(tr_watched_files *watched)
{
    const bool is_folder = tr_is_folder(watched->path);
    watched->is_there = is_folder || tr_stamp_of(watched->path).changed_ns;
    if (watched->is_there)
        watched->is_folder = is_folder;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", watched->path);
    const char *folder = watched->is_folder ? copy : dirname(copy);
    const tr_stamp stamp = tr_stamp_of_folder(folder);
    if (stamp.inode != watched->folder_stamp.inode) {
        if (watched->subscription > 0)
            inotify_rm_watch(watched->events, watched->subscription);
        const int subscription =
            inotify_add_watch(watched->events, folder,
                              IN_CREATE | IN_MODIFY | IN_ATTRIB | IN_CLOSE_WRITE | IN_MOVE |
                                  IN_DELETE | IN_EXCL_UNLINK);
        watched->subscription = TR_MAX(subscription, 0);
        watched->replaced = true;
        doubt_all(watched);
    }
    /* A file that comes within the same tick of the clock leaves the stamp as it is, so each change
     * is followed by two listings. */
    if (!tr_stamp_equal(stamp, watched->folder_stamp))
        watched->listings_due = 2;
    watched->folder_stamp = stamp;
}

/* Only the names that have come or gone are checked, unless events may have been missed. */
static bool list_again(tr_watched_files *watched, tr_error *error)
{
    const double start_ms = tr_clock_ms();
    tr_paths names = {0};
    bool ok = tr_list_files(watched->path, &names, error);
    tr_paths_sort(&names, 0);
    for (uint32_t name = 0, known = 0; ok && (name < names.count || known < watched->count);) {
        const int order =
            name == names.count ? 1
            : known == watched->count
                ? -1
                : tr_compare_naturally(names.paths[name], watched->files[known]->path);
        const uint32_t before = watched->count;
        if (order != 0 || watched->doubt_all)
            ok = check(watched, order > 0 ? watched->files[known]->path : names.paths[name], error);
        name += order <= 0;
        known += (order >= 0) + watched->count - before;
    }
    tr_paths_clear(&names);
    if (ok) {
        const double end_ms = tr_clock_ms();
        watched->next_listing_ms =
            end_ms + (watched->doubt_all ? 0 : LISTING_SHARE * (end_ms - start_ms));
        watched->listings_due--;
        watched->doubt_all = false;
    }
    /* A folder that cannot be read is waited for, like one that is gone. */
    watched->is_there = ok;
    return ok || error->kind == TR_ERROR_IO;
}

/* A ready file is checked when it is read. */
static bool check_unsettled(tr_watched_files *watched, tr_error *error)
{
    /* Going backwards keeps the place when a file that has gone is taken out. */
    for (uint32_t i = watched->unsettled_count; i-- > 0;)
        if (watched->unsettled[i]->state != TR_FILE_READY &&
            !check(watched, watched->unsettled[i]->path, error))
            return false;
    return true;
}

bool tr_watched_files_poll(tr_watched_files *watched, const char *likely, tr_error *error)
{
    const double start_ms = tr_clock_ms();
    follow_folder(watched);
    /* A share may fail for a while. Its files are remembered, so that none is given twice. */
    if (watched->is_folder && !watched->is_there)
        return true;
    bool ok = check_unsettled(watched, error);
    if (!watched->is_folder)
        likely = watched->path;
    else if (ok && watched->listings_due > 0 && start_ms >= watched->next_listing_ms)
        ok = list_again(watched, error);
    ok = ok && (!likely || check(watched, likely, error));
    for (uint32_t i = 0; ok && i < TR_MIN(FILES_PER_POLL, watched->count); i++)
        ok = check(watched, watched->files[watched->next_checked++ % watched->count]->path, error);
    for (uint32_t i = 0; ok && i < watched->unsettled_count; i++) {
        tr_watched_file *file = watched->unsettled[i];
        const double wait_ms = file->state == TR_FILE_WRITING ? QUIET_MS : TR_POLL_MS;
        if (file->state != TR_FILE_READY && start_ms - file->changed_ms >= wait_ms)
            tr_watched_files_trust(watched, file);
    }
    return ok;
}

void tr_watched_files_clear(tr_watched_files *watched)
{
    for (uint32_t i = 0; i < watched->count; i++) {
        free(watched->files[i]->path);
        free(watched->files[i]);
    }
    free(watched->files);
    free(watched->unsettled);
    free(watched->path);
    if (watched->events >= 0)
        close(watched->events);
}
