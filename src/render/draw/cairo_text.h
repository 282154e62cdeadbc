/* Gathers what cairo writes in a tr_text. */
#pragma once

#include "base/text.h"

#include <cairo.h>

static inline cairo_status_t tr_cairo_append(void *out, const unsigned char *bytes,
                                             unsigned int length)
{
    tr_text_append_bytes(out, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}
