/* Makes one call fail. FAULT=KIND:N chooses the Nth call of that kind, and KIND:N+ every one from
 * the Nth on. The layers name the kinds. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* Counts a call of this kind, and is true if it must fail. */
bool fault_due(const char *kind);

/* Starts counting afresh, to fail at another call; 0 for none. */
void fault_aim(long call);
bool fault_happened(void);

/* Allocations and OpenCL objects that have been made and not released. */
extern atomic_long fault_held;
