/* Any analysis survives being printed as options and split by a real shell, and being saved. The
 * analyses are drawn from the declarations, so a new parameter is covered as soon as it is
 * declared. */
#include "unit.h"

#include "analyses.h"
#include "analysis/command_line.h"
#include "analysis/saved.h"
#include "base/number.h"

#include <math.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    char bytes[1 << 16];
    char *each[1024];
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

/* The first few are not UTF-8, and so cannot be saved. */
#define UNSAVABLE_NAMES 1
static const char *const names[] = {"\xff\xc3 é",
                                    "-a 'b' $c <d>.png",
                                    "--",
                                    "~",
                                    "a=b",
                                    "*",
                                    "`x` \"y\" \\ !z",
                                    "#",
                                    "two\nlines\n",
                                    "\ttab\033\177",
                                    "'",
                                    "a;b&c|d",
                                    "a:b..c",
                                    "=1+1",
                                    "µm²",
                                    "1"};

typedef struct {
    uint64_t state;
    size_t first_name;
} dice;

static uint32_t below(dice *random, size_t limit)
{
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((random->state >> 33) % TR_MAX(limit, 1));
}

static const char *some_name(dice *random)
{
    return names[random->first_name + below(random, TR_COUNT(names) - random->first_name)];
}

static double some_number(dice *random, const tr_parameter *parameter)
{
    const double number = ldexp(below(random, 1000000) / 3.0 - 1000, (int)below(random, 40) - 30);
    const double near = parameter->high > parameter->low
                            ? fmin(fmax(number, parameter->low), parameter->high)
                            : number;
    return parameter->whole ? round(near) : near;
}

static void some_text(dice *random, const tr_parameter *parameter, tr_text *text)
{
    static const char *const texts[] = {"rect:-3,4,50,60",
                                        "circle:0.1,2e-7,3.25",
                                        "annulus:5,5,1,2",
                                        "ellipse:1,2,3,4,33.333333333333336",
                                        "polygon:0,0,9.5,0,0,9.5",
                                        "grid:0,0,90,60,3,2,0.5",
                                        "points:9,2.5",
                                        "mean=1..2",
                                        "a:b:sd=..1e-3",
                                        "3.45 µm",
                                        "1e-300em",
                                        "-0.25",
                                        "7",
                                        "all",
                                        "-5::2",
                                        "c=1,z=0",
                                        "64x48:u16be:9",
                                        "tab",
                                        ";",
                                        "alpha",
                                        "5ms",
                                        "633nm",
                                        "640x480",
                                        "Mono12p"};
    char digits[TR_NUMBER_SIZE];
    if (parameter->kind == TR_PARAMETER_SWITCH) {
        tr_text_append(text, "true");
    } else if (parameter->kind == TR_PARAMETER_CHOICE) {
        while (!tr_parameter_choice(parameter, below(random, 8), text))
            continue;
    } else if (parameter->kind == TR_PARAMETER_NUMBERS) {
        const uint32_t count =
            TR_MAX(parameter->least, 1) + (parameter->most ? below(random, 5) : 0);
        for (uint32_t i = 0; i < count; i++)
            tr_text_printf(text, "%s%s", i ? "," : "",
                           tr_format_double(some_number(random, parameter), digits));
    } else {
        tr_text_append(text, below(random, 2) ? some_name(random)
                                              : texts[below(random, TR_COUNT(texts))]);
    }
}

/* It draws until a value will do, so a parameter for which none does fails the test. */
static void add_some(dice *random, const tr_parameter *parameter, tr_arguments *arguments)
{
    tr_error error;
    for (uint32_t attempt = 0; attempt < 10000; attempt++) {
        tr_text text = {0};
        some_text(random, parameter, &text);
        const bool named = (parameter->takes_name || parameter->name_option) && below(random, 2);
        tr_argument *argument =
            tr_argument_parse(parameter, text.data, named ? some_name(random) : NULL, &error);
        tr_text_clear(&text);
        if (argument) {
            must(tr_arguments_add(arguments, argument, &error), &error);
            return;
        }
    }
    fail_msg("no value will do for --%s: it %s", parameter->name, error.message);
}

static void add_some_of(dice *random, const tr_syntax *syntax, tr_arguments *arguments)
{
    /* Twice over, so that the parameters of one list are interleaved. */
    for (uint32_t round = 0; round < 2; round++)
        for (size_t group = 0; syntax->groups[group]; group++)
            for (const tr_parameter *const *each = syntax->groups[group]; *each; each++)
                if (below(random, 5) == 0)
                    add_some(random, *each, arguments);
}

static const tr_operation *some_operation(dice *random)
{
    size_t count = 0;
    while (tr_operations[count])
        count++;
    return tr_operations[below(random, count)];
}

static void check_options(const tr_analysis *analysis, const char *file)
{
    static words line;
    tr_error error;
    tr_text text = {0};
    tr_measurement flat = {0};
    must(tr_analysis_flatten(analysis, analysis->measurements, &flat, &error), &error);
    tr_command_line(NULL, &flat, NULL, &file, 1, &text);
    split_by_shell(text.data, &line);
    assert_string_equal(line.each[0], "transect-cli");
    assert_string_equal(line.each[1], flat.operation->name);
    const tr_syntax syntax = tr_command_syntax(flat.operation);
    tr_options options;
    tr_analysis back = {0};
    if (!tr_options_parse(line.count - 2, line.each + 2, &syntax, &options, &error) ||
        !tr_analysis_from_arguments(flat.operation, &options.arguments, &back, &error))
        fail_msg("%s: %s", text.data, error.message);
    if (!tr_analysis_equal(analysis, &back))
        fail_msg("this comes back changed: %s", text.data);
    assert_int_equal(options.operand_count, 1);
    assert_string_equal(options.operands[0], file);
    tr_analysis_clear(&back);
    tr_arguments_clear(&options.arguments);
    tr_measurement_clear(&flat);
    tr_text_clear(&text);
}

UNIT_TEST(any_analysis_survives_being_printed_as_options)
{
    dice random = {1, 0};
    for (uint32_t checked = 0; checked < 250;) {
        const tr_operation *operation = some_operation(&random);
        const tr_syntax syntax = tr_command_syntax(operation);
        tr_arguments arguments = {0};
        tr_analysis analysis = {0};
        tr_error error;
        add_some_of(&random, &syntax, &arguments);
        if (tr_analysis_from_arguments(operation, &arguments, &analysis, &error)) {
            check_options(&analysis, some_name(&random));
            checked++;
        }
        tr_analysis_clear(&analysis);
        tr_arguments_clear(&arguments);
    }
}

static void check_saving(const tr_analysis *analysis)
{
    tr_error error;
    tr_text text = {0};
    tr_analysis back = {0};
    must(tr_analysis_print(analysis, "a.transect", &text, &error), &error);
    if (!tr_analysis_parse(text.data, "a.transect", &back, &error))
        fail_msg("%s: %s", text.data, error.message);
    if (!tr_analysis_equal(analysis, &back))
        fail_msg("this comes back changed: %s", text.data);
    tr_analysis_clear(&back);
    tr_text_clear(&text);
}

UNIT_TEST(any_analysis_survives_being_saved)
{
    dice random = {2, UNSAVABLE_NAMES};
    for (uint32_t checked = 0; checked < 1000;) {
        tr_analysis analysis = {0};
        tr_error error;
        add_some_of(&random, &tr_shared_syntax, &analysis.shared);
        for (uint32_t count = below(&random, 4); count > 0; count--) {
            const char *name = below(&random, 2) ? some_name(&random) : NULL;
            tr_measurement *added =
                tr_analysis_add(&analysis, some_operation(&random), name, &error);
            if (added) {
                const tr_syntax syntax = tr_measurement_syntax(added->operation);
                add_some_of(&random, &syntax, &added->arguments);
            }
        }
        if (tr_analysis_check(&analysis, &error)) {
            check_saving(&analysis);
            checked++;
        }
        tr_analysis_clear(&analysis);
    }
}

UNIT_TEST(analyses_that_differ_in_one_digit_or_name_are_not_equal)
{
    const char *const lines[] = {"stats",
                                 "stats --roi a=circle:1,1,1",
                                 "stats --roi b=circle:1,1,1",
                                 "stats --roi a=circle:1,1,1.0000000000000002",
                                 "stats --linear",
                                 "spots --linear"};
    for (size_t i = 0; i < TR_COUNT(lines); i++)
        for (size_t j = 0; j < TR_COUNT(lines); j++) {
            tr_analysis a = {0}, b = {0};
            add_measurement(&a, "%s", lines[i]);
            add_measurement(&b, "%s", lines[j]);
            assert_int_equal(tr_analysis_equal(&a, &b), i == j);
            tr_analysis_clear(&a);
            tr_analysis_clear(&b);
        }
}

UNIT_TEST(the_window_asks_first_for_what_an_operation_cannot_do_without)
{
    for (const tr_operation *const *each = tr_operations; *each; each++) {
        tr_error error;
        const bool refuses = (*each)->check && !(*each)->check(&(tr_arguments){0}, &error);
        if (refuses != ((*each)->needed != NULL))
            fail_msg("%s's `check` and `needed` disagree", (*each)->name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_analysis_survives_being_printed_as_options),
        cmocka_unit_test(any_analysis_survives_being_saved),
        cmocka_unit_test(analyses_that_differ_in_one_digit_or_name_are_not_equal),
        cmocka_unit_test(the_window_asks_first_for_what_an_operation_cannot_do_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
