/* The list of operations. It drives the commands, their help and the conformance tests. */
#pragma once

#include "operations/operation.h"

/* Each row names a `const tr_operation tr_operation_NAME`, in operations/NAME.c. */
#define TR_OPERATIONS(ROW)                                                                         \
    ROW(profile)                                                                                   \
    ROW(stats)                                                                                     \
    ROW(histogram)                                                                                 \
    ROW(any)                                                                                       \
    ROW(spot)                                                                                      \
    ROW(spots)                                                                                     \
    ROW(normal)                                                                                    \
    ROW(peaks)                                                                                     \
    ROW(measure)                                                                                   \
    ROW(cursors)                                                                                   \
    ROW(spectrum)                                                                                  \
    ROW(beam)                                                                                      \
    ROW(m2)                                                                                        \
    ROW(mtf)                                                                                       \
    ROW(glare)                                                                                     \
    ROW(uniformity)                                                                                \
    ROW(combine)                                                                                   \
    ROW(kymograph)                                                                                 \
    ROW(noise)                                                                                     \
    ROW(defects)

#define TR_DECLARE_OPERATION(name) extern const tr_operation tr_operation_##name;
TR_OPERATIONS(TR_DECLARE_OPERATION)

/* In the order of the help, and ending in NULL. */
extern const tr_operation *const tr_operations[];

/* NULL if there is none of that name. */
const tr_operation *tr_operation_find(const char *name);
