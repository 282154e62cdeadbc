#include "formats/regions/roi_set.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/regions/zip.h"

#include <stdlib.h>
#include <string.h>

#define MOST_BYTES (256 << 20)
#define SUFFIX_LENGTH 4

/* ImageJ takes a dash and up to three more characters for a number that it added itself. */
#define LONGEST_NUMBER 4

/* Some Windows programs write backslashes into a zip. */
static const char *without_folders(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !strchr("/\\", name[-1]))
        name--;
    return name;
}

/* `name` may be the ROI's own. It loses its suffix, unless nothing would be left. */
static bool set_name(tr_roi *roi, const char *name, tr_error *error)
{
    char *copy = tr_copy_string(name, error);
    if (!copy)
        return false;
    if (tr_has_suffix(copy, "roi") && strlen(copy) > SUFFIX_LENGTH)
        copy[strlen(copy) - SUFFIX_LENGTH] = '\0';
    for (char *next = copy; *next; next += tr_utf8_length(next))
        if (tr_utf8_length(next) == 0)
            *next = '?';
    free(roi->name);
    roi->name = copy;
    return true;
}

static tr_roi *add_roi(tr_roi_set *set, const uint8_t *bytes, size_t length, tr_error *error)
{
    if (!tr_check_region_count(set->count + 1, error) ||
        !tr_grow(&set->rois, set->count, sizeof *set->rois, error))
        return NULL;
    tr_roi *roi = &set->rois[set->count++];
    if (!tr_roi_decode(bytes, length, roi, error))
        return NULL;
    set->point_count += roi->path.count;
    return tr_roi_check_point_count(set->point_count, error) ? roi : NULL;
}

static bool read_one(const tr_input *input, const char *path, tr_roi_set *set, tr_error *error)
{
    if (input->length > MOST_BYTES)
        return tr_fail(error, TR_ERROR_INPUT, "the ROI is larger than %d MiB, which is the limit",
                       MOST_BYTES >> 20);
    uint8_t *bytes = tr_alloc(input->length, 1, error);
    tr_roi *roi = bytes && tr_input_read(input, 0, bytes, input->length, error)
                      ? add_roi(set, bytes, input->length, error)
                      : NULL;
    free(bytes);
    return roi && set_name(roi, roi->name && *roi->name ? roi->name : without_folders(path), error);
}

/* macOS adds a file of attributes, "._NAME", for each one that it zips. */
static bool wants_entry(const char *path)
{
    const char *name = without_folders(path);
    return tr_has_suffix(name, "roi") && strncmp(name, "._", 2) != 0;
}

/* An entry is known by its file's name. What looks like a folder may be a slash in the ROI's. */
static bool take_entry(void *set, const char *path, const uint8_t *bytes, size_t length,
                       tr_error *error)
{
    tr_roi *roi = add_roi(set, bytes, length, error);
    if (!roi)
        return false;
    const char *name = without_folders(path);
    const bool is_own = roi->name && strncmp(roi->name, path, (size_t)(name - path)) == 0;
    return set_name(roi, is_own ? path : name, error);
}

typedef struct {
    char *name; /* as it was read */
    size_t stem_length;
    tr_roi *roi;
} listed_name;

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const listed_name *)a)->name, ((const listed_name *)b)->name);
}

static int compare_places(const listed_name *a, const listed_name *b)
{
    return (a->roi > b->roi) - (a->roi < b->roi);
}

static int compare_stems(const listed_name *a, const listed_name *b)
{
    if (a->stem_length != b->stem_length)
        return a->stem_length < b->stem_length ? -1 : 1;
    return memcmp(a->name, b->name, a->stem_length);
}

static int by_name(const void *a, const void *b)
{
    const int order = compare_names(a, b);
    return order ? order : compare_places(a, b);
}

static int by_stem(const void *a, const void *b)
{
    const int order = compare_stems(a, b);
    return order ? order : compare_places(a, b);
}

/* Gives a ROI the first name STEM-N after `*number` that none was read with. */
static bool renumber(const listed_name *repeat, size_t *number, const listed_name *names,
                     size_t count, tr_error *error)
{
    tr_text text = {0};
    do {
        text.length = 0;
        tr_text_printf(&text, "%.*s-%zu", (int)repeat->stem_length, repeat->name, ++*number);
    } while (!text.out_of_memory && bsearch(&(listed_name){.name = text.data}, names, count,
                                            sizeof *names, compare_names));
    repeat->roi->name = text.data;
    return tr_text_ok(&text, error);
}

/* As when ImageJ saves a set, the last ROI of a name keeps it, and the earlier ones are numbered.
 */
static bool make_names_distinct(tr_roi_set *set, tr_error *error)
{
    listed_name *names = tr_alloc(2 * set->count, sizeof *names, error);
    if (!names)
        return false;
    for (size_t i = 0; i < set->count; i++) {
        char *name = set->rois[i].name;
        const char *dash = strrchr(name, '-');
        const size_t number_length = dash && strlen(dash) <= LONGEST_NUMBER ? strlen(dash) : 0;
        names[i] = (listed_name){name, strlen(name) - number_length, &set->rois[i]};
    }
    qsort(names, set->count, sizeof *names, by_name);
    listed_name *repeats = names + set->count;
    size_t repeat_count = 0, renamed = 0;
    for (size_t i = 0; i + 1 < set->count; i++)
        if (compare_names(&names[i], &names[i + 1]) == 0)
            repeats[repeat_count++] = names[i];
    qsort(repeats, repeat_count, sizeof *repeats, by_stem);
    bool done = true;
    for (size_t number = 0; done && renamed < repeat_count; renamed++) {
        if (renamed > 0 && compare_stems(&repeats[renamed - 1], &repeats[renamed]) != 0)
            number = 0;
        done = renumber(&repeats[renamed], &number, names, set->count, error);
    }
    for (size_t i = 0; i < renamed; i++)
        free(repeats[i].name);
    free(names);
    return done;
}

bool tr_roi_set_read(const tr_input *input, const char *path, tr_roi_set *set, tr_error *error)
{
    char start[5] = {0};
    if (!tr_input_read(input, 0, start, TR_MIN(input->length, sizeof start), error))
        return false;
    /* The version's high byte tells a ROI from a table of text whose first column is Iout. */
    if (memcmp(start, TR_ROI_SIGNATURE, 4) == 0 && (uint8_t)start[4] < '\t')
        return read_one(input, path, set, error);
    const bool is_empty_zip = memcmp(start, "PK\5\6", 4) == 0;
    if (!is_empty_zip && memcmp(start, "PK\3\4", 4) != 0)
        return true;
    const tr_zip_reader reader = {wants_entry, take_entry, set, MOST_BYTES};
    if (!is_empty_zip && !tr_zip_read(input, &reader, error))
        return false;
    return set->count > 0 ? make_names_distinct(set, error)
                          : tr_fail(error, TR_ERROR_INPUT, "the zip file holds no .roi file");
}

void tr_roi_set_clear(tr_roi_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        tr_roi_clear(&set->rois[i]);
    free(set->rois);
    *set = (tr_roi_set){0};
}
