/* GenICam's packed formats, which no simulated camera gives. The bytes are written out by hand from
 * the formats' diagrams. */
#include "unit.h"

#include "sources/cameras/pixel_format.h"

static const struct {
    uint32_t code;
    tr_mosaic mosaic;
    size_t length;
    uint8_t bytes[8];
    uint16_t samples[4];
} cases[] = {
    /* Mono12Packed and BayerGB12Packed: bits 11–4 of the first; 3–0 of both; 11–4 of the second. */
    {0x010c0006,
     TR_MOSAIC_NONE,
     6,
     {0xAB, 0x3C, 0x12, 0xFF, 0x0F, 0x80},
     {0xABC, 0x123, 0xFFF, 0x800}},
    {0x010c002c,
     TR_MOSAIC_GBRG,
     6,
     {0xAB, 0x3C, 0x12, 0xFF, 0x0F, 0x80},
     {0xABC, 0x123, 0xFFF, 0x800}},
    /* Mono10Packed: the low bits are bits 1–0 and 5–4 of the middle byte, and the rest is unused.
     */
    {0x010c0004, TR_MOSAIC_NONE, 6, {0x80, 0xED, 0x01, 0xFF, 0x03, 0x00}, {513, 6, 1023, 0}},
    /* Mono12p and BayerBG12p: the number 0x800FFF123ABC, the low byte first. */
    {0x010c0047,
     TR_MOSAIC_NONE,
     6,
     {0xBC, 0x3A, 0x12, 0xFF, 0x0F, 0x80},
     {0xABC, 0x123, 0xFFF, 0x800}},
    {0x010c0053,
     TR_MOSAIC_BGGR,
     6,
     {0xBC, 0x3A, 0x12, 0xFF, 0x0F, 0x80},
     {0xABC, 0x123, 0xFFF, 0x800}},
    /* Mono10p: 513 + 6 × 2^10 + 1023 × 2^20 + 3 × 2^30 is 0x00FFF01A01. */
    {0x010a0046, TR_MOSAIC_NONE, 5, {0x01, 0x1A, 0xF0, 0xFF, 0x00}, {513, 6, 1023, 3}},
};

/* A row of an odd width starts inside a byte. */
static void unpacks_from_any_sample(void **state)
{
    (void)state;
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        const tr_pixel_format *format = tr_pixel_format_of_genicam(cases[i].code);
        assert_int_equal(format->mosaic, cases[i].mosaic);
        assert_int_equal(tr_packed_bytes(format, 4), cases[i].length);
        for (uint32_t first = 0; first < 4; first++) {
            uint16_t samples[4];
            tr_unpack_pixels(format, cases[i].bytes, first, 4 - first, samples);
            assert_memory_equal(samples, cases[i].samples + first, (4 - first) * sizeof *samples);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(unpacks_from_any_sample)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
