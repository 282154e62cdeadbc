#include "base/cache.h"

#include <string.h>

/* Needs the lock. */
static bool find(tr_cache *cache, const tr_text *key, void **value)
{
    for (tr_cache_entry *entry = cache->entries; entry < cache->entries + TR_CACHE_SIZE; entry++)
        if (entry->used_at && entry->key.length == key->length &&
            memcmp(entry->key.data, key->data, key->length) == 0) {
            entry->used_at = ++cache->clock;
            cache->ref(*value = entry->value);
            return true;
        }
    return false;
}

static void free_entry(const tr_cache *cache, tr_cache_entry *entry)
{
    cache->unref(entry->value);
    tr_text_clear(&entry->key);
    *entry = (tr_cache_entry){0};
}

/* Needs the lock. Takes the key over. */
static void keep(tr_cache *cache, tr_text *key, void *value)
{
    tr_cache_entry *oldest = cache->entries;
    for (tr_cache_entry *entry = oldest; entry < cache->entries + TR_CACHE_SIZE; entry++)
        oldest = entry->used_at < oldest->used_at ? entry : oldest;
    free_entry(cache, oldest);
    cache->ref(value);
    *oldest = (tr_cache_entry){*key, value, ++cache->clock};
    *key = (tr_text){0};
}

static bool get(tr_cache *cache, tr_text *key, tr_cache_make *make, void *context, void **value,
                tr_error *error)
{
    pthread_mutex_lock(&cache->lock);
    const bool found = find(cache, key, value);
    pthread_mutex_unlock(&cache->lock);
    if (found)
        return true;
    void *made = NULL;
    if (!make(context, &made, error))
        return false;
    pthread_mutex_lock(&cache->lock);
    if (find(cache, key, value))
        cache->unref(made);
    else
        keep(cache, key, *value = made);
    pthread_mutex_unlock(&cache->lock);
    return true;
}

bool tr_cache_get(tr_cache *cache, tr_text *key, tr_cache_make *make, void *context, void **value,
                  tr_error *error)
{
    *value = NULL;
    const bool done = tr_text_ok(key, error) && get(cache, key, make, context, value, error);
    tr_text_clear(key);
    return done;
}

void tr_cache_clear(tr_cache *cache)
{
    for (tr_cache_entry *entry = cache->entries; entry < cache->entries + TR_CACHE_SIZE; entry++)
        free_entry(cache, entry);
}
