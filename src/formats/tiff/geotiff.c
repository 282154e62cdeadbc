/* The pixel size of a GeoTIFF. OGC's standard numbers the keys, and EPSG their values. */
#include "formats/tiff/declarations.h"

#include <math.h>

#define MOST_KEYS 64

enum {
    KEY_MODEL_TYPE = 1024,
    KEY_PROJECTION = 3072,
    KEY_LINEAR_UNIT = 3076,
    MODEL_GEOGRAPHIC = 2,
    METRE = 9001,
};

/* After a heading, each key is four numbers: its own, where its value is, a count and the value. */
typedef struct {
    double numbers[4 * (1 + MOST_KEYS)];
} geo_keys;

/* 0 if it is missing. */
static double value_of(const geo_keys *keys, double key)
{
    for (size_t i = 4; i < TR_COUNT(keys->numbers); i += 4)
        if (keys->numbers[i] == key && keys->numbers[i + 1] == 0)
            return keys->numbers[i + 3];
    return 0;
}

/* Returns NULL, or why the size is no length. */
static const char *set_scale(const geo_keys *keys, double width, double height, tr_scale *scale)
{
    static const struct {
        double code, factor;
        const char *name;
    } units[] = {{METRE, 1, "m"}, {9002, 1, "ft"}, {9003, 1200.0 / 3937, "m"}, {9036, 1, "km"}};
    const double projection = value_of(keys, KEY_PROJECTION);
    if (value_of(keys, KEY_MODEL_TYPE) == MODEL_GEOGRAPHIC)
        return "it is in degrees of longitude and latitude";
    if (projection == 3857 || projection == 3395)
        return "a Mercator map's metres are not those on the ground";
    /* The unit may be left to the projection. Those of WGS 84's UTM zones are in metres. */
    const bool is_utm = projection > 32600 && projection <= 32761;
    const double given = value_of(keys, KEY_LINEAR_UNIT),
                 code = given == 0 && is_utm ? METRE : given;
    for (size_t i = 0; i < TR_COUNT(units); i++)
        if (units[i].code == code)
            return tr_scale_set_declared(scale, units[i].factor * width, units[i].name,
                                         units[i].factor * height, units[i].name);
    return "the GeoTIFF names no unit of length that is known";
}

bool tr_tiff_declare_geotiff(const tr_tiff_tags *tags, tr_image_info *info, tr_error *error)
{
    const tr_tiff_tag *sizes = tr_tiff_find_tag(tags, TR_TAG_MODEL_PIXEL_SCALE);
    const tr_tiff_tag *matrix = tr_tiff_find_tag(tags, TR_TAG_MODEL_TRANSFORMATION);
    if (!sizes && !matrix)
        return true;
    geo_keys keys = {{0}};
    double n[6] = {0};
    if (!tr_tiff_tag_numbers(tags, sizes ? sizes : matrix, n, TR_COUNT(n), error) ||
        !tr_tiff_tag_numbers(tags, tr_tiff_find_tag(tags, TR_TAG_GEO_KEYS), keys.numbers,
                             TR_COUNT(keys.numbers), error))
        return false;
    /* The matrix is 4×4, and its first two columns are the steps along a row and down a column. */
    const double width = sizes ? fabs(n[0]) : hypot(n[0], n[4]);
    const double height = sizes ? fabs(n[1]) : hypot(n[1], n[5]);
    const bool sheared = !sizes && fabs(n[0] * n[1] + n[4] * n[5]) > 1e-6 * width * height;
    const char *problem =
        sheared ? "the GeoTIFF's grid is sheared" : set_scale(&keys, width, height, &info->scale);
    if (problem)
        tr_image_info_add_note(info, "pixel size not used: %s", problem);
    return true;
}
