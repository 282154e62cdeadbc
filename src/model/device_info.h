/* What is known of a device without starting it. A plain value. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define TR_DEVICE_ID_SIZE 16

typedef enum {
    TR_DEVICE_GPU,
    TR_DEVICE_CPU, /* through OpenCL */
    TR_DEVICE_OTHER,
    TR_DEVICE_HOST, /* plain C */
} tr_device_kind;

static inline const char *tr_device_kind_name(tr_device_kind kind)
{
    static const char *const names[] = {"gpu", "cpu", "other", "host"};
    return names[kind];
}

/* Whether a name leaves the choice of device open. */
static inline bool tr_device_is_auto(const char *name)
{
    return !name || name[0] == '\0' || strcmp(name, "auto") == 0;
}

typedef struct {
    char id[TR_DEVICE_ID_SIZE]; /* "gpu0", "cpu1", "host" */
    tr_device_kind kind;
    char name[128];
    char platform[96];
    char driver[64];
    uint32_t compute_units;
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    bool has_fp64;
} tr_device_info;
