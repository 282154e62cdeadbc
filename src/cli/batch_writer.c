#include "cli/batch_writer.h"

#include "base/clock.h"
#include "cli/report.h"
#include "export/writer.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const tr_table *tr_item_table(const tr_item *item)
{
    return item->result ? &item->result->table : &item->table;
}

static void account_for_result(tr_batch_writer *writer, const tr_item *item, const char *frame)
{
    const tr_result *result = item->result;
    const char *file = item->origin.file;
    tr_exporter *exporter = &writer->output->exporter;
    tr_exporter_add_run(exporter, result, item->origin);
    for (uint32_t i = 0; i < result->warning_count; i++)
        tr_report(file, "%swarning: %s", frame, result->warnings[i]);
    const char *missing = tr_exporter_missing_column(exporter, &result->table);
    if (missing && (exporter->file_column || exporter->frame_column))
        tr_report(file,
                  "%swarning: its column %s is left out, because the first file has none; "
                  "give --scale, or measure it apart",
                  frame, missing);
    if (writer->options->timing)
        tr_report_timing(file, result, item->load_ms);
    else if (exporter->style.format == TR_FORMAT_TEXT &&
             strcmp(writer->device, result->device.id) != 0)
        tr_report(NULL, "measured on %s (%s)", result->device.id, result->device.name);
    memcpy(writer->device, result->device.id, sizeof writer->device);
}

/* A lone row that the terminal would wrap goes down the screen, a line for each column. */
static bool add_as_list(tr_output *output, const tr_table *table, tr_origin origin)
{
    tr_exporter *exporter = &output->exporter;
    if (output->terminal_width == 0 || exporter->file_column || exporter->frame_column ||
        tr_table_row_count(table) != 1)
        return false;
    tr_table list = {0};
    tr_table_add_columns(&list, "column,value");
    size_t width = 0;
    for (uint32_t column = 0; column < table->column_count; column++) {
        char number[TR_NUMBER_SIZE];
        const char *value = tr_cell_to_text(tr_table_cell(table, 0, column), false, number);
        width += TR_MAX(strlen(table->names[column]), strlen(value)) + (column > 0 ? 2 : 0);
        tr_table_add(&list, tr_cell_text(table->names[column]));
        tr_table_add(&list, tr_cell_text(value));
    }
    const bool listed = width > output->terminal_width && !list.out_of_memory;
    if (listed)
        tr_exporter_add_table(exporter, &list, origin);
    tr_table_clear(&list);
    return listed;
}

static void report_failure(const char *file, const char *frame, const tr_error *error)
{
    struct stat status;
    const bool folder = stat(file, &status) == 0 && S_ISDIR(status.st_mode);
    tr_report(file, "%s%s%s", frame, error->message,
              folder ? "; name the files in it, as in FOLDER/*.tif" : "");
}

static void write_item(tr_batch_writer *writer, tr_finished_item *finished)
{
    const tr_item *item = &finished->item;
    const char *file = item->origin.file;
    char frame[32] = "";
    if (writer->options->all_frames && finished->frame_count > 0)
        snprintf(frame, sizeof frame, "frame %u: ", item->origin.frame);
    if (finished->failed) {
        report_failure(file, frame, &finished->error);
        return;
    }
    if (writer->note_frames && !writer->options->frame_given && finished->frame_count > 1)
        tr_report(file, "note: this is frame 0 of %u frames; see --frame", finished->frame_count);
    if (finished->warning.message[0])
        tr_report(file, "%swarning: %s", frame, finished->warning.message);
    if (finished->has_rows)
        tr_output_write(writer->output, &finished->rows);
    else if (!add_as_list(writer->output, tr_item_table(item), item->origin))
        tr_exporter_add_table(&writer->output->exporter, tr_item_table(item), item->origin);
    if (item->result)
        account_for_result(writer, item, frame);
    tr_output_flush(writer->output);
}

/* Only once a batch has taken a while, and never in among the rows of a table. */
static void show_progress(tr_batch_writer *writer, const tr_finished_item *finished)
{
    const tr_output *output = writer->output;
    const double now = tr_clock_ms();
    if (now < writer->next_progress_ms)
        return;
    writer->next_progress_ms = now + 100;
    const bool rows_on_terminal =
        !output->file && isatty(STDOUT_FILENO) && output->exporter.style.format != TR_FORMAT_TEXT;
    if (rows_on_terminal || !isatty(STDERR_FILENO))
        return;
    char frames[48] = "";
    if (writer->options->all_frames && finished->frame_count > 0)
        snprintf(frames, sizeof frames, ", frame %u of %u", finished->item.origin.frame + 1,
                 finished->frame_count);
    tr_report_status("file %u of %u%s", finished->item.file_index + 1,
                     writer->options->operand_count, frames);
}

void tr_batch_write(tr_batch_writer *writer, tr_finished_item *finished)
{
    write_item(writer, finished);
    show_progress(writer, finished);
    tr_result_unref(finished->item.result);
    tr_table_clear(&finished->item.table);
}
