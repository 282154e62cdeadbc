#include "lab/lab.h"

#include "base/memory.h"

#include <stdlib.h>

bool tr_lab_report_add(tr_lab_report *report, const tr_lab_point *point, tr_error *error)
{
    if (report->count == report->capacity) {
        const size_t capacity = TR_MAX(2 * report->capacity, 64);
        tr_lab_point *points = tr_resize(report->points, capacity, sizeof *points, error);
        if (!points)
            return false;
        report->points = points;
        report->capacity = capacity;
    }
    report->points[report->count++] = *point;
    return true;
}

void tr_lab_report_clear(tr_lab_report *report)
{
    free(report->points);
    *report = (tr_lab_report){.experiment = report->experiment};
}

size_t tr_lab_report_faults(const tr_lab_report *report)
{
    size_t faults = 0;
    for (size_t i = 0; i < report->count; i++)
        faults += report->points[i].status >= TR_LAB_WRONG;
    return faults;
}
