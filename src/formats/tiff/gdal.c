/* GDAL's two tags, and the sparse files that it writes. */
#include "base/number.h"
#include "formats/tiff/declarations.h"

#include <expat.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define MOST_USED_SAMPLES 5 /* four inks and alpha */

/* GDAL takes a decimal comma too, and Windows has printed NaN as 1.#QNAN. */
static bool parse_number(char *text, double *number)
{
    char *comma = strchr(text, ','), *end;
    if (comma)
        *comma = '.';
    *number = tr_strtod(text, &end);
    if (*end == '#')
        *number = NAN;
    return end != text && (*end == '#' || end[strspn(end, " \t\r\n")] == '\0');
}

static bool can_hold(tr_encoding encoding, double value)
{
    if (encoding.kind == TR_STORED_FLOAT)
        return true;
    const double span = ldexp(1, (int)encoding.bits);
    const double low = encoding.kind == TR_STORED_SIGNED ? -span / 2 : 0;
    return value == floor(value) && value >= low && value <= low + span - 1;
}

/* A stored sample as the rows deliver it. */
static double delivered(const tr_tiff_layout *layout, double value)
{
    if (layout->encoding.kind == TR_STORED_FLOAT && layout->encoding.bits <= 32 && isfinite(value))
        return fmin(fmax(value, -FLT_MAX), FLT_MAX);
    if (!layout->inverted)
        return value;
    return (layout->encoding.kind == TR_STORED_SIGNED ? 0 : ldexp(1, (int)layout->encoding.bits)) -
           1 - value;
}

/* Once a palette is looked up the index is gone, so its colour is made transparent. */
static void declare_index(tr_tiff_layout *layout, uint32_t index, tr_frame *frame)
{
    layout->palette[index].alpha = 0;
    frame->info.channels = tr_palette_channels(layout->palette, 1U << layout->encoding.bits);
    frame->no_data.where_transparent = true;
    tr_image_info_add_note(&frame->info, "index %u skipped as no data", index);
}

static void declare_value(tr_tiff_layout *layout, double value, tr_frame *frame)
{
    char digits[TR_NUMBER_SIZE];
    if (!can_hold(layout->encoding, value))
        tr_image_info_add_note(&frame->info, "no sample can hold the no-data value %s",
                               tr_format_double(value, digits));
    else if (layout->colour == TR_TIFF_PALETTE)
        declare_index(layout, (uint32_t)value, frame);
    else if (layout->colour != TR_TIFF_PLAIN)
        tr_image_info_warn(&frame->info,
                           "the no-data value is not applied, since the colours are converted");
    else if (isfinite(value))
        frame->no_data = (tr_no_data){.count = 1, .values = {delivered(layout, value)}};
}

static bool fill_unwritten(tr_tiff_layout *layout, bool has_value, double value, tr_frame *frame,
                           tr_error *error)
{
    const char *chunk = layout->tiled ? "tile" : "strip";
    const bool one = layout->unwritten == 1;
    char text[128];
    if (layout->unwritten == 0)
        return true;
    if (!can_hold(layout->encoding, value))
        return tr_fail(
            error, TR_ERROR_INPUT,
            "the TIFF has unwritten %ss, but its samples cannot hold the no-data value %s", chunk,
            tr_format_double(value, text));
    if (!has_value && layout->all_unwritten)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the file is cut off or was never finished: it has no %s of pixels", chunk);
    layout->unwritten_sample = delivered(layout, value);
    snprintf(text, sizeof text, "%u %s%s never written, and read as %s", layout->unwritten, chunk,
             one ? " was" : "s were", has_value ? "the no-data value" : "0");
    if (has_value)
        tr_image_info_add_note(&frame->info, "%s", text);
    else
        tr_image_info_warn(&frame->info, text);
    return true;
}

static bool declare_no_data(char *text, tr_tiff_layout *layout, tr_reader *reader, tr_error *error)
{
    const tr_load_options *options = &reader->options;
    const bool given = options->no_data == TR_NO_DATA_GIVEN;
    const bool own = tr_takes_declared_no_data(options);
    const bool has_tag = text && text[strspn(text, " ")] != '\0';
    double value = 0;
    if (has_tag && !parse_number(text, &value) && own)
        return tr_fail_damaged(error, "TIFF", "its GDAL_NODATA is not a number; give --no-data");
    value = given ? options->no_data_value : value;
    if (given || (own && has_tag))
        declare_value(layout, value, &reader->frame);
    return fill_unwritten(layout, given || has_tag, value, &reader->frame, error);
}

typedef struct {
    double scale, offset;
    char unit[TR_VALUE_UNIT_SIZE];
} band_values;

typedef struct {
    const tr_tiff_layout *layout;
    band_values bands[MOST_USED_SAMPLES];
    bool has_bad_number;
    /* The Item that is open: its band, which is NULL unless we read it, its role and its text. */
    band_values *band;
    char role[16];
    char text[64];
} parsing;

static void XMLCALL on_start(void *user, const char *name, const char **attributes)
{
    parsing *job = user;
    const int64_t first = job->layout->first_used;
    int64_t sample;
    job->band = NULL;
    job->role[0] = job->text[0] = '\0';
    for (; strcmp(name, "Item") == 0 && *attributes; attributes += 2)
        if (strcmp(attributes[0], "role") == 0)
            snprintf(job->role, sizeof job->role, "%s", attributes[1]);
        else if (strcmp(attributes[0], "sample") == 0 &&
                 tr_parse_integer(attributes[1], first, first + job->layout->used - 1, &sample))
            job->band = &job->bands[sample - first];
}

/* Text may come in several pieces. */
static void XMLCALL on_text(void *user, const char *text, int length)
{
    parsing *job = user;
    const size_t used = strlen(job->text);
    snprintf(job->text + used, sizeof job->text - used, "%.*s", length, text);
}

static void XMLCALL on_end(void *user, const char *name)
{
    (void)name;
    parsing *job = user;
    band_values *band = job->band;
    job->band = NULL;
    if (!band)
        return;
    const size_t length = strlen(job->text);
    if (strcasecmp(job->role, "scale") == 0)
        job->has_bad_number |= !parse_number(job->text, &band->scale) || !isnormal(band->scale);
    else if (strcasecmp(job->role, "offset") == 0)
        job->has_bad_number |= !parse_number(job->text, &band->offset) || !isfinite(band->offset);
    else if (strcasecmp(job->role, "unittype") == 0 && length < sizeof band->unit &&
             !strpbrk(job->text, "\t\r\n"))
        memcpy(band->unit, job->text, length + 1);
}

static bool parse_metadata(const char *text, parsing *job, tr_error *error)
{
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    XML_SetUserData(parser, job);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_Parse(parser, text, (int)strnlen(text, INT_MAX), XML_TRUE);
    const enum XML_Error status = XML_GetErrorCode(parser);
    XML_ParserFree(parser);
    if (status == XML_ERROR_NO_MEMORY)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    /* Other items may hold any bytes, and do no harm unless they hide the ones that we need. */
    const bool hidden =
        status != XML_ERROR_NONE && (strstr(text, "\"scale\"") || strstr(text, "\"offset\""));
    return !(hidden || job->has_bad_number) ||
           tr_fail_damaged(error, "TIFF",
                           "the scale or offset in its GDAL_METADATA is %s; --as-stored reads the "
                           "bare samples",
                           hidden ? "in malformed XML" : "not a usable number");
}

static bool declare_mapping(const char *text, const tr_tiff_layout *layout, tr_frame *frame,
                            tr_error *error)
{
    parsing job = {.layout = layout};
    for (size_t i = 0; i < TR_COUNT(job.bands); i++)
        job.bands[i].scale = 1;
    if (!parse_metadata(text, &job, error))
        return false;
    const band_values *first = job.bands;
    bool alike = true;
    for (uint32_t i = 1; i < layout->used; i++)
        alike &= job.bands[i].scale == first->scale && job.bands[i].offset == first->offset;
    const bool scaled = first->scale != 1 || first->offset != 0;
    if (!alike || (scaled && (layout->colour != TR_TIFF_PLAIN || layout->inverted))) {
        tr_image_info_warn(&frame->info,
                           alike ? "GDAL's scale and offset are not applied to converted colours"
                                 : "GDAL's scale and offset differ between the channels, and are "
                                   "not applied");
        return true;
    }
    if (scaled)
        frame->mapping = (tr_mapping){.function = tr_polynomial,
                                      .coefficients = {first->offset, first->scale},
                                      .note = "GDAL's scale and offset applied"};
    else if (first->unit[0])
        tr_image_info_add_note(&frame->info, "values in %s", first->unit);
    if (first->unit[0])
        memcpy(frame->mapping.unit, first->unit, sizeof first->unit);
    return true;
}

bool tr_tiff_declare_gdal(const tr_tiff_tags *tags, tr_tiff_layout *layout, tr_reader *reader,
                          tr_error *error)
{
    char *no_data = NULL, *metadata = NULL;
    const bool ok =
        tr_tiff_tag_text(tags, tr_tiff_find_tag(tags, TR_TAG_GDAL_NO_DATA), &no_data, error) &&
        tr_tiff_tag_text(tags, tr_tiff_find_tag(tags, TR_TAG_GDAL_METADATA), &metadata, error) &&
        declare_no_data(no_data, layout, reader, error) &&
        (!metadata || reader->options.as_stored ||
         declare_mapping(metadata, layout, &reader->frame, error));
    free(no_data);
    free(metadata);
    return ok;
}
