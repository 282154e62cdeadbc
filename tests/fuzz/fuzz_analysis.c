/* Saved analyses and options. Beyond not crashing, whatever is accepted must be the same analysis
 * after it has been saved and read back. */
#include "fuzz.h"

#include "analysis/options.h"
#include "analysis/saved.h"
#include "operations/operations.h"

#include <string.h>

/* A command and its options follow this, one word on each line. */
#define OPTIONS_MARK "args\n"
#define MARK_LENGTH 5
#define PATH "a.transect"

const char *analysis_format_of(const uint8_t *data, size_t size)
{
    if (size >= MARK_LENGTH && memcmp(data, OPTIONS_MARK, MARK_LENGTH) == 0)
        return "options";
    return size > 0 && data[0] == '{' ? "analysis" : NULL;
}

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
    const tr_syntax syntax = tr_command_syntax(operation);
    tr_options options = {0};
    const bool done = tr_options_parse(count - 1, words + 1, &syntax, &options, error) &&
                      tr_analysis_from_arguments(operation, &options.arguments, analysis, error);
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

void read_analysis(char *text)
{
    tr_error error = {0};
    tr_analysis analysis = {0};
    if (text[0] == '{' ? tr_analysis_parse(text, PATH, &analysis, &error)
                       : read_options(text + MARK_LENGTH, &analysis, &error))
        require_same_when_saved(&analysis);
    else
        require_message(&error);
    tr_analysis_clear(&analysis);
}
