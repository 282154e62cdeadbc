#include "formats/text/matrix.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#define UNIT_SIZE 16

void tr_matrix_warn(tr_matrix *matrix, const char *format, ...)
{
    char text[sizeof matrix->warning];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const size_t used = strlen(matrix->warning);
    snprintf(matrix->warning + used, sizeof matrix->warning - used, "%s%s", used ? "; " : "", text);
    tr_image_info_add_note(&matrix->info, "%s", text);
}

double tr_even_step(const double *values, size_t count, size_t stride)
{
    if (count < 2)
        return 0;
    const double step = (values[(count - 1) * stride] - values[0]) / (double)(count - 1);
    for (size_t i = 1; i < count; i++)
        if (!(fabs(values[i * stride] - values[0] - step * (double)i) < fabs(step) / 10))
            return 0;
    return step;
}

/* The heading's last word as a scale of 1, which is unset unless the word is a unit of length. */
static tr_scale unit_of(tr_span heading)
{
    static const char *const lengths[] = {"pm", "angstrom", "nm", "um", "mm", "cm", "m", "km"};
    if (tr_span_is_empty(heading))
        return (tr_scale){0};
    const char *end = heading.end - (heading.end[-1] == ')' || heading.end[-1] == ']');
    const char *start = end;
    while (start > heading.start && (isalpha((unsigned char)start[-1]) || (start[-1] & 0x80)))
        start--;
    char word[UNIT_SIZE];
    snprintf(word, sizeof word, "%.*s", (int)TR_MIN(end - start, UNIT_SIZE), start);
    tr_scale scale = {0};
    if (tr_scale_set(&scale, 1, 1, word))
        for (size_t i = 0; i < TR_COUNT(lengths); i++)
            if (strcmp(scale.unit, lengths[i]) == 0)
                return scale;
    return (tr_scale){0};
}

void tr_matrix_set_scale(tr_matrix *matrix, double x_step, tr_span x_heading, double y_step,
                         tr_span y_heading)
{
    const tr_scale x = unit_of(x_heading);
    const tr_scale y = unit_of(y_heading);
    if (tr_scale_is_set(&x) && tr_scale_equal(&x, &y))
        tr_scale_set(&matrix->info.scale, fabs(x_step), fabs(y_step), x.unit);
}
