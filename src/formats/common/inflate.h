/* One Deflate stream in memory, read to its end so that its checksum is verified. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const void *packed;
    size_t packed_bytes;
    bool gzip; /* otherwise it has zlib's wrapper */
    void *bytes;
    size_t room;
    size_t spare; /* it may hold this many bytes more, which are dropped */
} tr_inflation;

/* `filled` is how much of the room was written: 0 if the stream is damaged, cut off or too long.
 * Fails only for want of memory. */
bool tr_inflate(const tr_inflation *job, size_t *filled, tr_error *error);
