#include "sources/folder.h"

#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char image[] = "P5 1 1 255\n*";

static void put(const char *folder, const char *name, const char *content)
{
    char path[256];
    mkdir(folder, 0700);
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(content, file);
    fclose(file);
}

/* `expected` has a space after each path. */
static void assert_listed(const char *folder, tr_load_options options, const char *expected)
{
    tr_paths paths = {0};
    tr_error error;
    assert_true(tr_list_folder(folder, &options, &paths, &error));
    char listed[512] = "";
    for (uint32_t i = 0, used = 0; i < paths.count; i++)
        used += (uint32_t)snprintf(listed + used, sizeof listed - used, "%s ", paths.paths[i]);
    assert_string_equal(listed, expected);
    tr_paths_clear(&paths);
}

UNIT_TEST(names_go_as_a_person_would_put_them)
{
    static const char *const names[] = {
        "",
        "0.tif",
        "9.tif",
        "10.tif",
        "99999999999999999999998",
        "099999999999999999999999",
        "a/z.tif",
        "a.tif",
        "a 2.tif",
        "a_1.tif",
        "a1.tif",
        "B.tif",
        "img1.tif",
        "IMG2.tif",
        "img02.tif",
        "img2.tif",
        "img2_z9.tif",
        "img002_z10.tif",
        "img003.tif",
        "Img10.tif",
        "imgb.tif",
        "z.tif",
        "é.tif",
    };
    for (size_t i = 0; i < TR_COUNT(names); i++)
        for (size_t j = 0; j < TR_COUNT(names); j++) {
            const int order = tr_compare_naturally(names[i], names[j]);
            if ((order > 0) != (i > j) || (order < 0) != (i < j))
                fail_msg("'%s' against '%s' gives %d", names[i], names[j], order);
        }
}

UNIT_TEST(images_are_listed_whatever_their_names_and_nothing_else_is)
{
    static const char *const damaged[] = {"1.TIF", "2.tif.GZ", "3.stk",     "4.lsm",
                                          "5.gel", "6.svs",    "10.ome.tif"};
    static const char *const ignored[] = {".a.tif", "a.tif.part", "a.tif~", "a.tmp", "a.transect"};
    for (size_t i = 0; i < TR_COUNT(damaged); i++)
        put("a", damaged[i], "");
    for (size_t i = 0; i < TR_COUNT(ignored); i++)
        put("a", ignored[i], image);
    put("a", "scan.001", image);
    put("a", "scan.dat", image);
    put("a", "matrix.csv", "1,2\n3,4\n");
    put("a", "notes", "1 2\n");
    assert_int_equal(mkdir("a/folder.tif", 0700), 0);
    assert_int_equal(mkfifo("a/pipe", 0600), 0);
    assert_listed("a/", (tr_load_options){0},
                  "a/1.TIF a/2.tif.GZ a/3.stk a/4.lsm a/5.gel a/6.svs a/10.ome.tif a/scan.001 "
                  "a/scan.dat ");
}

UNIT_TEST(matrices_are_listed_without_the_tables_made_from_them)
{
    put("m", "m10.csv", "left,right\n1,2\n");
    put("m", "m9.txt", "# mean of 4\n1 2\n");
    put("m", "profile.csv", "x,sum,mean,count\n0,1,1,1\n");
    put("m", "peaks.tsv", "position\theight\tprominence\tfwhm\n");
    assert_listed("m", (tr_load_options){0}, "m/m9.txt m/m10.csv ");
}

UNIT_TEST(dumps_are_known_by_their_suffix_or_their_size)
{
    put("d", "a.RAW", "cut");
    put("d", "b.u16", "-12345678");
    put("d", "c.png", "-1234");
    put("d", "log", "-12345");
    assert_listed("d", (tr_load_options){.raw = {2, 1, "u16le", 1}}, "d/a.RAW d/b.u16 ");
}

UNIT_TEST(a_folder_without_images_is_an_error_and_adds_nothing)
{
    put("e", "stats.csv", "count,skipped,sum\n1,0,1\n");
    tr_paths paths = {0};
    tr_error error;
    assert_true(tr_paths_add(&paths, "first", &error));
    assert_false(tr_list_folder("e", &(tr_load_options){0}, &paths, &error));
    assert_int_equal(error.kind, TR_ERROR_INPUT);
    assert_false(tr_list_folder("missing", &(tr_load_options){0}, &paths, &error));
    assert_int_equal(error.kind, TR_ERROR_IO);
    assert_int_equal(paths.count, 1);
    tr_paths_clear(&paths);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_go_as_a_person_would_put_them),
        cmocka_unit_test(images_are_listed_whatever_their_names_and_nothing_else_is),
        cmocka_unit_test(matrices_are_listed_without_the_tables_made_from_them),
        cmocka_unit_test(dumps_are_known_by_their_suffix_or_their_size),
        cmocka_unit_test(a_folder_without_images_is_an_error_and_adds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
