#include "render/colour_map.h"

#include "numerics/range.h"

#include <pthread.h>
#include <stddef.h>

const char *const tr_colour_map_names[] = {"grey", "lagoon", "ember", "cubehelix", NULL};

typedef struct {
    double red, green, blue;
} rgb;

/* A path through Oklab on which lightness and hue rise or fall evenly. */
typedef struct {
    double lightness[2];
    double hue_deg[2];
    double chroma[2];
    double chroma_bulge; /* added halfway along */
} spiral;

static uint32_t tables[TR_MAP_COUNT][TR_MAP_LEVELS];

static double linear_to_srgb(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

/* To linear sRGB, by Björn Ottosson's definition of Oklab (2020). */
static rgb from_oklab(double lightness, double a, double b)
{
    const double l = pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    const double m = pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    const double s = pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    return (rgb){4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
                 -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
                 -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s};
}

static bool is_in_gamut(rgb colour)
{
    return fmin(colour.red, fmin(colour.green, colour.blue)) >= 0 &&
           fmax(colour.red, fmax(colour.green, colour.blue)) <= 1;
}

static double between(const double ends[2], double t)
{
    return ends[0] + (ends[1] - ends[0]) * t;
}

/* What sRGB cannot show loses chroma, never lightness. */
static rgb along(const spiral *path, double t)
{
    const double hue = between(path->hue_deg, t) * M_PI / 180;
    double chroma = between(path->chroma, t) + path->chroma_bulge * sin(M_PI * t);
    rgb colour;
    do {
        colour = from_oklab(between(path->lightness, t), chroma * cos(hue), chroma * sin(hue));
        chroma *= 0.99;
    } while (!is_in_gamut(colour));
    return (rgb){linear_to_srgb(colour.red), linear_to_srgb(colour.green),
                 linear_to_srgb(colour.blue)};
}

/* D. A. Green's scheme (2011), with start 0.5, −1.5 rotations, hue 1 and gamma 1. */
static rgb cubehelix(double t)
{
    const double angle = 2 * M_PI * (0.5 / 3 - 1.5 * t);
    const double c = t * (1 - t) / 2 * cos(angle), s = t * (1 - t) / 2 * sin(angle);
    return (rgb){t - 0.14861 * c + 1.78277 * s, t - 0.29227 * c - 0.90649 * s, t + 1.97294 * c};
}

static uint32_t byte_of(double part)
{
    return (uint32_t)lround(255 * tr_clamp(part, 0, 1));
}

static uint32_t packed(rgb colour)
{
    return UINT32_C(0xff000000) | byte_of(colour.red) << 16 | byte_of(colour.green) << 8 |
           byte_of(colour.blue);
}

static void fill_tables(void)
{
    static const spiral lagoon = {{0.27, 0.93}, {310, 100}, {0.13, 0.19}, -0.06};
    static const spiral ember = {{0.08, 0.98}, {270, 465}, {0.03, 0.07}, 0.13};
    for (size_t level = 0; level < TR_MAP_LEVELS; level++) {
        const double t = (double)level / (TR_MAP_LEVELS - 1);
        tables[TR_MAP_GREY][level] = packed((rgb){t, t, t});
        tables[TR_MAP_LAGOON][level] = packed(along(&lagoon, t));
        tables[TR_MAP_EMBER][level] = packed(along(&ember, t));
        tables[TR_MAP_CUBEHELIX][level] = packed(cubehelix(t));
    }
}

const uint32_t *tr_colour_map_table(tr_colour_map map)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    return tables[map];
}
