#include "model/result.h"

#include "base/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

tr_result *tr_result_new(const tr_request *request, tr_error *error)
{
    tr_result *result = tr_alloc(1, sizeof *result, error);
    if (result) {
        result->request = *request;
        tr_correction_ref(request->correction);
        atomic_init(&result->references, 1);
    }
    return result;
}

tr_result *tr_result_new_like(const tr_result *model, tr_error *error)
{
    tr_result *result = tr_result_new(&model->request, error);
    if (!result)
        return NULL;
    result->device = model->device;
    result->timing = model->timing;
    result->image_id = model->image_id;
    for (uint32_t i = 0; i < model->warning_count; i++)
        tr_result_warn(result, "%s", model->warnings[i]);
    return result;
}

void tr_result_warn(tr_result *result, const char *format, ...)
{
    if (result->warning_count == TR_MAX_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result->warnings[result->warning_count++], sizeof result->warnings[0], format,
              arguments);
    va_end(arguments);
}

tr_result *tr_result_ref(tr_result *result)
{
    if (result)
        atomic_fetch_add(&result->references, 1);
    return result;
}

void tr_result_unref(tr_result *result)
{
    while (result && atomic_fetch_sub(&result->references, 1) == 1) {
        tr_result *companion = result->companion;
        tr_table_clear(&result->table);
        tr_image_unref(result->mask);
        tr_correction_unref(result->request.correction);
        free(result);
        result = companion;
    }
}

double tr_timing_gb_per_s(const tr_timing *timing)
{
    return timing->kernel_ms > 0 ? (double)timing->bytes / timing->kernel_ms / 1e6 : NAN;
}
