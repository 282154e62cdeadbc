/* What both shapes of the column and row sums share: partial sums, and the kernel that adds them.
 * In sums_finish a work-item takes one column or one row at a time.
 *
 * Built with HOPEFUL, they take every value to be finite and count nothing. One that is not then
 * shows in the totals. A pixel that the mask leaves out adds nothing; unless COUNTING, the host
 * counts the others from the mask alone. */

#define COUNTING (!EXACT && !HOPEFUL)
#define is_summed(v) (HOPEFUL || value_is_finite(v))

/* A column's sum over a band, and a row's over a tile. On a GPU a tile of 8-bit pixels is at most
 * 512 across and 256 down, so 32 bits hold their luma. */
#if EXACT && GPU_SHAPE && (CHANNELS == 1 || SAMPLE_BYTES == 1)
typedef uint partial;
#else
typedef total partial;
#endif

#if EXACT && GPU_SHAPE && CHANNELS == 1
typedef uint row_partial;
#else
typedef total row_partial;
#endif

/* `columns` is [band][stride] and `rows` is [tile][height]. The counts of finite values lie the
 * same way, and are unused unless COUNTING. */
#define PARTIAL_PARAMETERS                                                                         \
    const tr_sums_layout layout, global partial *restrict columns,                                 \
        global row_partial *restrict rows, global uint *restrict column_counts,                    \
        global uint *restrict row_counts

/* Writes the totals of the columns and then the rows, and after them their counts. */
KERNEL void sums_finish(READER_PARAMETERS, PARTIAL_PARAMETERS, global total *restrict totals)
{
    const uint lines = strip.width + strip.height;
    FOR_MY_SHARE(line, lines)
    {
        total sum = TOTAL_ZERO;
        uint count = 0;
        if (line < strip.width) {
#pragma unroll 16
            for (uint band = 0; band < layout.bands; band++) {
                const size_t at = (size_t)band * layout.stride + layout.lead + line;
                sum = total_add(sum, columns[at]);
                count += COUNTING ? column_counts[at] : 0;
            }
        } else {
#pragma unroll 8
            for (uint tile = 0; tile < layout.tiles; tile++) {
                const size_t at = (size_t)tile * strip.height + line - strip.width;
                sum = total_add(sum, rows[at]);
                count += COUNTING ? row_counts[at] : 0;
            }
        }
        totals[line] = sum;
        if (COUNTING)
            ((global uint *)(totals + lines))[line] = count;
    }
}
