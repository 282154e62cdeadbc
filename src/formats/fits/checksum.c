#include "formats/fits/checksum.h"

#include "base/number.h"

#define NEGATIVE_ZERO UINT32_MAX
#define ALWAYS_SUMMED_BYTES (UINT64_C(32) << 20)
/* Beyond that, the most planes that are summed for each one that is asked for. */
#define PLANES_SUMMED_PER_SELECTION 64
#define FEW_PLANES 4

void tr_fits_checksum_read(fitsfile *file, tr_fits_checksum *checksum)
{
    /* Blanks mean that a sum is unknown, and zeros are what writers hold its place with. */
    char text[FLEN_VALUE];
    int64_t datasum;
    checksum->has_checksum = tr_fits_text(file, "CHECKSUM", text) && text[strspn(text, "0 ")];
    if (tr_fits_text(file, "DATASUM", text) &&
        tr_parse_integer(text + strspn(text, " "), 0, UINT32_MAX, &datasum))
        checksum->datasum = (uint32_t)datasum;
}

/* In ones' complement arithmetic, a carry out of the top comes back in at the bottom. */
static uint32_t fold(uint64_t sum)
{
    while (sum > UINT32_MAX)
        sum = (sum & UINT32_MAX) + (sum >> 32);
    return (uint32_t)sum;
}

/* CFITSIO can do this too, but only under our lock, and never for the header alone. Padding that
 * the file lacks at its end counts as the zeros that it should be. */
static bool sum_words(const tr_input *input, uint64_t start, uint64_t end, uint32_t *sum,
                      tr_error *error)
{
    uint32_t words[16384];
    *sum = 0;
    for (end = TR_MIN(end, input->length); start < end; start += sizeof words) {
        const size_t length = TR_MIN(end - start, sizeof words);
        const size_t count = tr_divide_up(length, sizeof *words);
        words[count - 1] = 0;
        if (!tr_input_read(input, start, words, length, error))
            return false;
        uint64_t total = *sum;
        for (size_t i = 0; i < count; i++)
            total += TR_HOST_IS_BIG_ENDIAN ? words[i] : __builtin_bswap32(words[i]);
        *sum = fold(total);
    }
    return true;
}

/* A sum covers a whole cube, so a look at one plane must not pay for it. Threads that share the
 * planes each have their own count, but only one of them comes to the last plane. */
static bool is_worth_summing(const tr_fits_checksum *checksum, uint32_t plane, uint32_t planes)
{
    return checksum->end - checksum->data <= ALWAYS_SUMMED_BYTES || planes <= FEW_PLANES ||
           (plane == planes - 1 && checksum->selections * PLANES_SUMMED_PER_SELECTION >= planes);
}

bool tr_fits_checksum_verify(tr_fits_checksum *checksum, const tr_input *input, uint32_t plane,
                             uint32_t planes, tr_frame *frame, tr_error *error)
{
    if (!checksum->has_checksum && checksum->datasum == 0)
        return true;
    checksum->selections++;
    if (checksum->has_checksum && !checksum->header_summed) {
        if (!sum_words(input, checksum->header, checksum->data, &checksum->header_sum, error))
            return false;
        checksum->header_summed = true;
    }
    if (!checksum->data_summed && is_worth_summing(checksum, plane, planes)) {
        if (!sum_words(input, checksum->data, checksum->end, &checksum->data_sum, error))
            return false;
        checksum->data_summed = true;
    }
    const uint32_t data_sum = checksum->data_summed ? checksum->data_sum : checksum->datasum;
    const bool unit_is_intact =
        checksum->has_checksum && fold((uint64_t)checksum->header_sum + data_sum) == NEGATIVE_ZERO;
    if (!checksum->data_summed)
        tr_image_info_add_note(&frame->info, "checksum of this large cube not verified yet");
    if (checksum->datasum != 0 && data_sum != checksum->datasum) {
        if (!unit_is_intact)
            return tr_fail_damaged(error, "FITS",
                                   "its pixels do not match their DATASUM; if they were changed on "
                                   "purpose, renew it with `fitscheck --write --force`");
        tr_image_info_warn(&frame->info,
                           "the DATASUM is out of date, but the CHECKSUM of the whole holds");
    } else if (checksum->has_checksum && !unit_is_intact && checksum->datasum != 0) {
        tr_image_info_warn(&frame->info, "the CHECKSUM fails because the header was changed");
    } else if (checksum->has_checksum && !unit_is_intact && checksum->data_summed) {
        tr_image_info_warn(&frame->info,
                           "the CHECKSUM fails: the header or the pixels were changed");
    }
    return true;
}
