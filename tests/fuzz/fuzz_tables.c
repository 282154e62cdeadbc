/* The parsers that take a path: tables that an option names, a log that is to be continued, and a
 * file that an output would replace. */
#include "fuzz.h"

#include "analysis/files.h"
#include "base/atomic_file.h"
#include "export/log.h"
#include "export/own_table.h"
#include "formats/regions/region_save.h"
#include "formats/text/named_columns.h"
#include "formats/text/profile_table.h"

#include <sys/mman.h>
#include <unistd.h>

#define LOG_HEADER "file,mean,time,dropped\n"
#define LOG_ROW "b.tif,2,2026-03-01T12:00:01.000000Z,0\n"

/* A file in memory, which is gone once its descriptor is closed. */
typedef struct {
    int descriptor;
    char path[32];
} scratch_file;

static scratch_file file_of(const uint8_t *data, size_t size)
{
    scratch_file file = {.descriptor = memfd_create("fuzz", MFD_CLOEXEC)};
    tr_error error;
    require(file.descriptor >= 0 && tr_write_all(file.descriptor, data, size, &error),
            "the input can be put in a file");
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

static void check_table(bool was_read, const tr_table *table, const tr_error *error)
{
    if (!was_read)
        require_message(error);
    require(was_read ? table->column_count > 0 && table->cell_count % table->column_count == 0
                     : table->column_count == 0 && !table->cells,
            "a table has whole rows, or after a failure nothing");
}

void fuzz_named_columns(uint8_t *data, size_t size)
{
    static const char *const names[] = {"z_mm", "d_x_um", "d_y_um", NULL};
    const scratch_file file = file_of(data, size);
    tr_table table = {0};
    tr_error error = {0};
    check_table(tr_read_named_columns(file.path, names, &table, &error), &table, &error);
    tr_table_clear(&table);
    close(file.descriptor);
}

void fuzz_pin(uint8_t *data, size_t size)
{
    const scratch_file file = file_of(data, size);
    tr_table table = {0};
    tr_error error = {0};
    check_table(tr_read_profile_table(file.path, &table, &error), &table, &error);
    for (size_t row = 1; row < tr_table_row_count(&table); row++)
        require(tr_table_number(&table, row, 0) > tr_table_number(&table, row - 1, 0),
                "a pin's positions rise");
    tr_table_clear(&table);
    close(file.descriptor);
}

void fuzz_log(uint8_t *data, size_t size)
{
    const scratch_file file = file_of(data, size);
    tr_error error = {0};
    tr_log *log = tr_log_open(file.path, &error);
    require(log != NULL, error.message);
    const bool appended =
        tr_log_append(log, LOG_HEADER LOG_ROW, strlen(LOG_HEADER LOG_ROW), &error);
    if (!appended)
        require_message(&error);
    const uint8_t *last_break = memrchr(data, '\n', size);
    const size_t kept = !tr_log_was_mended(log) ? size
                        : last_break            ? (size_t)(last_break + 1 - data)
                                                : SIZE_MAX;
    require(tr_log_close(log, &error), error.message);

    const size_t room = size + sizeof LOG_HEADER LOG_ROW, end = strlen("\n" LOG_ROW);
    char *now = malloc(room);
    const ssize_t length = now ? pread(file.descriptor, now, room, 0) : -1;
    require(length >= 0 && kept <= (size_t)length && memcmp(now, data, kept) == 0,
            "a log loses nothing but an unfinished last row");
    require(appended ? (size_t)length >= end && memcmp(now + length - end, "\n" LOG_ROW, end) == 0
                     : (size_t)length == size,
            "the new row has a line of its own, or the log is as it was");
    free(now);
    close(file.descriptor);
}

void fuzz_old_output(uint8_t *data, size_t size)
{
    const scratch_file file = file_of(data, size);
    const bool is_table = tr_table_kind_of(file.path) == TR_TABLE_REPLACEABLE;
    const bool is_analysis = tr_analysis_may_replace(file.path);
    const bool is_rois = tr_rois_may_replace(file.path);
    require(size > 0 || (is_table && is_analysis && is_rois), "an empty file may be replaced");
    close(file.descriptor);
}
