/* The last few reference-counted values that were worked out, for any number of threads. */
#pragma once

#include "base/text.h"

#include <pthread.h>
#include <stdint.h>

#define TR_CACHE_SIZE 6

typedef struct {
    tr_text key;
    void *value;
    uint64_t used_at; /* 0 while the entry is free */
} tr_cache_entry;

/* Fill in the first three fields and zero the rest. The functions must accept NULL, which is a
 * value like any other. */
typedef struct {
    pthread_mutex_t lock;
    void (*ref)(void *value);
    void (*unref)(void *value);
    uint64_t clock;
    tr_cache_entry entries[TR_CACHE_SIZE];
} tr_cache;

/* Leaves a new value, with one reference, in `*value`. */
typedef bool tr_cache_make(void *context, void **value, tr_error *error);

/* Gives the caller a reference to the value for `key`, which is cleared. `make` is called if there
 * is none, outside the lock; if two threads both make one, they get the same. */
bool tr_cache_get(tr_cache *cache, tr_text *key, tr_cache_make *make, void *context, void **value,
                  tr_error *error);

void tr_cache_clear(tr_cache *cache);

/* A key is a run of numbers, such as ids and sizes. */
static inline void tr_key_add(tr_text *key, uint64_t number)
{
    tr_text_append_bytes(key, (const char *)&number, sizeof number);
}

static inline void tr_key_add_real(tr_text *key, double number)
{
    tr_text_append_bytes(key, (const char *)&number, sizeof number);
}
