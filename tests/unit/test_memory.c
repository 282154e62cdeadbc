#include "unit.h"

#include "base/memory.h"

#include <stdlib.h>

#define FRAME_BYTES (4 << 20)
#define FRAMES 2000

/* A plot over frames keeps a little of each one. */
UNIT_TEST(frames_reuse_their_room_between_small_blocks_that_stay)
{
    static void *kept[FRAMES][2];
    tr_keep_freed_memory();
    uintptr_t lowest = UINTPTR_MAX, highest = 0;
    for (size_t i = 0; i < FRAMES; i++) {
        tr_error error;
        void *pages = tr_alloc_pages(FRAME_BYTES, &error);
        assert_non_null(pages);
        assert_int_equal((uintptr_t)pages % 4096, 0);
        lowest = TR_MIN(lowest, (uintptr_t)pages);
        highest = TR_MAX(highest, (uintptr_t)pages);
        kept[i][0] = malloc(100 + i % 7 * 300);
        tr_free_pages(pages);
        kept[i][1] = malloc(2000);
    }
    for (size_t i = 0; i < FRAMES; i++) {
        free(kept[i][0]);
        free(kept[i][1]);
    }
    /* A sanitizer holds on to what has been freed. The small blocks come to 6 MB. */
#ifndef __SANITIZE_ADDRESS__
    assert_in_range(highest - lowest, 0, 4 * FRAME_BYTES);
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_reuse_their_room_between_small_blocks_that_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
