/* Every reduction, on every kind of pixel and every device, against a naive oracle.
 *
 * conformance [device=ID] [op=A,B] [formats=A,B] [pixels=MOST] [random=CASES] [seed=N]
 *             [rows=MOST] [direct=MOST]
 *
 * `direct` is a further limit on the pixels, for the checks of masks and regions. */
#include "masked.h"

#include "operations/operations.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    const tr_operation *operation;
    check *run;
} checks[] = {
    {"profile", &tr_operation_profile, check_profile},
    {"line", &tr_operation_profile, check_line_profile},
    {"radial", &tr_operation_profile, check_radial_profile},
    {"stats", &tr_operation_stats, check_stats},
    {"histogram", &tr_operation_histogram, check_histogram},
    {"any", &tr_operation_any, check_any},
    {"spot", &tr_operation_spot, check_spot},
    {"normal", &tr_operation_normal, check_normal},
    {"beam", &tr_operation_beam, check_moments},
    {"uniformity", &tr_operation_uniformity, check_uniformity},
};

/* These drive a back end's reductions directly. */
static const struct {
    const char *name;
    masked_check *run;
    bool with_mask;
} direct_checks[] = {
    {"masked-sums", check_masked_sums, true},
    {"masked-stats", check_masked_stats, true},
    {"masked-histogram", check_masked_histogram, true},
    {"masked-any", check_masked_any, true},
    {"masked-line", check_masked_line, true},
    {"masked-radial", check_masked_radial, true},
    {"masked-spot", check_masked_spot, true},
    {"masked-normal", check_masked_normal, true},
    {"masked-moments", check_masked_moments, true},
    {"select", check_select, false},
    {"masked-select", check_select, true},
    {"regions", check_regions, false},
    {"many-regions", check_many_regions, false},
    {"masked-regions", check_regions, true},
    {"glare", check_glare, false},
    {"masked-glare", check_glare, true},
};

/* Numbers the checks of both tables together. NULL after the last. */
static const char *check_name(size_t i)
{
    if (i < TR_COUNT(checks))
        return checks[i].name;
    i -= TR_COUNT(checks);
    return i < TR_COUNT(direct_checks) ? direct_checks[i].name : NULL;
}

static void run_check(size_t i, trial *test)
{
    const bool direct = i >= TR_COUNT(checks);
    test->measurement.operation = direct ? &tr_operation_stats : checks[i].operation;
    trial_begin(test);
    if (direct)
        run_masked(test, direct_checks[i - TR_COUNT(checks)].run,
                   direct_checks[i - TR_COUNT(checks)].with_mask);
    else
        checks[i].run(test);
    tr_measurement_clear(&test->measurement);
}

static const char *format_name(size_t i)
{
    return i < pixel_format_count ? pixel_formats[i].name : NULL;
}

/* One off each size at which a kernel changes step: chunks of 2 to 16 pixels, steps of 4 to 16
 * rows, bands of 256 rows, tiles of 256 to 2048, 8192 and 16384 columns, and 65536 rows or columns
 * of 16-bit values, whose sum then passes 2³². */
static const struct {
    uint32_t width, height;
    pattern fill;
} fixed[] = {
    {1, 1, NOISE},        {1, 37, NOISE},          {41, 1, NOISE},        {2, 3, HOLES},
    {15, 17, LEVELS},     {16, 16, SATURATED},     {17, 15, PEDESTAL},    {31, 29, SPIRAL},
    {33, 7, HOLES},       {3, 257, SATURATED},     {257, 3, NOISE},       {2049, 1, LEVELS},
    {127, 129, NOISE},    {255, 33, LEVELS},       {511, 5, NOISE},       {513, 255, PEDESTAL},
    {1023, 9, HOLES},     {1025, 31, NOISE},       {2047, 17, NOISE},     {2049, 18, SATURATED},
    {16385, 5, NOISE},    {301, 293, SPIRAL},      {2, 70001, SATURATED}, {70001, 2, SATURATED},
    {1009, 601, LEVELS},  {1031, 4099, SATURATED}, {2048, 2048, SPIRAL},  {4099, 4111, NOISE},
    {65, 700, SATURATED}, {8193, 9, SATURATED},    {65, 9001, SATURATED}, {65, 9, NOISE},
};

typedef struct {
    const char *device, *op, *formats;
    tr_evaluator *evaluator;
    uint64_t pixels, rows, direct_pixels, random_cases, seed;
    uint32_t passed, failed;
} suite;

static const char *setting(int argc, char **argv, const char *key, const char *usual)
{
    for (int i = 1; i < argc; i++)
        if (strncmp(argv[i], key, strlen(key)) == 0)
            return argv[i] + strlen(key);
    return usual;
}

static bool is_listed(const char *list, const char *name)
{
    char padded[1024], word[64];
    snprintf(padded, sizeof padded, ",%s,", list);
    snprintf(word, sizeof word, ",%s,", name);
    return list[0] == '\0' || strstr(padded, word);
}

/* A mistyped name would otherwise pass, by checking nothing. */
static bool are_all_known(const char *list, const char *what, const char *(*name_of)(size_t))
{
    for (const char *word = list; *word; word += *word == ',') {
        const size_t length = strcspn(word, ",");
        size_t i = 0;
        while (name_of(i) &&
               !(strlen(name_of(i)) == length && memcmp(name_of(i), word, length) == 0))
            i++;
        if (!name_of(i)) {
            fprintf(stderr, "conformance: no %s is called \"%.*s\"; there are", what, (int)length,
                    word);
            for (i = 0; name_of(i); i++)
                fprintf(stderr, " %s", name_of(i));
            fputc('\n', stderr);
            return false;
        }
        word += length;
    }
    return true;
}

static void try_everywhere(suite *all, scene *made, const char *description)
{
    tr_devices *devices = tr_evaluator_devices(all->evaluator);
    const tr_device_list *list = tr_devices_list(devices);
    const uint64_t random = made->random;
    const bool direct = tr_rect_area(tr_image_bounds(made->image)) <= all->direct_pixels;
    for (const tr_device_info *device = list->devices; device < list->devices + list->count;
         device++)
        for (size_t i = 0; check_name(i) && (direct || i < TR_COUNT(checks)); i++) {
            if (!is_listed(all->op, check_name(i)) ||
                !(is_listed(all->device, device->id) ||
                  is_listed(all->device, tr_device_kind_name(device->kind))))
                continue;
            tr_timing unused = {0};
            tr_error error;
            trial test = {.evaluator = all->evaluator,
                          .device = tr_devices_acquire(devices, device->id, &unused, &error),
                          .scene = made};
            const tr_rect region = made->region;
            snprintf(test.name, sizeof test.name, "%s on %s, %s, region %d,%d,%u,%u", check_name(i),
                     device->id, description, region.x, region.y, region.width, region.height);
            made->random = random + i;
            if (test.device) {
                run_check(i, &test);
                tr_devices_release(devices, test.device, false);
            } else {
                trial_fail(&test, "%s", error.message);
            }
            *(test.failed ? &all->failed : &all->passed) += 1;
        }
}

static void try_scene(suite *all, const pixel_format *format, pattern fill, uint32_t width,
                      uint32_t height)
{
    const uint64_t seed = next_random(&all->seed);
    if ((uint64_t)width * height > all->pixels || height > all->rows ||
        !is_listed(all->formats, format->name))
        return;
    scene made = scene_make(format, fill, width, height, seed);
    char description[64];
    snprintf(description, sizeof description, "%s %u×%u pattern %d", format->name, width, height,
             fill);
    try_everywhere(all, &made, description);
    tr_rect *region = &made.region;
    region->x = (int32_t)random_below(&made.random, (width + 1) / 2);
    region->y = (int32_t)random_below(&made.random, (height + 1) / 2);
    region->width = 1 + random_below(&made.random, width - region->x);
    region->height = 1 + random_below(&made.random, height - region->y);
    try_everywhere(all, &made, description);
    scene_free(&made);
}

int main(int argc, char **argv)
{
    tr_prepare_process();
    if (!are_all_known(setting(argc, argv, "op=", ""), "operation", check_name) ||
        !are_all_known(setting(argc, argv, "formats=", ""), "format", format_name))
        return 2;
    tr_error error;
    suite all = {
        .device = setting(argc, argv, "device=", ""),
        .op = setting(argc, argv, "op=", ""),
        .formats = setting(argc, argv, "formats=", ""),
        .pixels = strtoull(setting(argc, argv, "pixels=", "200000"), NULL, 10),
        .rows = strtoull(setting(argc, argv, "rows=", "4294967296"), NULL, 10),
        .direct_pixels = strtoull(setting(argc, argv, "direct=", "4294967296"), NULL, 10),
        .random_cases = strtoull(setting(argc, argv, "random=", "12"), NULL, 10),
        .seed = strtoull(setting(argc, argv, "seed=", "1"), NULL, 10),
        .evaluator = tr_evaluator_new(&error),
    };
    if (!all.evaluator)
        return 1;
    for (const pixel_format *format = pixel_formats; format < pixel_formats + pixel_format_count;
         format++) {
        for (size_t i = 0; i < TR_COUNT(fixed); i++)
            try_scene(&all, format, fixed[i].fill, fixed[i].width, fixed[i].height);
        for (uint64_t i = 0; i < all.random_cases; i++) {
            const uint32_t area = (uint32_t)TR_MIN(all.pixels, 40000);
            const uint32_t width = 1 + random_below(&all.seed, TR_MIN(area, i % 2 ? 3000 : 200));
            const uint32_t rows = (uint32_t)TR_MIN(all.rows, 600);
            const uint32_t height = 1 + random_below(&all.seed, TR_MIN(area / width, rows));
            try_scene(&all, format, random_below(&all.seed, PATTERN_COUNT), width, height);
        }
    }
    tr_evaluator_free(all.evaluator);
    printf("conformance: %u cases agree, %u differ\n", all.passed, all.failed);
    return all.failed > 0 || all.passed == 0;
}
