#include "sources/feed.h"

#include "base/memory.h"

#include <stdio.h>

struct tr_feed {
    char *path;
    tr_load_options options;
    tr_progress progress;
    tr_file_watch *watch; /* or else there is a camera */
    tr_camera *camera;
    tr_camera_place place;
    bool is_troubled;
};

tr_feed *tr_feed_open(const char *path, const tr_load_options *options, bool skip_existing,
                      tr_error *error)
{
    tr_feed *feed = tr_alloc(1, sizeof *feed, error);
    if (!feed)
        return NULL;
    feed->options = *options;
    feed->place.newest_only = true;
    feed->path = tr_copy_string(path, error);
    if (feed->path && tr_is_camera(path))
        feed->camera = tr_camera_open(path, &options->camera, false, error);
    else if (feed->path)
        feed->watch = tr_file_watch_open(
            path, &(tr_watch_options){.load = *options, .skip_existing = skip_existing}, error);
    if (feed->camera || feed->watch)
        return feed;
    tr_feed_close(feed);
    return NULL;
}

void tr_feed_close(tr_feed *feed)
{
    if (!feed)
        return;
    tr_file_watch_close(feed->watch);
    tr_camera_unref(feed->camera);
    free(feed->path);
    free(feed);
}

void tr_feed_cancel(tr_feed *feed)
{
    atomic_store(&feed->progress.cancelled, true);
    if (feed->watch)
        tr_file_watch_cancel(feed->watch);
}

static bool next_of_camera(tr_feed *feed, tr_feed_event *event, tr_error *error)
{
    const uint64_t expected = feed->place.next;
    tr_camera_frame *frame;
    if (!tr_camera_next(feed->camera, &feed->place, &feed->progress, &frame, error))
        return false;
    const bool was_troubled = feed->is_troubled;
    if ((feed->is_troubled = !frame)) {
        snprintf(event->news, sizeof event->news, "%s; waiting for it", error->message);
        return true;
    }
    snprintf(event->news, sizeof event->news, "%s", was_troubled ? "its frames are back" : "");
    event->image = tr_read_camera_frame(frame, &feed->options, error);
    event->frame = frame->number;
    event->time_ns = frame->buffer.time_ns;
    event->dropped = frame->number - expected;
    tr_camera_frame_unref(frame);
    return event->image != NULL;
}

static bool next_of_watch(tr_feed *feed, tr_feed_event *event, tr_error *error)
{
    tr_watch_event seen;
    if (!tr_file_watch_next(feed->watch, INFINITY, &seen, error))
        return false;
    event->path = seen.path ? seen.path : feed->path;
    event->image = seen.read.image;
    event->frame = seen.read.frame;
    event->dropped = seen.dropped;
    event->position = seen.read.position;
    event->time_ns = seen.read.stamp.modified_ns;
    if (seen.news == TR_WATCH_UNFINISHED)
        snprintf(event->news, sizeof event->news, "%s; it is tried again when it changes",
                 seen.error.message);
    else if (seen.news == TR_WATCH_MISSING)
        snprintf(event->news, sizeof event->news, "it is not there; waiting for it");
    else if (seen.news == TR_WATCH_EMPTY)
        snprintf(event->news, sizeof event->news, "it has no images; waiting for one");
    return true;
}

bool tr_feed_next(tr_feed *feed, tr_feed_event *event, tr_error *error)
{
    *event = (tr_feed_event){.path = feed->path};
    return feed->camera ? next_of_camera(feed, event, error) : next_of_watch(feed, event, error);
}
