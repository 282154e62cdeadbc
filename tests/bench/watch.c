/* The processor time that it takes to list a folder, and to watch it while nothing happens.
 * Usage: watch FOLDER */
#include "sources/watch.h"

#include "base/clock.h"
#include "sources/folder.h"

#include <stdio.h>
#include <time.h>

#define SETTLING_MS 3000
#define IDLE_MS 10000

static double processor_ms(void)
{
    return 1000.0 * (double)clock() / CLOCKS_PER_SEC;
}

static bool watch_for(tr_file_watch *watch, double duration_ms, tr_error *error)
{
    for (const double end_ms = tr_clock_ms() + duration_ms; tr_clock_ms() < end_ms;) {
        tr_watch_event event;
        if (!tr_file_watch_next(watch, end_ms - tr_clock_ms(), &event, error))
            return false;
        tr_image_unref(event.read.image);
    }
    return true;
}

int main(int argc, char **argv)
{
    const tr_watch_options options = {.newest_only = true};
    tr_error error = {.message = "give one folder"};
    tr_paths paths = {0};
    const double start_ms = processor_ms();
    bool ok = argc == 2 && tr_list_folder(argv[1], &options.load, &paths, &error);
    const double listed_ms = processor_ms();
    tr_file_watch *watch = ok ? tr_file_watch_open(argv[1], &options, &error) : NULL;
    ok = watch && watch_for(watch, SETTLING_MS, &error);
    const double settled_ms = processor_ms();
    ok = ok && watch_for(watch, IDLE_MS, &error);
    if (ok)
        printf("%u files: %.0f ms to list, %.0f ms to start watching, then %.3f %% of a core\n",
               paths.count, listed_ms - start_ms, settled_ms - listed_ms,
               100 * (processor_ms() - settled_ms) / IDLE_MS);
    else
        fprintf(stderr, "watch: %s\n", error.message);
    tr_file_watch_close(watch);
    tr_paths_clear(&paths);
    return ok ? 0 : 1;
}
