#include "lab/chart.h"

#include "lab/verdict.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool tr_lab_chart_kind_at(const tr_lab_experiment *experiment, uint32_t index,
                          tr_lab_chart_kind *view)
{
    const tr_lab_setting *settings = experiment->settings;
    *view = (tr_lab_chart_kind){0};
    if (!settings)
        return index == 0;
    for (const tr_lab_setting *each = settings; each->own_cost > 0; each++)
        if (each[1].own_cost != each->own_cost && index-- == 0) {
            *view = (tr_lab_chart_kind){.setting = each, .against_cost = true};
            snprintf(view->title, sizeof view->title, "B=%u, against A", each->own_cost);
            return true;
        }
    for (const tr_lab_setting *each = settings; each->name; each++)
        if (index-- == 0) {
            view->setting = each;
            snprintf(view->title, sizeof view->title, "%s", each->name);
            return true;
        }
    return false;
}

static bool is_shown(const tr_lab_chart *chart, const tr_lab_point *point)
{
    const tr_lab_chart_kind *view = &chart->view;
    if (!view->against_cost)
        return tr_lab_matches(point, (tr_lab_query){0}) && point->setting == view->setting;
    return tr_lab_matches(point, (tr_lab_query){.size = chart->largest}) &&
           point->setting->own_cost == view->setting->own_cost;
}

static void note_device(tr_lab_chart *chart, const char *device)
{
    for (uint32_t i = 0; i < chart->device_count; i++)
        if (strcmp(chart->devices[i], device) == 0)
            return;
    chart->devices[chart->device_count++] = device;
}

tr_lab_chart tr_lab_chart_of(const tr_lab_report *report, tr_lab_chart_kind view)
{
    tr_lab_chart chart = {.report = report,
                          .view = view,
                          .largest = tr_lab_largest(report),
                          .least_ms = NAN,
                          .most_ms = NAN};
    const tr_lab_variant *const *variants = report->experiment->variants;
    for (; chart.variant_count < TR_LAB_MOST_VARIANTS && *variants; variants++)
        chart.variants[chart.variant_count++] = tr_lab_variant_name(*variants);
    for (size_t i = 0; i < report->count; i++) {
        const tr_lab_point *point = &report->points[i];
        if (point->status == TR_LAB_TIMED)
            note_device(&chart, point->device);
        if (!is_shown(&chart, point))
            continue;
        chart.least_ms = fmin(chart.least_ms, point->q1_ms > 0 ? point->q1_ms : point->median_ms);
        chart.most_ms = fmax(chart.most_ms, point->q3_ms);
    }
    return chart;
}

double tr_lab_chart_position(const tr_lab_chart *chart, const tr_lab_point *point)
{
    return chart->view.against_cost ? point->setting->shared_cost
                                    : (double)point->size.width * point->size.height;
}

uint32_t tr_lab_chart_curve(const tr_lab_chart *chart, uint32_t device, uint32_t variant,
                            const tr_lab_point *points[TR_LAB_MOST_PLACES])
{
    const tr_lab_query query = {.device = chart->devices[device],
                                .variant = chart->variants[variant]};
    uint32_t count = 0;
    for (size_t i = 0; i < chart->report->count && count < TR_LAB_MOST_PLACES; i++) {
        const tr_lab_point *point = &chart->report->points[i];
        if (tr_lab_matches(point, query) && is_shown(chart, point))
            points[count++] = point;
    }
    return count;
}
