/* Points as the rows of a table. Both programs write through here, so their bytes agree. */
#pragma once

#include "export/export.h"
#include "lab/lab.h"

#define TR_LAB_COLUMNS                                                                             \
    "experiment,variant,device,sample,width,height,median_ms,gb_per_s,verified,q1_ms,q3_ms,"       \
    "iterations"

bool tr_lab_export_point(tr_exporter *exporter, const tr_lab_experiment *experiment,
                         const tr_lab_point *point, tr_error *error);

/* After the last point. Only JSON has a place for it. */
void tr_lab_export_verdict(tr_exporter *exporter, const char *verdict);
