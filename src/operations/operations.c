#include "operations/operations.h"

#include <string.h>

#define ADDRESS(name) &tr_operation_##name,

const tr_operation *const tr_operations[] = {TR_OPERATIONS(ADDRESS) NULL};

const tr_operation *tr_operation_find(const char *name)
{
    for (const tr_operation *const *operation = tr_operations; *operation; operation++)
        if (strcmp((*operation)->name, name) == 0)
            return *operation;
    return NULL;
}
