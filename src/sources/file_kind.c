#include "sources/file_kind.h"

#include "formats/modules.h"
#include "formats/sniff.h"
#include "sources/suffixes.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The last two are the small copies of an image that GDAL and cameras leave beside it. */
#define IGNORED_SUFFIXES "part partial filepart crdownload tmp temp bak transect ovr thm"

bool tr_is_ignored_name(const char *name)
{
    return name[0] == '.' || name[0] == '\0' || name[strlen(name) - 1] == '~' ||
           tr_has_suffix(name, IGNORED_SUFFIXES);
}

/* Transect's tables start with a line of column names, among which is one of these. */
static bool is_table(const char *path)
{
    static const char *const columns[] = {
        "count",    "mean",   "sum",   "fwhm", "amplitude",   "area",       "d_major", "sd_d_major",
        "m2",       "mtf",    "mtf50", "dgp",  "solid_angle", "neighbours", "format",  "device",
        "platform", "vendor", "any",   "file", "frame",       "roi"};
    char line[512] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool read = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    static const char separators[] = ",;|\t \"\r\n";
    char *rest = NULL;
    for (const char *name = read && line[0] != '#' ? strtok_r(line, separators, &rest) : NULL; name;
         name = strtok_r(NULL, separators, &rest))
        for (size_t i = 0; i < TR_COUNT(columns); i++)
            if (strcmp(name, columns[i]) == 0)
                return true;
    return false;
}

/* Text and TGA have no signature, so notes and dumps could pass for them. A video's is also that of
 * sound. */
static bool has_signature(const char *path)
{
    tr_error unused;
    tr_input input;
    const tr_format *format =
        tr_input_open(&input, path, NULL, &unused) ? tr_sniff(&input, &unused) : NULL;
    tr_input_close(&input);
    return format && format != &tr_format_text && format != &tr_format_tga &&
           format != &tr_format_video;
}

static bool holds_whole_frames(const char *path, const tr_raw_layout *layout)
{
    const uint64_t frame_bytes =
        (uint64_t)layout->width * layout->height * (strtoul(layout->type + 1, NULL, 10) / 8);
    struct stat status;
    return frame_bytes > 0 && stat(path, &status) == 0 &&
           (uint64_t)status.st_size > layout->offset &&
           ((uint64_t)status.st_size - layout->offset) % frame_bytes == 0;
}

/* An Eiger writes NAME_master.h5, which has every frame of its NAME_data_000001.h5 and so on. */
static bool has_master_file(const char *path)
{
    const size_t length = strlen(path), ending = strlen("_data_000001.h5");
    int matched = 0;
    if (length >= ending)
        sscanf(path + length - ending, "_data_%*6[0-9].h5%n", &matched);
    char master[PATH_MAX];
    struct stat status;
    return (size_t)matched == ending &&
           snprintf(master, sizeof master, "%.*s_master.h5", (int)(length - ending), path) <
               PATH_MAX &&
           stat(master, &status) == 0;
}

tr_file_kind tr_file_kind_of(const char *path, const tr_load_options *options)
{
    if (options->raw.width > 0) {
        const bool dump = tr_has_suffix(path, TR_DUMP_SUFFIXES) ||
                          (!tr_has_suffix(path, TR_IMAGE_SUFFIXES " " TR_MATRIX_SUFFIXES " json") &&
                           holds_whole_frames(path, &options->raw));
        return dump ? TR_FILE_IMAGE : TR_FILE_OTHER;
    }
    if (has_master_file(path))
        return TR_FILE_OTHER;
    const char *slash = strrchr(path, '/');
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%s", slash ? slash + 1 : path);
    if (tr_has_suffix(name, "gz"))
        *strrchr(name, '.') = '\0';
    if (tr_has_suffix(name, TR_VIDEO_SUFFIXES))
        return TR_FILE_VIDEO;
    if (tr_has_suffix(name, TR_IMAGE_SUFFIXES) || has_signature(path))
        return TR_FILE_IMAGE;
    return tr_has_suffix(name, TR_MATRIX_SUFFIXES) && !is_table(path) ? TR_FILE_MATRIX
                                                                      : TR_FILE_OTHER;
}
