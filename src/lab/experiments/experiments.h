/* Each is defined in the file of its name, and has its kernels in kernels/lab/. */
#pragma once

#include "lab/lab.h"

extern const tr_lab_experiment tr_lab_sums, tr_lab_crossover, tr_lab_barrier, tr_lab_subsampling,
    tr_lab_any, tr_lab_argmin, tr_lab_transfer, tr_lab_reductions, tr_lab_profiles, tr_lab_passes;
