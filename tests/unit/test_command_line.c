/* A command line, split into words by a real shell, must parse back to the options that made it. */
#include "unit.h"

#include "cli/command_line.h"
#include "operations/operations.h"

#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    char bytes[4096];
    char *each[64];
    int count;
} words;

static void split_by_shell(const char *line, words *out)
{
    tr_text script = {0};
    tr_text_printf(&script, "printf '%%s\\0' %s", line);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t shell;
    char *arguments[] = {(char[]){"sh"}, (char[]){"-c"}, script.data, NULL};
    assert_int_equal(posix_spawnp(&shell, "sh", &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    size_t length = 0;
    for (ssize_t got; (got = read(ends[0], out->bytes + length, sizeof out->bytes - length)) > 0;)
        length += (size_t)got;
    close(ends[0]);
    int status;
    waitpid(shell, &status, 0);
    assert_int_equal(status, 0);
    out->count = 0;
    for (char *word = out->bytes; word < out->bytes + length; word += strlen(word) + 1)
        out->each[out->count++] = word;
    tr_text_clear(&script);
}

/* The strings of what it returns last until the next call. */
static tr_options parsed_back(const tr_options *options)
{
    static words line;
    tr_text text = {0};
    tr_command_line(NULL, options, &text);
    split_by_shell(text.data, &line);
    tr_text_clear(&text);
    assert_string_equal(line.each[0], "transect-cli");
    assert_string_equal(line.each[1], tr_operations[options->request.op].name);
    tr_options back;
    tr_error error;
    if (!tr_options_parse(line.count - 2, line.each + 2, tr_options_of(options->request.op), &back,
                          &error))
        fail_msg("%s", error.message);
    return back;
}

UNIT_TEST(any_name_survives_the_shell)
{
    static char names[][24] = {"-a 'b' $c <d>.png",
                               "--",
                               "~",
                               "a=b",
                               "*",
                               "`x` \"y\" \\ !z",
                               "#",
                               "two\nlines\n",
                               "\ttab\033\177",
                               "\xff\xc3 é",
                               "'",
                               "a;b&c|d"};
    for (size_t i = 0; i < TR_COUNT(names); i++) {
        char *name = names[i];
        const tr_options back = parsed_back(
            &(tr_options){.dark = name, .flat = name, .operands = &name, .operand_count = 1});
        assert_int_equal(back.operand_count, 1);
        assert_string_equal(back.operands[0], name);
        assert_string_equal(back.dark, name);
        assert_string_equal(back.flat, name);
    }
}

UNIT_TEST(a_profile_keeps_every_digit_and_option)
{
    const tr_options options = {
        .request = {.region = {-3, 4, 50, 60},
                    .shape = {TR_SHAPE_LINE, {-0.1, 1.0 / 3}, {1e-7, 2000000.5}, 7},
                    .values = {.channel = TR_CHANNEL_BLUE,
                               .weights = TR_WEIGHTS_601,
                               .linear = true},
                    .scale = {1e-5 / 3, 1e-5 / 3, "em"},
                    .spread = true,
                    .device = "cpu1"},
        .load = {.as_stored = true, .raw = {.width = 3, .height = 2, .type = "u16be", .offset = 9}},
        .frame = 12,
        .style = {TR_FORMAT_JSON, '\t', true},
        .format_given = true,
    };
    const tr_options back = parsed_back(&options);
    const tr_request *request = &back.request;
    assert_true(tr_rect_equal(request->region, options.request.region));
    assert_true(request->shape.kind == TR_SHAPE_LINE && request->shape.width == 7);
    assert_true(request->shape.from.x == -0.1 && request->shape.from.y == 1.0 / 3);
    assert_true(request->shape.to.x == 1e-7 && request->shape.to.y == 2000000.5);
    assert_true(request->values.channel == TR_CHANNEL_BLUE && request->values.linear);
    assert_true(request->values.weights == TR_WEIGHTS_601 && request->spread);
    assert_true(request->scale.x == 1e-5 / 3);
    assert_string_equal(request->scale.unit, "em");
    assert_string_equal(request->device, "cpu1");
    assert_true(back.load.as_stored && back.frame == 12 && back.load.raw.offset == 9);
    assert_true(back.load.raw.width == 3 && back.load.raw.height == 2);
    assert_string_equal(back.load.raw.type, "u16be");
    assert_true(back.style.format == TR_FORMAT_JSON && back.style.delimiter == '\t');
    assert_true(back.style.decimal_comma);
}

static tr_request request_back(tr_request request, tr_op op)
{
    request.op = op;
    return parsed_back(&(tr_options){.request = request}).request;
}

UNIT_TEST(each_operation_gets_only_its_own_options)
{
    const tr_request all = {
        .shape = {TR_SHAPE_RADIAL, .from = {4.5, -2}},
        .spread = true,
        .has_above = true,
        .above = -1.25,
        .histogram = {10, true, -5, 0.5},
        .spot = {.has_start = true, .x = 8, .y = 9},
        .normal = {TR_SURFACE_MAP, .green_down = true, .rebuild_z = true},
    };
    const tr_shape rings = request_back(all, TR_OP_PROFILE).shape;
    assert_true(rings.kind == TR_SHAPE_RADIAL && rings.from.x == 4.5 && rings.from.y == -2);
    assert_false(request_back(all, TR_OP_STATS).has_above);
    const tr_histogram_options bins = request_back(all, TR_OP_HISTOGRAM).histogram;
    assert_true(bins.bins == 10 && bins.low == -5 && bins.high == 0.5);
    assert_true(request_back(all, TR_OP_ANY).above == -1.25);
    const tr_spot_options spot = request_back(all, TR_OP_SPOT).spot;
    assert_true(spot.has_start && spot.x == 8 && spot.y == 9);
    const tr_normal_options normal = request_back(all, TR_OP_NORMAL).normal;
    assert_true(normal.surface == TR_SURFACE_MAP && normal.green_down && normal.rebuild_z);
}

UNIT_TEST(axes_come_back)
{
    assert_int_equal(request_back((tr_request){.axis = TR_AXIS_ROWS}, TR_OP_PROFILE).axis,
                     TR_AXIS_ROWS);
    assert_int_equal(request_back((tr_request){.axis = TR_AXIS_COLUMNS}, TR_OP_NORMAL).axis,
                     TR_AXIS_COLUMNS);
    assert_true(parsed_back(&(tr_options){.request.axis = TR_AXIS_FRAMES, .frame = 3}).all_frames);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_name_survives_the_shell),
        cmocka_unit_test(a_profile_keeps_every_digit_and_option),
        cmocka_unit_test(each_operation_gets_only_its_own_options),
        cmocka_unit_test(axes_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
