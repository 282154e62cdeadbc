#include "region_checks.h"

#include "formats/regions/region_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <zip.h>

enum {
    POLYGON,
    RECT,
    OVAL,
    LINE,
    FREEHAND = 7,
    TRACED,
    POINT = 10
};
enum {
    SPLINE = 1,
    SUBPIXEL = 128
};

static const tr_rect image = {0, 0, 1024, 1024};

/* What goes into a .roi file. */
typedef struct {
    uint8_t type, subtype, options, diameter;
    int16_t left, top, right, bottom;
    float floats[4], parameter;
    size_t point_count, step_count;
    float numbers[24];    /* x and y in turn, or a composite's steps */
    const uint16_t *name; /* UTF-16 */
} roi;

typedef struct {
    uint8_t bytes[4096];
    size_t length;
} content;

static void put(content *file, size_t at, size_t size, int64_t value)
{
    for (size_t i = 0; i < size; i++)
        file->bytes[at + i] = (uint8_t)((uint64_t)value >> 8 * (size - 1 - i));
    file->length = TR_MAX(file->length, at + size);
}

static void put_float(content *file, size_t at, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put(file, at, 4, bits);
}

static content encode(const roi *shape)
{
    content file = {{'I', 'o', 'u', 't', 0, 228, shape->type}, 64};
    const size_t count = shape->point_count;
    const int64_t shorts[] = {shape->top, shape->left, shape->bottom, shape->right, (int64_t)count};
    for (size_t i = 0; i < TR_COUNT(shorts); i++)
        put(&file, 8 + 2 * i, 2, shorts[i]);
    for (size_t i = 0; i < 4; i++)
        put_float(&file, 18 + 4 * i, shape->floats[i]);
    put(&file, 36, 4, (int64_t)shape->step_count);
    put(&file, 48, 2, shape->subtype);
    put(&file, 50, 2, shape->options);
    put_float(&file, 52, shape->parameter);
    file.bytes[55] |= shape->diameter;
    for (size_t i = 0; i < 2 * count; i++) {
        const size_t index = i % 2 * count + i / 2;
        put(&file, 64 + 2 * index, 2,
            (int64_t)shape->numbers[i] - (i % 2 ? shape->top : shape->left));
        if (shape->options & SUBPIXEL)
            put_float(&file, 64 + 4 * count + 4 * index, shape->numbers[i]);
    }
    for (size_t i = 0; i < shape->step_count; i++)
        put_float(&file, 64 + 4 * i, shape->numbers[i]);
    const size_t second = file.length;
    for (size_t i = 0; shape->name && shape->name[i]; i++) {
        put(&file, 60, 4, (int64_t)second);
        put(&file, second + 16, 4, (int64_t)second + 64);
        put(&file, second + 20, 4, (int64_t)i + 1);
        put(&file, second + 64 + 2 * i, 2, shape->name[i]);
    }
    return file;
}

/* Zips an entry of each name. It is a line if its name says so, and else as wide as its place in
 * the list, from 1. The first is not compressed. */
static content zip_of(const char *const *names)
{
    char path[] = "set-XXXXXX";
    FILE *stream = fdopen(mkstemp(path), "rb");
    zipFile zip = zipOpen(path, APPEND_STATUS_CREATE);
    for (int16_t i = 0; names[i]; i++) {
        const content entry =
            encode(&(roi){strstr(names[i], "line") ? LINE : RECT, .right = (int16_t)(i + 1),
                          .bottom = 1, .name = u"x/y"});
        zipOpenNewFileInZip(zip, names[i], NULL, NULL, 0, NULL, 0, NULL, i ? Z_DEFLATED : 0, 6);
        zipWriteInFileInZip(zip, entry.bytes, (unsigned)entry.length);
        zipCloseFileInZip(zip);
    }
    assert_int_equal(zipClose(zip, NULL), ZIP_OK);
    content file;
    file.length = fread(file.bytes, 1, sizeof file.bytes, stream);
    fclose(stream);
    remove(path);
    return file;
}

static bool decode(const content *file, tr_region_file **read, tr_error *error)
{
    const tr_input input = tr_input_from_memory(file->bytes, file->length);
    return tr_region_file_decode(&input, "folder/Cell.ROI", read, error);
}

/* Frees the file. */
static tr_regions *regions_of(tr_region_file *file, tr_rect bounds)
{
    tr_error error;
    tr_regions *regions = tr_regions_new(&error);
    assert_non_null(file);
    assert_true(tr_region_file_add_regions(file, bounds, regions, &error));
    tr_region_file_free(file);
    for (uint32_t i = 0; i < regions->count; i++)
        assert_well_formed(&regions->items[i]);
    return regions;
}

static tr_regions *regions_in(content file)
{
    tr_error error;
    tr_region_file *read;
    if (!decode(&file, &read, &error))
        fail_msg("%s", error.message);
    return regions_of(read, image);
}

static void assert_refused(content file, const char *cause)
{
    tr_error error;
    tr_region_file *read;
    assert_false(decode(&file, &read, &error));
    assert_null(read);
    assert_int_equal(error.kind, TR_ERROR_INPUT);
    assert_says(error.message, cause);
}

/* Over an image whose value is x + 3y. */
static uint64_t ramp_sum(const tr_region *region)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < tr_region_run_count(region); i++) {
        const tr_pixel_run run = tr_region_run(region, i);
        for (uint64_t x = run.x; x < run.x + run.length; x++)
            sum += x + UINT64_C(3) * run.y;
    }
    return sum;
}

#define PENTAGON .point_count = 5, .numbers = {10, 10, 190, 30, 100, 90, 201, 171, 20, 150}

/* The areas and sums are ImageJ 1.53t's for these same bytes, from RoiDecoder and getMask(). */
static const struct {
    uint64_t area, sum;
    roi shape;
} shapes[] = {
    {100, 2750, {RECT, .left = -3, .top = 4, .right = 20, .bottom = 9}},
    {77, 1232, {RECT, .options = SUBPIXEL, .floats = {2.7F, -1.5F, 10.2F, 7.5F}}},
    {2529, 285777, {RECT, .left = 5, .top = 6, .right = 96, .bottom = 37, .diameter = 45}},
    {1654, 145649, {OVAL, .left = -9, .top = 3, .right = 52, .bottom = 41}},
    {549, 38979, {OVAL, .options = SUBPIXEL, .floats = {4.5F, 3.9F, 20.1F, 33}}},
    {18480, 6391487, {POLYGON, .left = 10, .top = 10, PENTAGON}},
    {190,
     5320,
     {POLYGON, .options = SUBPIXEL, .point_count = 3,
      .numbers = {0.5F, 0.5F, 20.5F, 0.5F, 0.5F, 20.5F}}},
    {25829, 8991338, {POLYGON, .options = SPLINE | SUBPIXEL, PENTAGON}},
    {25828, 8991045, {FREEHAND, .options = SPLINE, PENTAGON}},
    {32673,
     15058532,
     {TRACED, .options = SPLINE, .point_count = 6,
      .numbers = {40, 40, 200, 40, 200, 41, 201, 41, 201, 180, 40, 180}}},
    {7315,
     1673164,
     {FREEHAND, .subtype = 3, .floats = {10, 80.5F, 150.25F, 20}, .parameter = 0.4F, PENTAGON}},
    {3360,
     1002150,
     {FREEHAND, .subtype = 5, .floats = {30, 20, 90.5F, 140}, .parameter = 25, PENTAGON}},
    {10142, 2644606, {RECT, .step_count = 24, .numbers = {0,  5,   5,  3, 150, -20, 160, 170,
                                                          10, 120, 4,  0, 30,  30,  2,   90,
                                                          40, 50,  90, 1, 30,  80,  4,   4}}},
};

UNIT_TEST(shapes_hold_imagejs_pixels)
{
    for (size_t i = 0; i < TR_COUNT(shapes); i++) {
        tr_regions *regions = regions_in(encode(&shapes[i].shape));
        assert_int_equal(regions->items->area, shapes[i].area);
        assert_int_equal(ramp_sum(regions->items), shapes[i].sum);
        assert_string_equal(regions->items->name, "Cell");
        tr_regions_unref(regions);
    }
}

UNIT_TEST(a_roi_cut_at_any_length_is_refused)
{
    for (size_t i = 0; i < TR_COUNT(shapes); i++) {
        roi named = shapes[i].shape;
        named.name = u"Zelle ü 𝛼";
        content file = encode(&named);
        tr_regions *regions = regions_in(file);
        assert_string_equal(regions->items->name, "Zelle ü 𝛼");
        tr_regions_unref(regions);
        while (--file.length >= 4)
            assert_refused(file, "cut off");
    }
}

UNIT_TEST(bad_rois_are_named)
{
    assert_refused(encode(&(roi){LINE, .name = u"scan"}), "'scan' (a straight line) encloses no");
    assert_refused(encode(&(roi){.type = POINT}), "'Cell' (a point selection)");
    assert_refused(encode(&(roi){POLYGON, .point_count = 2}), "fewer than 3 points");
    assert_refused(encode(&(roi){POLYGON, .options = SPLINE | SUBPIXEL, .point_count = 3,
                                 .numbers = {0, 0, 1e6F, 0, 0, 9}}),
                   "spline is longer");
    assert_refused(encode(&(roi){.type = 11}), "unknown type");
    assert_refused(encode(&(roi){OVAL, .options = SUBPIXEL, .floats = {NAN}}), "coordinate");
    assert_refused(encode(&(roi){RECT, .step_count = 4, .numbers = {0, 1, 1, 3}}), "bad step");
}

UNIT_TEST(other_content_is_left_to_others)
{
    static const content files[] = {{"", 0}, {"Iout,Vout\n1,2\n", 14}, {"{}", 2}, {"PK", 2}};
    for (size_t i = 0; i < TR_COUNT(files); i++) {
        tr_error error;
        tr_region_file *read;
        assert_true(decode(&files[i], &read, &error));
        assert_null(read);
    }
}

UNIT_TEST(zips_are_read_as_users_have_them)
{
    const content file =
        zip_of((const char *[]){"set/a.roi", "set/", "__MACOSX/set/._a.roi", "set\\B.ROI",
                                "notes.txt", "line.roi", "more/a.roi", "a-1.roi", "last/a.roi",
                                "x/y.roi", "caf\xe9.roi", "c-7.roi", "2/c-7.roi", ".roi", NULL});
    static const struct {
        const char *name;
        uint64_t area;
    } expected[] = {{"a-2", 1},  {"B", 4},     {"a-3", 7},  {"a-1", 8},  {"a", 9},
                    {"x/y", 10}, {"caf?", 11}, {"c-1", 12}, {"c-7", 13}, {".roi", 14}};
    tr_error error;
    tr_region_file *read;
    assert_true(decode(&file, &read, &error));
    assert_string_equal(tr_region_file_warning(read),
                        "'line' (a straight line) encloses no area, and is left out");
    tr_regions *regions = regions_of(read, image);
    assert_int_equal(regions->count, TR_COUNT(expected));
    for (size_t i = 0; i < TR_COUNT(expected); i++) {
        assert_string_equal(regions->items[i].name, expected[i].name);
        assert_int_equal(regions->items[i].area, expected[i].area);
    }
    tr_regions_unref(regions);
}

UNIT_TEST(bad_zips_name_the_cause)
{
    assert_refused(zip_of((const char *[]){NULL}), "holds no .roi");
    assert_refused(zip_of((const char *[]){"a.npy", NULL}), "holds no .roi");
    assert_refused(zip_of((const char *[]){"line1.roi", "line2.roi", NULL}), "enclose no area");
    const content good = zip_of((const char *[]){"a.roi", "b.roi", NULL});
    const size_t data =
        (size_t)((uint8_t *)memmem(good.bytes, good.length, "Iout", 4) - good.bytes);
    const size_t list =
        (size_t)((uint8_t *)memmem(good.bytes, good.length, "PK\1\2", 4) - good.bytes);
    const struct {
        size_t at;
        uint8_t byte;
        const char *cause;
    } faults[] = {
        {data + 9, 1, "a.roi: the zip file is damaged: the checksum (CRC)"},
        {list + 8, 1, "encrypted"},
        {list + 10, 14, "method 14"},
        {list + 27, 0x7f, "more than 256 MiB"},
        {list + 1, 0, "list of files"},
    };
    for (size_t i = 0; i < TR_COUNT(faults); i++) {
        content bad = good;
        bad.bytes[faults[i].at] = faults[i].byte;
        assert_refused(bad, faults[i].cause);
    }
    content cut = good;
    while (--cut.length >= 4)
        assert_refused(cut, "cut off");
}

static tr_region_file *labels_of(const double *samples, uint32_t width, uint32_t height,
                                 uint32_t channels, tr_error *error)
{
    const tr_image_info info = {width, height, channels, .sample = TR_SAMPLE_F64};
    tr_image *labels = tr_image_new(&info, error);
    memcpy(labels->pixels, samples, labels->row_bytes * height);
    tr_region_file *file = tr_region_file_from_labels(labels, error);
    tr_image_unref(labels);
    return file;
}

UNIT_TEST(each_label_holds_its_own_pixels)
{
    static const double values[] = {-4, 2, 10, 4294967296, 0, NAN};
    static const char *const names[] = {"-4", "2", "10", "4294967296"};
    enum {
        WIDTH = 17,
        HEIGHT = 13
    };
    for (uint32_t channels = 1; channels <= 4; channels++) {
        double samples[WIDTH * HEIGHT * 4];
        for (size_t i = 0; i < TR_COUNT(samples); i++)
            samples[i] = i % channels ? samples[i - 1] : values[random_between(0, 5)];
        tr_error error;
        tr_regions *regions = regions_of(labels_of(samples, WIDTH, HEIGHT, channels, &error),
                                         (tr_rect){0, 0, WIDTH, HEIGHT});
        assert_int_equal(regions->count, TR_COUNT(names));
        for (size_t k = 0; k < TR_COUNT(names); k++) {
            assert_string_equal(regions->items[k].name, names[k]);
            for (int64_t i = 0; i < (int64_t)WIDTH * HEIGHT; i++)
                assert_int_equal(region_holds(&regions->items[k], i % WIDTH, i / WIDTH),
                                 samples[i * channels] == values[k]);
        }
        tr_regions_unref(regions);
    }
}

UNIT_TEST(bad_labels_name_the_cause)
{
    tr_error error;
    assert_null(labels_of((double[]){1, 2.5}, 2, 1, 1, &error));
    assert_says(error.message, "pixel 1,0 is 2.5");
    assert_null(labels_of((double[]){INFINITY}, 1, 1, 1, &error));
    assert_says(error.message, "whole numbers");
    assert_null(labels_of((double[]){1, 1, 2}, 1, 1, 3, &error));
    assert_says(error.message, "in colour");
    assert_null(labels_of((double[]){0, NAN}, 2, 1, 1, &error));
    assert_says(error.message, "no label");
    static double many[TR_MAX_REGIONS + 1];
    for (size_t i = 0; i < TR_COUNT(many); i++)
        many[i] = (double)i + 1;
    assert_null(labels_of(many, TR_COUNT(many), 1, 1, &error));
    assert_says(error.message, "more than 100000 regions");
    tr_region_file *file = labels_of(many, TR_MAX_REGIONS / 2, 2, 1, &error);
    tr_regions *regions = tr_regions_new(&error);
    assert_false(tr_region_file_add_regions(file, image, regions, &error));
    assert_says(error.message, "is 50000 × 2 pixels, but the image is 1024 × 1024");
    tr_regions_unref(regions);
    tr_region_file_free(file);
}

static void compare_with_corpus(const char *folder, const char *name, size_t index, uint64_t area,
                                double mean)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/roi/%s", folder, name);
    tr_error error;
    tr_region_file *file;
    assert_true(tr_region_file_read(path, &file, &error));
    tr_regions *regions = regions_of(file, image);
    assert_int_equal(regions->items[index].area, area);
    assert_true(fabs((double)ramp_sum(&regions->items[index]) / (double)area - mean) < 1e-6);
    tr_regions_unref(regions);
}

UNIT_TEST(the_corpus_has_imagejs_counts_and_means)
{
    const char *folder = getenv("TRANSECT_CORPUS");
    if (!folder)
        skip();
    char line[4096];
    snprintf(line, sizeof line, "%s/roi/expected.csv", folder);
    FILE *table = fopen(line, "r");
    assert_true(table && fgets(line, sizeof line, table));
    size_t rows = 0;
    for (; fgets(line, sizeof line, table); rows++) {
        char *rest = line;
        const char *name = strsep(&rest, ",");
        const uint64_t area = strtoull(rest, &rest, 10);
        compare_with_corpus(folder, name, 0, area, strtod(rest + 1, NULL));
    }
    fclose(table);
    assert_true(rows > 0);
    compare_with_corpus(folder, "derived_RoiSet.zip", 0, 23476, 558);
    compare_with_corpus(folder, "derived_RoiSet.zip", 1, 10303, 3020.514704);
    compare_with_corpus(folder, "derived_RoiSet.zip", 2, 26950, 1730.415770);
    compare_with_corpus(folder, "derived_RoiSet.zip", 3, 33316, 2893.089447);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_hold_imagejs_pixels),
        cmocka_unit_test(a_roi_cut_at_any_length_is_refused),
        cmocka_unit_test(bad_rois_are_named),
        cmocka_unit_test(other_content_is_left_to_others),
        cmocka_unit_test(zips_are_read_as_users_have_them),
        cmocka_unit_test(bad_zips_name_the_cause),
        cmocka_unit_test(each_label_holds_its_own_pixels),
        cmocka_unit_test(bad_labels_name_the_cause),
        cmocka_unit_test(the_corpus_has_imagejs_counts_and_means),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
