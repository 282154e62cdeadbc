/* Allocation with checked sizes. Everything here is released with free(). */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* Zeroed room for `count` items, or NULL with an error. A count of 0 is not a failure. */
void *tr_alloc(uint64_t count, size_t item_size, tr_error *error);

/* Room for pixels: not zeroed, page-aligned, and on huge pages where the system offers them. Only
 * tr_free_pages() may free it, and that accepts NULL. */
void *tr_alloc_pages(uint64_t bytes, tr_error *error);
void tr_free_pages(void *pages);

/* Like realloc: on failure `items` is untouched and still the caller's. */
void *tr_resize(void *items, uint64_t count, size_t item_size, tr_error *error);

/* Makes room for one more item in an array that holds `count` and has only ever grown this way.
 * `array` is the address of its pointer, which starts as NULL. */
bool tr_grow(void *array, uint64_t count, size_t item_size, tr_error *error);

char *tr_copy_string(const char *text, tr_error *error);

/* A string of the first `length` bytes. */
char *tr_copy_part(const char *text, size_t length, tr_error *error);

static inline uint64_t tr_divide_up(uint64_t value, uint64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline uint64_t tr_round_up(uint64_t value, uint64_t multiple)
{
    return tr_divide_up(value, multiple) * multiple;
}

/* Has the allocator keep what one frame frees for the next, since fresh pages cost more than the
 * sums that fill them. Call it before any thread starts. */
void tr_keep_freed_memory(void);
