#include "scene.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const pixel_format pixel_formats[] = {
    {.name = "u8", .sample = TR_SAMPLE_U8, .channels = 1},
    {.name = "u16", .sample = TR_SAMPLE_U16, .channels = 1},
    {.name = "f32", .sample = TR_SAMPLE_F32, .channels = 1},
    {.name = "f64", .sample = TR_SAMPLE_F64, .channels = 1},
    {.name = "i16", .sample = TR_SAMPLE_F32, .channels = 1, .integer_bits = 16},
    {.name = "u32", .sample = TR_SAMPLE_F64, .channels = 1, .integer_bits = 32},
    {.name = "ga8", .sample = TR_SAMPLE_U8, .channels = 2},
    {.name = "rgb8", .sample = TR_SAMPLE_U8, .channels = 3},
    {.name = "rgba8", .sample = TR_SAMPLE_U8, .channels = 4},
    {.name = "rgb16", .sample = TR_SAMPLE_U16, .channels = 3},
    {.name = "rgba16", .sample = TR_SAMPLE_U16, .channels = 4},
    {.name = "rgbf32", .sample = TR_SAMPLE_F32, .channels = 3},
    {.name = "linear8", .sample = TR_SAMPLE_U8, .channels = 3, .linear = true},
    {.name = "corrected16", .sample = TR_SAMPLE_U16, .channels = 1, .corrected = true},
};
const size_t pixel_format_count = TR_COUNT(pixel_formats);

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        abort();
    return memory;
}

uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state ^ *state >> 29) * 0xD6E8FEB86659FD93U;
}

uint32_t random_below(uint64_t *state, uint32_t limit)
{
    return (uint32_t)((next_random(state) >> 32) % limit);
}

static double float_noise(scene *made)
{
    static const double oddities[] = {NAN, INFINITY, -INFINITY, 0, -0.0, 1e-42};
    const uint32_t roll = random_below(&made->random, 200);
    if (roll < TR_COUNT(oddities))
        return oddities[roll];
    const double fraction = (double)(next_random(&made->random) >> 11) / 0x1p53;
    const double sign = made->format->channels == 1 && roll % 2 ? -1 : 1;
    return sign * ldexp(fraction, (int)random_below(&made->random, 40) - 20);
}

static bool on_spiral(uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
    const uint32_t ring = TR_MIN(TR_MIN(x, width - 1 - x), TR_MIN(y, height - 1 - y));
    /* Each ring is cut below its top left corner, and bridged there to the next. */
    return (ring % 2 == 0) != (x == ring && y == ring + 1);
}

static double draw_sample(scene *made, pattern fill, uint32_t x, uint32_t y)
{
    const pixel_format *format = made->format;
    const tr_image_info *info = &made->image->info;
    const double low = format->integer_bits == 16 ? -32768 : 0;
    const double top = info->whole_numbers ? low + ldexp(1, (int)info->bits) - 1 : 60000;
    switch (fill) {
    case SATURATED:
        return info->whole_numbers ? top : FLT_MAX;
    case LEVELS:
        return low + 100 * random_below(&made->random, 3);
    case PEDESTAL:
        return x + y == 0 ? low : top - random_below(&made->random, 3);
    case SPIRAL:
        return on_spiral(x, y, info->width, info->height) ? 200 : 10;
    default:
        if (info->whole_numbers)
            return low + (double)(next_random(&made->random) >> (64 - info->bits));
        return fill == HOLES && random_below(&made->random, 20) ? NAN : float_noise(made);
    }
}

static void store(tr_image *image, size_t index, double sample)
{
    if (image->info.sample == TR_SAMPLE_U8)
        ((uint8_t *)image->pixels)[index] = (uint8_t)sample;
    else if (image->info.sample == TR_SAMPLE_U16)
        ((uint16_t *)image->pixels)[index] = (uint16_t)sample;
    else if (image->info.sample == TR_SAMPLE_F32)
        ((float *)image->pixels)[index] = (float)sample;
    else
        ((double *)image->pixels)[index] = sample;
}

static long double channel_at(const tr_image *image, const tr_values *values, uint32_t x,
                              uint32_t y, uint32_t channel)
{
    const long double sample = tr_image_sample(image, x, y, channel);
    if (!values->linear || values->channel == TR_CHANNEL_ALPHA)
        return sample;
    const long double encoded = sample / image->info.full_scale;
    return encoded <= 0.04045L ? encoded / 12.92L : powl((encoded + 0.055L) / 1.055L, 2.4L);
}

static double measure_pixel(const tr_image *image, const tr_values *values, uint32_t x, uint32_t y)
{
    static const long double weights[][4] = {
        {2126, 7152, 722, 10000}, {299, 587, 114, 1000}, {1, 1, 1, 3}};
    const uint32_t channels = image->info.channels;
    if (values->channel == TR_CHANNEL_ALPHA || channels < 3)
        return (double)channel_at(image, values, x, y,
                                  values->channel == TR_CHANNEL_ALPHA ? channels - 1 : 0);
    if (values->channel != TR_CHANNEL_LUMA)
        return (double)channel_at(image, values, x, y, values->channel - TR_CHANNEL_RED);
    long double luma = 0;
    for (uint32_t channel = 0; channel < 3; channel++)
        luma += weights[values->weights][channel] * channel_at(image, values, x, y, channel);
    if (!values->linear && image->info.whole_numbers)
        return (double)luma / (double)weights[values->weights][3];
    return (double)(luma / weights[values->weights][3]);
}

static void choose_values(scene *made)
{
    const pixel_format *format = made->format;
    tr_values *values = &made->reading;
    values->linear = format->linear;
    values->weights = random_below(&made->random, 3);
    if (random_below(&made->random, 3) == 0)
        values->channel = random_below(&made->random, format->channels % 2 ? 4 : 5);
    const bool luma = format->channels >= 3 && values->channel == TR_CHANNEL_LUMA;
    made->whole = made->image->info.whole_numbers && !luma && !format->linear;
    made->slack = format->linear || (luma && tr_sample_is_float(format->sample)) ? 1e-10 : 0;
}

/* A dark frame of 0 to 99, and a flat field that is now and then below it. */
static void correct(scene *made)
{
    tr_error error;
    tr_image *dark = tr_image_new(&made->image->info, &error);
    tr_image *flat = tr_image_new(&made->image->info, &error);
    if (!dark || !flat)
        abort();
    const size_t area = tr_rect_area(tr_image_bounds(dark));
    uint16_t *darks = dark->pixels, *flats = flat->pixels;
    long double mean = 0;
    for (size_t i = 0; i < area; i++) {
        darks[i] = (uint16_t)random_below(&made->random, 100);
        flats[i] = (uint16_t)(i == 0 ? 3000 : random_below(&made->random, 1000));
        mean += (long double)(flats[i] - darks[i]) / area;
    }
    for (size_t i = 0; i < area; i++)
        made->values[i] =
            flats[i] > darks[i]
                ? (double)((made->values[i] - darks[i]) * mean / (flats[i] - darks[i]))
                : NAN;
    made->dark = dark;
    made->flat = flat;
    made->whole = false;
    made->slack = 1e-10;
}

scene scene_make(const pixel_format *format, pattern fill, uint32_t width, uint32_t height,
                 uint64_t seed)
{
    const tr_image_info info = {.width = width,
                                .height = height,
                                .channels = format->channels,
                                .sample = format->sample,
                                .bits = format->integer_bits,
                                .whole_numbers = format->integer_bits > 0};
    tr_error error;
    scene made = {.format = format, .image = tr_image_new(&info, &error), .random = seed};
    if (!made.image)
        abort();
    made.region = tr_image_bounds(made.image);
    choose_values(&made);
    made.values = allocate((size_t)width * height, sizeof *made.values);
    FOR_PIXELS(x, y, made.region)
    {
        const size_t index = (size_t)y * width + x;
        for (uint32_t channel = 0; channel < format->channels; channel++)
            store(made.image, index * format->channels + channel, draw_sample(&made, fill, x, y));
        const double value = measure_pixel(made.image, &made.reading, x, y);
        made.values[index] = isfinite(value) ? value : NAN;
    }
    if (format->corrected)
        correct(&made);
    return made;
}

void scene_free(scene *made)
{
    tr_image_unref(made->image);
    tr_image_unref(made->dark);
    tr_image_unref(made->flat);
    free(made->values);
}

summary summarise(const scene *made, tr_rect part)
{
    summary all = {.min = NAN, .max = NAN, .sd = NAN};
    FOR_PIXELS(x, y, part)
    {
        const double value = value_at(made, x, y);
        if (isnan(value))
            continue;
        all.count++;
        all.sum += value;
        all.size += fabs(value);
        if (!(value >= all.min))
            all.min = value, all.min_x = x, all.min_y = y;
        if (!(value <= all.max))
            all.max = value, all.max_x = x, all.max_y = y;
    }
    const long double mean = all.sum / all.count;
    long double squares = 0;
    FOR_PIXELS(x, y, part)
    {
        const double value = value_at(made, x, y);
        if (!isnan(value))
            squares += (value - mean) * (value - mean);
    }
    if (all.count > 1)
        all.sd = all.min == all.max ? 0 : sqrtl(squares / (all.count - 1));
    return all;
}

bool add_line_point(const scene *made, tr_rect region, long double x, long double y, summary *all)
{
    x = fabsl(x - roundl(x)) < 1e-9L ? roundl(x) : x;
    y = fabsl(y - roundl(y)) < 1e-9L ? roundl(y) : y;
    if (x < region.x || y < region.y || x > region.x + (region.width - 1.0L) ||
        y > region.y + (region.height - 1.0L))
        return false;
    long double value = 0, size = 0;
    for (int64_t v = (int64_t)floorl(y); v <= (int64_t)ceill(y); v++)
        for (int64_t u = (int64_t)floorl(x); u <= (int64_t)ceill(x); u++) {
            value += (1 - fabsl(x - u)) * (1 - fabsl(y - v)) * value_at(made, u, v);
            size += fabs(value_at(made, u, v));
        }
    if (isnan(value))
        return true;
    all->count++;
    all->sum += value;
    all->size += size;
    return true;
}

size_t flood(const scene *made, tr_rect region, spot_pixel start, double above, spot_pixel *found)
{
    const uint32_t width = made->image->info.width;
    bool *seen = allocate((size_t)width * made->image->info.height, sizeof *seen);
    size_t count = 0;
    if (value_at(made, start.x, start.y) > above)
        found[count++] = start;
    seen[(size_t)start.y * width + start.x] = true;
    for (size_t next = 0; next < count; next++) {
        const tr_rect around = {found[next].x - 1, found[next].y - 1, 3, 3};
        const tr_rect inside = tr_rect_intersect(around, region);
        FOR_PIXELS(x, y, inside)
        {
            if (!seen[(size_t)y * width + x] && value_at(made, x, y) > above)
                found[count++] = (spot_pixel){x, y};
            seen[(size_t)y * width + x] = true;
        }
    }
    free(seen);
    return count;
}

tr_rect line_of(tr_rect region, tr_axis axis, uint32_t index)
{
    if (axis == TR_AXIS_COLUMNS)
        return (tr_rect){region.x + (int32_t)index, region.y, 1, region.height};
    if (axis == TR_AXIS_ROWS)
        return (tr_rect){region.x, region.y + (int32_t)index, region.width, 1};
    return region;
}

uint32_t line_count(tr_rect region, tr_axis axis)
{
    return axis == TR_AXIS_COLUMNS ? region.width : axis == TR_AXIS_ROWS ? region.height : 1;
}
