/* Saved analyses and options. Beyond not crashing, whatever is accepted must be the same analysis
 * after it has been saved and read back. Options are also put to use on a small image, since limits
 * and the names of regions are only looked up then. */
#include "fuzz.h"

#include "analysis/camera_parameters.h"
#include "analysis/evaluator.h"
#include "analysis/options.h"
#include "analysis/saved.h"
#include "operations/operations.h"
#include "render/false_colour.h"

#include <string.h>

#define PATH "a.transect"

/* A command and its options, one word on each line. */
static bool read_options(char *text, tr_analysis *analysis, tr_error *error)
{
    char *words[256], *rest = NULL;
    int count = 0;
    for (char *word = strtok_r(text, "\n", &rest); word && count < (int)TR_COUNT(words);
         word = strtok_r(NULL, "\n", &rest))
        words[count++] = word;
    const tr_operation *operation = count > 0 ? tr_operation_find(words[0]) : NULL;
    if (!operation)
        return tr_fail(error, TR_ERROR_USAGE, "no command");
    tr_syntax syntax = tr_command_syntax(operation);
    tr_syntax_add(&syntax, tr_camera_parameters);
    tr_syntax_add(&syntax, tr_false_colour_parameters);
    tr_options options = {0};
    const bool done = tr_options_parse(count - 1, words + 1, &syntax, &options, error) &&
                      tr_analysis_from_arguments(operation, &options.arguments, analysis, error);
    if (done)
        tr_camera_settings_of(&options.arguments);
    tr_arguments_clear(&options.arguments);
    return done;
}

/* A path may be spelled differently once it has been saved, so it is the texts that must agree. */
static void require_same_when_saved(const tr_analysis *analysis)
{
    tr_error error = {0};
    tr_text first = {0}, second = {0};
    tr_analysis again = {0};
    if (tr_analysis_print(analysis, PATH, &first, &error)) {
        require(tr_analysis_parse(first.data, PATH, &again, &error), error.message);
        require(tr_analysis_print(&again, PATH, &second, &error), error.message);
        require(strcmp(first.data, second.data) == 0, "an analysis reads back");
    } else {
        require_message(&error);
    }
    tr_analysis_clear(&again);
    tr_text_clear(&first);
    tr_text_clear(&second);
}

/* A spot on a sloping background. */
static tr_image *small_image(void)
{
    static const char pgm[] = "P2 7 5 255 1 2 3 4 5 6 7 2 9 30 60 30 9 8 3 20 90 200 90 20 9 "
                              "4 9 30 60 30 9 10 5 6 7 8 9 10 11\n";
    tr_error error;
    tr_source *source = tr_source_open_memory(pgm, strlen(pgm), &(tr_load_options){0}, &error);
    tr_image *image = source ? tr_source_read(source, 0, NULL, &error) : NULL;
    require(image != NULL, "the small image is read");
    tr_source_close(source);
    return image;
}

/* The files that an input names are never opened. */
static bool needs_one_frame_only(const tr_measurement *flat)
{
    for (uint32_t i = 0; i < flat->arguments.count; i++)
        if (tr_argument_is_file(flat->arguments.items[i]))
            return false;
    return !tr_operation_accumulates(flat->operation, &flat->arguments);
}

static void measure(const tr_analysis *analysis)
{
    tr_error error = {0};
    tr_measurement flat = {0};
    tr_evaluator *evaluator = tr_evaluator_new(&error);
    require(evaluator && tr_analysis_flatten(analysis, analysis->measurements, &flat, &error),
            error.message);
    if (needs_one_frame_only(&flat)) {
        tr_image *image = small_image();
        tr_result *result =
            tr_evaluate(evaluator, image, &flat, &(tr_evaluation){.device = "host"}, &error);
        if (!result)
            require_message(&error);
        tr_result_unref(result);
        tr_image_unref(image);
    }
    tr_measurement_clear(&flat);
    tr_evaluator_free(evaluator);
}

void fuzz_options(uint8_t *data, size_t size)
{
    (void)size;
    tr_error error = {0};
    tr_analysis analysis = {0};
    if (read_options((char *)data, &analysis, &error)) {
        require_same_when_saved(&analysis);
        measure(&analysis);
    } else {
        require_message(&error);
    }
    tr_analysis_clear(&analysis);
}

void fuzz_analysis(uint8_t *data, size_t size)
{
    (void)size;
    tr_error error = {0};
    tr_analysis analysis = {0};
    if (tr_analysis_parse((const char *)data, PATH, &analysis, &error))
        require_same_when_saved(&analysis);
    else
        require_message(&error);
    tr_analysis_clear(&analysis);
}
