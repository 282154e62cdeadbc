#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* AddressSanitizer must still see a step beyond the pixels. */
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes)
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

/* glibc's posix_memalign() lends the padding to small blocks. The hole that a frame leaves is then
 * too small for the next one, and a long run can grow by hundreds of frames. So the padding is kept
 * here, with the start of the block just before the pages. */
void *tr_alloc_pages(uint64_t bytes, tr_error *error)
{
    const bool huge = bytes >= 2 * HUGE_PAGE_BYTES;
    const size_t alignment = huge ? HUGE_PAGE_BYTES : PAGE_BYTES;
    char *block = bytes <= SIZE_MAX - alignment ? malloc(bytes + alignment) : NULL;
    if (!block)
        return checked(NULL, bytes, 1, error);
    const size_t before = alignment - (uintptr_t)block % alignment;
    char *pages = block + before;
    memcpy(pages - sizeof block, &block, sizeof block);
    ASAN_POISON_MEMORY_REGION(block, before);
    ASAN_POISON_MEMORY_REGION(pages + bytes, alignment - before);
    if (huge)
        madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

void tr_free_pages(void *pages)
{
    if (!pages)
        return;
    void **block = (void **)pages - 1;
    ASAN_UNPOISON_MEMORY_REGION(block, sizeof *block);
    free(*block);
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
