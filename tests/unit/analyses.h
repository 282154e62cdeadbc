/* Analyses and images for tests, made as a user makes them. Any failure ends the program. */
#pragma once

#include "analysis/options.h"
#include "operations/operations.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void must(bool done, const tr_error *error)
{
    if (done)
        return;
    fprintf(stderr, "%s\n", error->message);
    abort();
}

/* Adds a measurement from words such as "stats --region 0,0,4,4", with all the options its own. */
TR_PRINTF(2) static inline void add_measurement(tr_analysis *analysis, const char *format, ...)
{
    char line[512], *words[32], *rest;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    int count = 0;
    const tr_operation *operation = tr_operation_find(strtok_r(line, " ", &rest));
    while ((words[count] = strtok_r(NULL, " ", &rest)))
        count++;
    const tr_syntax syntax = tr_measurement_syntax(operation);
    tr_options options;
    tr_error error;
    must(tr_options_parse(count, words, &syntax, &options, &error), &error);
    tr_measurement *added = tr_analysis_add(analysis, operation, NULL, &error);
    must(added != NULL, &error);
    added->arguments = options.arguments;
}

static inline tr_image *level_image(uint32_t side, uint16_t level)
{
    const tr_image_info info = {
        .width = side, .height = side, .channels = 1, .sample = TR_SAMPLE_U16};
    tr_error error;
    tr_image *image = tr_image_new(&info, &error);
    must(image != NULL, &error);
    for (size_t i = 0; i < (size_t)side * side; i++)
        ((uint16_t *)image->pixels)[i] = level;
    return image;
}
