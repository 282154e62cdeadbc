#include "sources/watch.h"

#include "unit.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#define PATIENCE_MS 20000

/* Each frame is a dump of two bytes, so that a test's letters say which frame it is. */
static tr_file_watch *start(const char *path, tr_watch_options options)
{
    options.load.raw = (tr_raw_layout){2, 1, "u8", 0};
    tr_error error;
    tr_watch_event event;
    tr_file_watch *watch = tr_file_watch_open(path, &options, &error);
    assert_non_null(watch);
    assert_true(tr_file_watch_next(watch, 0, &event, &error));
    assert_int_equal(event.news, TR_WATCH_TIMEOUT);
    return watch;
}

static int begin_writing(const char *path, int flags, const char *bytes)
{
    const int file = open(path, O_WRONLY | O_CREAT | flags, 0600);
    assert_int_equal(write(file, bytes, strlen(bytes)), strlen(bytes));
    return file;
}

static void put(const char *path, const char *bytes)
{
    close(begin_writing(path, O_TRUNC, bytes));
}

static void append(const char *path, const char *bytes)
{
    close(begin_writing(path, O_APPEND, bytes));
}

/* Passes over other troubles, since how many come depends on when the polls fall. */
static tr_watch_event expect(tr_file_watch *watch, tr_watch_news news)
{
    tr_watch_event event;
    tr_error error;
    do
        assert_true(tr_file_watch_next(watch, PATIENCE_MS, &event, &error));
    while (event.news != news && event.news > TR_WATCH_FRAME);
    assert_int_equal(event.news, news);
    return event;
}

static tr_watch_event expect_frame(tr_file_watch *watch, const char *path, const char *pixels)
{
    const tr_watch_event event = expect(watch, TR_WATCH_FRAME);
    assert_string_equal(event.path, path);
    assert_memory_equal(event.read.image->pixels, pixels, 2);
    tr_image_unref(event.read.image);
    return event;
}

static void expect_no_frame(tr_file_watch *watch, double for_ms)
{
    tr_watch_event event;
    tr_error error;
    assert_true(tr_file_watch_next(watch, for_ms, &event, &error));
    assert_int_not_equal(event.news, TR_WATCH_FRAME);
}

UNIT_TEST(every_frame_comes_once_and_in_order)
{
    mkdir("every", 0700);
    put("every/10.raw", "cc");
    put("every/9.raw", "aabb");
    tr_file_watch *watch = start("every", (tr_watch_options){0});
    expect_frame(watch, "every/9.raw", "aa");
    assert_int_equal(expect_frame(watch, "every/9.raw", "bb").read.frame, 1);
    expect_frame(watch, "every/10.raw", "cc");

    put("every/z.raw", "dd");
    put("every/a.raw.part", "ee");
    assert_int_equal(rename("every/a.raw.part", "every/a.raw"), 0);
    append("every/9.raw", "ff");
    put("every/10.raw", "gghh");
    expect_frame(watch, "every/z.raw", "dd");
    expect_frame(watch, "every/a.raw", "ee");
    assert_int_equal(expect_frame(watch, "every/9.raw", "ff").read.frame, 2);
    expect_frame(watch, "every/10.raw", "gg");
    expect_frame(watch, "every/10.raw", "hh");

    put("every/z.raw", "dd");
    expect_frame(watch, "every/z.raw", "dd");
    chmod("every/a.raw", 0400);
    expect_no_frame(watch, 1200);
    tr_file_watch_close(watch);
}

UNIT_TEST(a_file_is_given_only_once_it_is_whole)
{
    mkdir("whole", 0700);
    tr_file_watch *watch = start("whole", (tr_watch_options){0});
    const int file = begin_writing("whole/a.raw", 0, "??");
    expect_no_frame(watch, 50);
    assert_int_equal(pwrite(file, "aa", 2, 0), 2);
    close(file);
    expect_frame(watch, "whole/a.raw", "aa");

    put("whole/b.raw", "b");
    assert_string_equal(expect(watch, TR_WATCH_UNFINISHED).path, "whole/b.raw");
    put("whole/c.raw", "cc");
    expect_frame(watch, "whole/c.raw", "cc");
    append("whole/b.raw", "b");
    expect_frame(watch, "whole/b.raw", "bb");

    const int left_open = begin_writing("whole/d.raw", 0, "dd");
    expect_frame(watch, "whole/d.raw", "dd");
    close(left_open);
    expect_no_frame(watch, 50);
    tr_file_watch_close(watch);
}

UNIT_TEST(the_newest_passes_over_the_rest_which_stay_listed)
{
    mkdir("newest", 0700);
    tr_file_watch *watch = start("newest", (tr_watch_options){.newest_only = true});
    put("newest/1.raw", "aa");
    put("newest/2.raw", "bb");
    put("newest/10.raw", "ccdd");
    assert_int_equal(expect_frame(watch, "newest/10.raw", "dd").dropped, 2);
    unlink("newest/1.raw");
    assert_true(expect_frame(watch, "newest/10.raw", "dd").repeated);
    tr_error error;
    tr_sequence *listed = tr_file_watch_list(watch, &error);
    assert_int_equal(listed->count, 2);
    assert_int_equal(tr_sequence_find(listed, "newest/10.raw"), 1);
    tr_sequence_unref(listed);
    unlink("newest/10.raw");
    assert_string_equal(expect(watch, TR_WATCH_LOST).path, "newest/10.raw");
    tr_file_watch_close(watch);
}

UNIT_TEST(the_poll_alone_finds_a_late_folder_and_files_written_over)
{
    tr_file_watch *watch = start("late", (tr_watch_options){.poll_only = true});
    expect(watch, TR_WATCH_MISSING);
    mkdir("late", 0700);
    put("late/10.raw", "bb");
    put("late/2.raw", "aa");
    expect_frame(watch, "late/2.raw", "aa");
    expect_frame(watch, "late/10.raw", "bb");
    put("late/2.raw", "cc");
    expect_frame(watch, "late/2.raw", "cc");
    tr_file_watch_close(watch);
}

UNIT_TEST(a_growing_file_gives_only_its_new_frames)
{
    put("growing", "aabb");
    tr_file_watch *watch = start("growing", (tr_watch_options){.skip_existing = true});
    put("beside.raw", "xx");
    append("growing", "ccdd");
    expect_frame(watch, "growing", "cc");
    append("growing", "ee");
    expect_frame(watch, "growing", "dd");
    expect_frame(watch, "growing", "ee");
    put("growing", "f");
    assert_true(expect(watch, TR_WATCH_UNFINISHED).shrunk);
    tr_file_watch_close(watch);
}

UNIT_TEST(a_new_name_or_date_makes_no_new_frame)
{
    for (int polls = 0; polls <= 1; polls++) {
        mkdir(polls ? "polled" : "named", 0700);
        assert_int_equal(chdir(polls ? "polled" : "named"), 0);
        tr_file_watch *watch = start(".", (tr_watch_options){.poll_only = polls});
        put("next.raw", "aa");
        expect_frame(watch, "./next.raw", "aa");
        assert_int_equal(rename("next.raw", "1.raw"), 0);
        if (!polls) {
            expect_no_frame(watch, 0);
            assert_int_equal(utimes("1.raw", (struct timeval[]){{1000, 0}, {1000, 0}}), 0);
        }
        expect_no_frame(watch, 1200);
        /* These are the same pixels, but another frame. */
        put("next.raw", "aa");
        assert_int_equal(rename("next.raw", "2.raw"), 0);
        put("next.raw", "bb");
        assert_int_equal(expect_frame(watch, "./2.raw", "aa").dropped, 0);
        expect_frame(watch, "./next.raw", "bb");
        unlink("next.raw");
        tr_file_watch_close(watch);
        assert_int_equal(chdir(".."), 0);
    }
    tr_file_watch *watch = start("named", (tr_watch_options){.newest_only = true});
    assert_false(expect_frame(watch, "named/2.raw", "aa").repeated);
    assert_int_equal(rename("named/2.raw", "named/3.raw"), 0);
    assert_true(expect_frame(watch, "named/3.raw", "aa").repeated);
    tr_file_watch_close(watch);
}

UNIT_TEST(files_that_go_before_they_are_read_are_counted)
{
    mkdir("brief", 0700);
    put("brief/old.raw", "aa");
    tr_file_watch *watch = start("brief", (tr_watch_options){0});
    put("brief/gone.raw", "??");
    put("brief/notes.md", "??");
    put("brief/new.raw", "b");
    append("brief/new.raw", "b");
    unlink("brief/gone.raw");
    unlink("brief/notes.md");
    assert_int_equal(expect_frame(watch, "brief/old.raw", "aa").dropped, 1);
    assert_int_equal(expect_frame(watch, "brief/new.raw", "bb").dropped, 0);
    for (int i = 0; i < 3; i++)
        put("brief/new.raw", "cc");
    put("brief/new.raw.part", "dd");
    assert_int_equal(rename("brief/new.raw.part", "brief/new.raw"), 0);
    assert_int_equal(expect_frame(watch, "brief/new.raw", "dd").dropped, 3);
    tr_file_watch_close(watch);
}

UNIT_TEST(an_overflow_of_the_queue_loses_no_frame)
{
    char line[32] = "";
    FILE *limit = fopen("/proc/sys/fs/inotify/max_queued_events", "re");
    assert_non_null(limit);
    assert_non_null(fgets(line, sizeof line, limit));
    fclose(limit);
    mkdir("flood", 0700);
    tr_file_watch *watch = start("flood", (tr_watch_options){0});
    put("flood/1.raw", "aa");
    expect_frame(watch, "flood/1.raw", "aa");
    /* Each of these is two events, a write and a close. */
    for (long left = strtol(line, NULL, 10); left > 0; left -= 2)
        append("flood/.noise", "?");
    put("flood/2.raw", "bb");
    append("flood/1.raw", "cc");
    expect_frame(watch, "flood/1.raw", "cc");
    expect_frame(watch, "flood/2.raw", "bb");
    tr_file_watch_close(watch);
}

static void *cancel_soon(void *watch)
{
    usleep(20000);
    tr_file_watch_cancel(watch);
    return NULL;
}

UNIT_TEST(another_thread_can_cancel)
{
    put("still", "aa");
    tr_file_watch *watch =
        start("still", (tr_watch_options){.newest_only = true, .known = tr_stamp_of("still")});
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel_soon, watch), 0);
    tr_watch_event event;
    tr_error error;
    assert_false(tr_file_watch_next(watch, INFINITY, &event, &error));
    assert_int_equal(error.kind, TR_ERROR_CANCELLED);
    pthread_join(thread, NULL);
    tr_file_watch_close(watch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_comes_once_and_in_order),
        cmocka_unit_test(a_file_is_given_only_once_it_is_whole),
        cmocka_unit_test(the_newest_passes_over_the_rest_which_stay_listed),
        cmocka_unit_test(the_poll_alone_finds_a_late_folder_and_files_written_over),
        cmocka_unit_test(a_growing_file_gives_only_its_new_frames),
        cmocka_unit_test(a_new_name_or_date_makes_no_new_frame),
        cmocka_unit_test(files_that_go_before_they_are_read_are_counted),
        cmocka_unit_test(an_overflow_of_the_queue_loses_no_frame),
        cmocka_unit_test(another_thread_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
