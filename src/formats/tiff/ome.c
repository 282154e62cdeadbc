#include "formats/tiff/ome.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/common/named_axes.h"

#include <expat.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAMESPACE_END '|'
#define UUID_SIZE 64

typedef struct {
    tr_ome *ome;
    XML_Parser parser;
    tr_error *error;
    bool failed;
    const char *file_name;
    char own_uuid[UUID_SIZE];
    char first_uuid[UUID_SIZE]; /* that any TiffData gives */
    bool names_several_files;
    /* The TiffData element that is open: a run of directories, in this file or in another. */
    int64_t first;
    int64_t count;
    uint64_t first_plane;
    bool is_counted;
    bool has_channel; /* the open image has had its first Channel */
    char uuid[UUID_SIZE];
    bool in_uuid;
    bool has_own_name;
} parsing;

static bool is_element(const char *name, const char *wanted)
{
    const char *end = strrchr(name, NAMESPACE_END);
    return strcmp(end ? end + 1 : name, wanted) == 0;
}

static const char *attribute(const char **attributes, const char *name, const char *otherwise)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return otherwise;
}

static tr_ome_size read_size(const char **attributes)
{
    const char *x = attribute(attributes, "PhysicalSizeX", "0");
    const char *y = attribute(attributes, "PhysicalSizeY", NULL);
    const char *x_unit = attribute(attributes, "PhysicalSizeXUnit", "um");
    const char *y_unit = y ? attribute(attributes, "PhysicalSizeYUnit", "um") : x_unit;
    double width;
    double height;
    tr_ome_size size = {0};
    if (!tr_parse_double(x, &width) || !tr_parse_double(y ? y : x, &height))
        size.problem = "it is not a number";
    else
        size.problem = tr_scale_set_declared(&size.scale, width, x_unit, height, y_unit);
    return size;
}

static void stop(parsing *job)
{
    job->failed = true;
    XML_StopParser(job->parser, XML_FALSE);
}

/* Reads the attributes that end in C, Z and T, such as SizeC. False if one is not a count. */
static bool read_triple(const char **attributes, const char *stem, uint32_t values[TR_STACK_AXES])
{
    bool ok = true;
    for (tr_stack_axis axis = 0; axis < TR_STACK_AXES; axis++) {
        char name[16];
        int64_t value = 0;
        snprintf(name, sizeof name, "%s%c", stem, "CZT"[axis]);
        ok &= tr_parse_integer(attribute(attributes, name, "0"), 0, INT32_MAX, &value);
        values[axis] = (uint32_t)value;
    }
    return ok;
}

/* NaN if there is none. The schema's unit is the second. */
static double read_time(tr_ome *ome, const char **attributes, const char *name, const char *unit)
{
    double time;
    if (!tr_parse_double(attribute(attributes, name, ""), &time))
        return NAN;
    time = tr_seconds(time, attribute(attributes, unit, "s"));
    ome->has_unknown_time_unit |= isnan(time);
    return isfinite(time) ? time : NAN;
}

/* A DimensionOrder such as XYCZT names the fastest axis first. */
static bool read_axes(const char **attributes, tr_ome_image *image)
{
    const char *order = attribute(attributes, "DimensionOrder", "");
    if (strlen(order) != 5 || strncmp(order, "XY", 2) != 0 ||
        !read_triple(attributes, "Size", image->sizes))
        return false;
    for (tr_stack_axis axis = 0; axis < TR_STACK_AXES; axis++) {
        const char *letter = strchr(order, "CZT"[axis]);
        if (!letter || image->sizes[axis] == 0)
            return false;
        image->order[order + 4 - letter] = axis;
    }
    return true;
}

static void add_image(parsing *job, const char **attributes)
{
    tr_ome *ome = job->ome;
    if (!tr_grow(&ome->images, ome->image_count, sizeof *ome->images, job->error)) {
        stop(job);
        return;
    }
    tr_ome_image *image = &ome->images[ome->image_count++];
    *image = (tr_ome_image){.size = read_size(attributes)};
    ome->sizes_differ |= !tr_scale_equal(&image->size.scale, &ome->images[0].size.scale);
    ome->lacks_axes |= !read_axes(attributes, image);
    if (image->sizes[TR_STACK_T] > 1)
        image->interval_s =
            fmax(read_time(ome, attributes, "TimeIncrement", "TimeIncrementUnit"), 0);
    job->has_channel = false;
}

/* SizeC counts every sample, but a plane holds all of a pixel's. */
static void add_channel(parsing *job, tr_ome_image *image, const char **attributes)
{
    int64_t samples;
    if (!job->has_channel &&
        tr_parse_integer(attribute(attributes, "SamplesPerPixel", "1"), 1, INT32_MAX, &samples) &&
        image->sizes[TR_STACK_C] % samples == 0)
        image->sizes[TR_STACK_C] /= (uint32_t)samples;
    job->has_channel = true;
}

static void add_timestamp(parsing *job, tr_ome_image *image, const char **attributes)
{
    tr_ome *ome = job->ome;
    uint32_t index[TR_STACK_AXES];
    const double time = read_time(ome, attributes, "DeltaT", "DeltaTUnit");
    if (isnan(time) || !read_triple(attributes, "The", index))
        return;
    if (!tr_grow(&ome->timestamps, ome->timestamp_count, sizeof *ome->timestamps, job->error)) {
        stop(job);
        return;
    }
    image->has_timestamps = true;
    ome->timestamps[ome->timestamp_count++] =
        (tr_ome_timestamp){ome->image_count, tr_ome_plane_at(image, index), time};
}

/* Without a count, a run is one directory if it names its first, and otherwise the whole file. */
static void begin_run(parsing *job, const tr_ome_image *image, const char **attributes)
{
    const char *first = attribute(attributes, "IFD", NULL);
    const char *count =
        attribute(attributes, "PlaneCount", attribute(attributes, "NumPlanes", NULL));
    job->first = 0;
    job->count = first ? 1 : UINT32_MAX;
    job->uuid[0] = '\0';
    job->has_own_name = false;
    if ((first && !tr_parse_integer(first, 0, UINT32_MAX, &job->first)) ||
        (count && !tr_parse_integer(count, 0, UINT32_MAX, &job->count)))
        job->count = 0;
    uint32_t index[TR_STACK_AXES];
    job->first_plane =
        read_triple(attributes, "First", index) ? tr_ome_plane_at(image, index) : UINT64_MAX;
    job->is_counted = first || count;
    job->ome->has_runs = true;
}

/* The root element need not give the file's UUID. Then it is the one that goes with its name. */
static void note_uuid(parsing *job)
{
    if (!job->own_uuid[0] && job->has_own_name)
        memcpy(job->own_uuid, job->uuid, UUID_SIZE);
    if (!job->first_uuid[0])
        memcpy(job->first_uuid, job->uuid, UUID_SIZE);
    job->names_several_files |= strcmp(job->uuid, job->first_uuid) != 0;
}

static void end_run(parsing *job)
{
    tr_ome *ome = job->ome;
    note_uuid(job);
    const bool is_elsewhere = job->uuid[0] && strcmp(job->uuid, job->own_uuid) != 0;
    ome->counts_its_pages |= job->is_counted || is_elsewhere;
    if (is_elsewhere)
        return;
    const int64_t end = TR_MIN(job->first + job->count, (int64_t)ome->directory_count);
    const uint64_t planes = tr_ome_plane_count(&ome->images[ome->image_count - 1]);
    if (job->is_counted && job->count > 0 && end < job->first + job->count)
        ome->contradiction = "names more pages than the file has";
    else if (end > job->first && (job->first_plane >= planes ||
                                  (uint64_t)(end - job->first) > planes - job->first_plane))
        ome->contradiction = "has a TiffData that reaches beyond its image's axes";
    for (int64_t i = job->first; i < end && ome->owners[i].image == 0; i++)
        ome->owners[i] =
            (tr_ome_owner){ome->image_count, job->first_plane + (uint64_t)(i - job->first)};
}

static void XMLCALL on_start(void *user, const char *name, const char **attributes)
{
    parsing *job = user;
    tr_ome *ome = job->ome;
    tr_ome_image *image = ome->image_count > 0 ? &ome->images[ome->image_count - 1] : NULL;
    job->in_uuid = is_element(name, "UUID");
    if (job->in_uuid)
        job->has_own_name = strcasecmp(attribute(attributes, "FileName", ""), job->file_name) == 0;
    else if (is_element(name, "OME") && !job->own_uuid[0])
        snprintf(job->own_uuid, sizeof job->own_uuid, "%s", attribute(attributes, "UUID", ""));
    else if (is_element(name, "BinaryOnly"))
        ome->is_binary_only = true;
    else if (is_element(name, "Pixels"))
        add_image(job, attributes);
    else if (image && is_element(name, "Channel"))
        add_channel(job, image, attributes);
    else if (image && is_element(name, "Plane"))
        add_timestamp(job, image, attributes);
    else if (image && is_element(name, "TiffData"))
        begin_run(job, image, attributes);
}

static void XMLCALL on_end(void *user, const char *name)
{
    parsing *job = user;
    job->in_uuid = false;
    if (job->ome->image_count > 0 && is_element(name, "TiffData"))
        end_run(job);
}

/* Text may come in several pieces. */
static void XMLCALL on_text(void *user, const char *text, int length)
{
    parsing *job = user;
    size_t used = strlen(job->uuid);
    for (int i = 0; job->in_uuid && i < length && used + 1 < sizeof job->uuid; i++)
        if (text[i] > ' ')
            job->uuid[used++] = text[i];
    job->uuid[used] = '\0';
}

static bool is_utf8(const char *text)
{
    for (size_t length; *text; text += length) {
        length = tr_utf8_length(text);
        if (length == 0)
            return false;
    }
    return true;
}

static bool parse(const char *text, uint32_t directory_count, parsing *job)
{
    tr_ome *ome = job->ome;
    tr_error *error = job->error;
    ome->owners = tr_alloc(directory_count, sizeof *ome->owners, error);
    if (!ome->owners)
        return false;
    ome->directory_count = directory_count;
    /* Writers on Windows put µ in Latin-1 under a declaration of UTF-8. */
    XML_Parser parser = XML_ParserCreateNS(is_utf8(text) ? "UTF-8" : "ISO-8859-1", NAMESPACE_END);
    if (!parser)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    job->parser = parser;
    XML_SetUserData(parser, job);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    text += strspn(text, " \t\r\n");
    ome->malformed =
        XML_Parse(parser, text, (int)strnlen(text, INT_MAX), XML_TRUE) != XML_STATUS_OK;
    const bool out_of_memory = XML_GetErrorCode(parser) == XML_ERROR_NO_MEMORY;
    XML_ParserFree(parser);
    if (ome->timestamp_count > 0)
        qsort(ome->timestamps, ome->timestamp_count, sizeof *ome->timestamps,
              tr_ome_compare_timestamps);
    return !job->failed && (!out_of_memory || tr_fail(error, TR_ERROR_MEMORY, "out of memory"));
}

bool tr_ome_parse(const char *text, const char *path, uint32_t directory_count, tr_ome *ome,
                  tr_error *error)
{
    const char *slash = strrchr(path, '/');
    parsing job = {.ome = ome, .error = error, .file_name = slash ? slash + 1 : path};
    parsing again = job;
    if (!parse(text, directory_count, &job))
        return false;
    if (job.own_uuid[0] || !job.first_uuid[0] || job.names_several_files)
        return true;
    /* Every plane is in one file, so this is that file under another name. */
    memcpy(again.own_uuid, job.first_uuid, UUID_SIZE);
    tr_ome_clear(ome);
    return parse(text, directory_count, &again);
}

void tr_ome_clear(tr_ome *ome)
{
    free(ome->images);
    free(ome->owners);
    free(ome->timestamps);
    *ome = (tr_ome){0};
}

tr_ome_size tr_ome_size_of(const tr_ome *ome, uint32_t directory)
{
    if (directory < ome->directory_count && ome->owners[directory].image > 0)
        return ome->images[ome->owners[directory].image - 1].size;
    if (ome->malformed)
        return (tr_ome_size){.problem = "the OME XML is malformed"};
    if (ome->is_binary_only)
        return (tr_ome_size){.problem = "it and the axes are in another file of the OME set"};
    if (ome->sizes_differ)
        return (tr_ome_size){.problem = "the OME images differ in it, and none names this page"};
    return ome->image_count > 0 ? ome->images[0].size : (tr_ome_size){0};
}
