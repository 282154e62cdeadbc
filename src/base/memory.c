#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#define PAGE_BYTES ((size_t)4096)
#define HUGE_PAGE_BYTES ((size_t)2 << 20)

static void *checked(void *memory, uint64_t count, size_t item_size, tr_error *error)
{
    if (!memory)
        tr_error_set(error, TR_ERROR_MEMORY, "out of memory (%.1f MiB more were needed)",
                     (double)count * (double)item_size / (1 << 20));
    return memory;
}

static bool total_bytes(uint64_t count, size_t item_size, size_t *bytes)
{
    return !__builtin_mul_overflow(TR_MAX(count, 1), TR_MAX(item_size, 1), bytes);
}

void *tr_alloc(uint64_t count, size_t item_size, tr_error *error)
{
    size_t bytes;
    void *memory = total_bytes(count, item_size, &bytes) ? calloc(1, bytes) : NULL;
    return checked(memory, count, item_size, error);
}

void *tr_alloc_pages(uint64_t bytes, tr_error *error)
{
    const bool huge = bytes >= 2 * HUGE_PAGE_BYTES;
    void *memory = NULL;
    size_t size;
    if (!total_bytes(bytes, 1, &size) ||
        posix_memalign(&memory, huge ? HUGE_PAGE_BYTES : PAGE_BYTES, size) != 0)
        return checked(NULL, bytes, 1, error);
    if (huge)
        madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

void tr_keep_freed_memory(void)
{
#ifdef __GLIBC__
    /* The most that glibc would come to by itself. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

void *tr_resize(void *items, uint64_t count, size_t item_size, tr_error *error)
{
    size_t bytes;
    void *memory = total_bytes(count, item_size, &bytes) ? realloc(items, bytes) : NULL;
    return checked(memory, count, item_size, error);
}

char *tr_copy_string(const char *text, tr_error *error)
{
    const size_t size = strlen(text) + 1;
    char *copy = tr_alloc(size, 1, error);
    if (copy)
        memcpy(copy, text, size);
    return copy;
}

bool tr_grow(void *array, uint64_t count, size_t item_size, tr_error *error)
{
    if ((count & (count - 1)) != 0)
        return true;
    void *items;
    memcpy(&items, array, sizeof items);
    items = tr_resize(items, 2 * count, item_size, error);
    if (items)
        memcpy(array, &items, sizeof items);
    return items != NULL;
}

char *tr_copy_part(const char *text, size_t length, tr_error *error)
{
    char *copy = tr_alloc(length + 1, 1, error);
    return copy ? memcpy(copy, text, length) : NULL;
}
