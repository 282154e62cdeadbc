#include "formats/tiff/description.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Pixels larger than this, or measured in inches, are taken for a print resolution. */
#define LARGEST_REAL_PIXEL_UM 10
#define MICROMETRES_A_CENTIMETRE 1e4

static void parse_shape(const char *text, const char *sizes, tr_tiff_description *description)
{
    static const char axes_key[] = "\"axes\": \"";
    tr_tiff_shape *shape = &description->shape;
    uint64_t samples = 1;
    for (char *end = NULL; *sizes >= '0' && *sizes <= '9' && shape->count < TR_TIFF_MOST_AXES;
         sizes = end + strspn(end, ", ")) {
        shape->sizes[shape->count] = strtoull(sizes, &end, 10);
        samples = tr_product(samples, shape->sizes[shape->count++]);
    }
    description->samples = strstr(text, "\"truncated\": true") ? samples : 0;
    const char *axes = strstr(text, axes_key);
    axes = axes ? axes + sizeof axes_key - 1 : "";
    snprintf(shape->letters, sizeof shape->letters, "%.*s", (int)strcspn(axes, "\""), axes);
}

bool tr_tiff_description_parse(tr_tiff_description *description, const char *text, const char *path,
                               const tr_tiff_pages *pages, tr_error *error)
{
    static const char shape_key[] = "\"shape\": [";
    const char *shape = strstr(text, shape_key);
    description->is_imagej = strncmp(text, "ImageJ=", 7) == 0;
    if (description->is_imagej)
        tr_imagej_parse(text, &description->imagej);
    else if (strstr(text, "<OME") || strstr(text, ":OME"))
        return tr_ome_parse(text, path, pages->items[pages->count - 1].directory + 1,
                            &description->ome, error);
    else if (text[0] == '{' && shape)
        parse_shape(text, shape + sizeof shape_key - 1, description);
    return true;
}

void tr_tiff_description_clear(tr_tiff_description *description)
{
    tr_ome_clear(&description->ome);
}

static bool is_print_resolution(const char *unit, double resolution)
{
    static const double usual[] = {72, 96, 150, 300};
    for (size_t i = 0; strncmp(unit, "inch", 4) == 0 && i < TR_COUNT(usual); i++)
        if (fabs(resolution - usual[i]) < 0.1)
            return true;
    return false;
}

/* ImageJ takes the resolution in its own unit. The exception, which ImageJ makes too, is for
 * Micro-Manager: it counts pixels a centimetre, and names "um" only as the unit to show. */
static const char *set_imagej_scale(const tr_imagej *imagej, const double size[2],
                                    bool in_centimetres, tr_scale *scale)
{
    if (size[0] == 0 || is_print_resolution(imagej->x_unit, 1 / size[0]))
        return NULL;
    const double factor =
        in_centimetres && strcmp(imagej->x_unit, "um") == 0 ? MICROMETRES_A_CENTIMETRE : 1;
    return tr_scale_set_declared(scale, factor * size[0], imagej->x_unit,
                                 factor * size[size[1] > 0], imagej->y_unit);
}

void tr_tiff_describe_scale(const tr_tiff_description *description, const tr_tiff_pages *pages,
                            const tr_tiff_page *page, bool in_centimetres, tr_image_info *info)
{
    const tr_ome_size ome = tr_ome_size_of(&description->ome, page->directory);
    const char *problem = ome.problem;
    info->scale = ome.scale;
    if (description->is_imagej)
        problem = set_imagej_scale(&description->imagej, pages->items[0].pixel_size, in_centimetres,
                                   &info->scale);
    const double x = MICROMETRES_A_CENTIMETRE * page->pixel_size[0];
    const double y = MICROMETRES_A_CENTIMETRE * page->pixel_size[1];
    if (!tr_scale_is_set(&info->scale) && in_centimetres && TR_MAX(x, y) <= LARGEST_REAL_PIXEL_UM)
        tr_scale_set(&info->scale, x, y, "um");
    if (problem && !tr_scale_is_set(&info->scale))
        tr_image_info_add_note(info, "pixel size not used: %s", problem);
}

void tr_tiff_describe_mosaic(const tr_tiff_page *page, tr_image_info *info)
{
    if (!page->is_mosaic || info->channels != 1)
        return;
    char name[sizeof page->filters + 1] = "";
    for (size_t i = 0; i < sizeof page->filters; i++)
        name[i] = "RGB?"[TR_MIN(page->filters[i], 3)];
    info->mosaic = tr_mosaic_from_name(name);
    info->has_other_mosaic = !info->mosaic;
}

bool tr_tiff_gel_mapping(const tr_tiff_gel *gel, tr_mapping *mapping, tr_error *error)
{
    if (gel->scale[0] == 0 || gel->scale[1] == 0)
        return tr_fail_damaged(error, "TIFF", "the scale of its gel values is malformed");
    /* A factor that is an integer keeps the values integers. */
    const uint32_t common = gel->scale[0] % gel->scale[1] == 0 ? gel->scale[1] : 1;
    *mapping = (tr_mapping){
        .function = tr_polynomial,
        .divisor = (double)gel->scale[1] / common,
        .note = gel->power == 2 ? "gel's square root undone and its scale applied"
                                : "gel's scale applied",
    };
    mapping->coefficients[gel->power] = (double)gel->scale[0] / common;
    memcpy(mapping->unit, gel->unit, sizeof mapping->unit);
    return true;
}
