#include "render/report/provenance.h"

#include "analysis/combining.h"
#include "analysis/reading.h"
#include "analysis/table_parameters.h"
#include "analysis/units.h"
#include "model/luminance.h"
#include "render/draw/words.h"
#include "render/report/section.h"

#include <stdio.h>

#define CHUNK (1 << 16)

typedef struct {
    char *path, *name;
    const char *role; /* the option that names it, or NULL for an image */
    tr_stamp stamp;
} input;

struct tr_provenance {
    const tr_analysis *analysis;
    const tr_argument *calibration;
    GPtrArray *inputs;
    GHashTable *by_path, *names;
    GPtrArray *devices, *calibrations;
};

static void input_free(gpointer data)
{
    input *file = data;
    g_free(file->path);
    g_free(file->name);
    g_free(file);
}

static const char *add_input(tr_provenance *self, const char *path, tr_stamp stamp,
                             const char *role)
{
    input *file = g_hash_table_lookup(self->by_path, path);
    if (file)
        return file->name;
    g_autofree char *last = g_path_get_basename(path);
    g_autofree char *name = tr_paper_text(last);
    file = g_new(input, 1);
    *file =
        (input){g_strdup(path),
                tr_paper_text(g_hash_table_contains(self->names, name) ? path : last), role, stamp};
    g_ptr_array_add(self->inputs, file);
    g_hash_table_insert(self->by_path, file->path, file);
    g_hash_table_add(self->names, file->name);
    return file->name;
}

static void add_named_files(tr_provenance *self, const tr_arguments *arguments)
{
    for (uint32_t i = 0; i < arguments->count; i++) {
        const tr_argument *each = arguments->items[i];
        if (tr_argument_is_file(each))
            add_input(self, each->text, tr_stamp_of(each->text), each->parameter->name);
    }
}

tr_provenance *tr_provenance_new(const tr_analysis *analysis, const char *path,
                                 const tr_argument *calibration)
{
    tr_provenance *self = g_new(tr_provenance, 1);
    *self = (tr_provenance){.analysis = analysis,
                            .calibration = calibration,
                            .inputs = g_ptr_array_new_with_free_func(input_free),
                            .by_path = g_hash_table_new(g_str_hash, g_str_equal),
                            .names = g_hash_table_new(g_str_hash, g_str_equal),
                            .devices = g_ptr_array_new_with_free_func(g_free),
                            .calibrations = g_ptr_array_new_with_free_func(g_free)};
    if (path)
        add_input(self, path, tr_stamp_of(path), "analysis");
    add_named_files(self, &analysis->shared);
    for (uint32_t i = 0; i < analysis->count; i++)
        add_named_files(self, &analysis->measurements[i].arguments);
    return self;
}

void tr_provenance_free(tr_provenance *self)
{
    g_hash_table_unref(self->by_path);
    g_hash_table_unref(self->names);
    g_ptr_array_unref(self->inputs);
    g_ptr_array_unref(self->devices);
    g_ptr_array_unref(self->calibrations);
    g_free(self);
}

const char *tr_provenance_add_image(tr_provenance *self, const char *path, tr_stamp stamp)
{
    return path ? add_input(self, path, stamp, NULL) : "An image that is in no file";
}

static void add_once(GPtrArray *list, const char *text)
{
    char *printable = tr_paper_text(text);
    if (g_ptr_array_find_with_equal_func(list, printable, g_str_equal, NULL))
        g_free(printable);
    else
        g_ptr_array_add(list, printable);
}

static char *calibration_of(const tr_provenance *self, const tr_result *result)
{
    const char *factor = tr_string(&result->arguments, &tr_parameter_factor);
    /* An offset cancels from a difference. */
    const char *offset = tr_given(&result->arguments, &tr_parameter_minus)
                             ? NULL
                             : tr_string(&result->arguments, &tr_parameter_offset);
    const char *unit = tr_unit_for_reading(result->unit);
    const bool luminance = tr_given(&result->arguments, &tr_parameter_luminance);
    GString *text = g_string_new("");
    if (result->is_estimate)
        g_string_append(text, "None. The luminance is an estimate from the camera's exposure.");
    else if (factor)
        g_string_append_printf(text, "%s multiplied by %s",
                               luminance ? "The image's luminance is" : "Pixel values are", factor);
    else if (luminance)
        g_string_append(text, "The luminance is as the file declares it.");
    else if (unit[0])
        g_string_append_printf(text, "Pixel values are taken to be in %s.", unit);
    else
        g_string_append(text, "None. The values are the file's own, and have no unit.");
    if (factor && offset)
        g_string_append_printf(text, ", and then %s is added", offset);
    if (factor && self->calibration)
        g_string_append_printf(text, ", so that region %s reads %s%s%s, as the meter did",
                               self->calibration->name, self->calibration->text, unit[0] ? " " : "",
                               unit);
    g_string_append(text, factor ? "." : "");
    if (offset && !factor)
        g_string_append_printf(text, " Then %s is added.", offset);
    return g_string_free(text, FALSE);
}

void tr_provenance_add_result(tr_provenance *self, const tr_result *result)
{
    g_autofree char *device = g_strdup_printf("%s (%s)", result->device.id, result->device.name);
    g_autofree char *calibration = calibration_of(self, result);
    add_once(self->devices, device);
    add_once(self->calibrations, calibration);
}

static void add_fact(tr_block *table, const char *name, char *value)
{
    char *capitalised = g_strdup(name);
    capitalised[0] = g_ascii_toupper(capitalised[0]);
    tr_block_add_cell(table, capitalised, false);
    tr_block_add_cell(table, value, false);
}

static void print_method(const tr_provenance *self, GPtrArray *blocks)
{
    /* These are in the calibration, or bear only on how a table is written. */
    const tr_syntax unlisted = {{tr_unit_parameters, tr_style_parameters, tr_batch_parameters}};
    tr_block *table = tr_table_block_new(false);
    tr_block_add_column(table, (tr_block_column){TR_CELLS_NOTE, 110, true});
    tr_block_add_column(table, (tr_block_column){TR_CELLS_TEXT, 570, true});
    for (guint i = 0; i < self->calibrations->len; i++)
        add_fact(table, "calibration", g_strdup(self->calibrations->pdata[i]));
    for (const char *key = NULL; (key = tr_syntax_next_key(&tr_shared_syntax, key));) {
        const tr_arguments own = tr_arguments_of(&self->analysis->shared, key);
        if (own.count > 0 && !tr_syntax_find(&unlisted, key))
            add_fact(table, key, tr_arguments_in_words(&own));
    }
    for (guint i = 0; i < self->devices->len; i++)
        add_fact(table, "device", g_strdup(self->devices->pdata[i]));
    add_fact(table, "program", g_strdup("Transect " TR_VERSION));
    tr_blocks_add(blocks, TR_BLOCK_HEADING, g_strdup("Method"));
    tr_blocks_add_table(blocks, table);
}

/* NULL if it cannot be read. The file is not mapped, since one that shrank would end the program.
 */
static char *checksum_of(const input *file)
{
    FILE *stream = file->stamp.inode ? fopen(file->path, "rbe") : NULL;
    if (!stream)
        return NULL;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree guchar *bytes = g_malloc(CHUNK);
    for (size_t length = CHUNK; length == CHUNK;) {
        length = fread(bytes, 1, CHUNK, stream);
        g_checksum_update(sum, bytes, (gssize)length);
    }
    const bool failed = ferror(stream);
    fclose(stream);
    return failed ? NULL : g_strdup(g_checksum_get_string(sum));
}

bool tr_provenance_print(const tr_provenance *self, GPtrArray *blocks, tr_error *error)
{
    print_method(self, blocks);
    if (self->inputs->len == 0)
        return true;
    tr_block *table = tr_table_block_new(true);
    tr_block_add_column(table, (tr_block_column){TR_CELLS_TEXT, 200, true});
    tr_block_add_column(table, (tr_block_column){TR_CELLS_NUMBER, 90, true});
    tr_block_add_column(table, (tr_block_column){TR_CELLS_CHECKSUM, 390, true});
    static const char *const titles[] = {"File", "Bytes", "SHA-256"};
    for (size_t i = 0; i < TR_COUNT(titles); i++)
        tr_block_add_cell(table, g_strdup(titles[i]), false);
    const input *changed = NULL;
    /* The images come first, and then the files that serve them. */
    for (guint i = 0; !changed && i < 2 * self->inputs->len; i++) {
        const input *file = self->inputs->pdata[i % self->inputs->len];
        if ((file->role != NULL) != (i >= self->inputs->len))
            continue;
        char *checksum = checksum_of(file);
        changed = tr_stamp_same_content(file->stamp, tr_stamp_of(file->path)) ? NULL : file;
        tr_block_add_cell(
            table, g_strconcat(file->name, file->role ? " (" : NULL, file->role, ")", NULL), false);
        tr_block_add_cell(table,
                          checksum ? g_strdup_printf("%" G_GUINT64_FORMAT, file->stamp.size)
                                   : g_strdup("–"),
                          false);
        tr_block_add_cell(table, checksum ? checksum : g_strdup("could not be read"), false);
    }
    tr_blocks_add(blocks, TR_BLOCK_HEADING, g_strdup("Files"));
    tr_blocks_add_table(blocks, table);
    return !changed ||
           tr_fail(error, TR_ERROR_INPUT,
                   "%s has changed since it was measured, so its checksum would be of other data",
                   changed->name);
}
