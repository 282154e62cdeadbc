/* The product's own operations, as steps of variants. All of them run on the host too. */
#pragma once

#include "lab/variant.h"

extern const tr_lab_variant tr_lab_read_ceiling;

/* The device's column and row sums, without the tables that a profile makes of them. */
tr_lab_step tr_lab_prepare_sums, tr_lab_run_sums, tr_lab_check_both_sums;
