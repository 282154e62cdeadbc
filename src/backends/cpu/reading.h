/* Only reads, four rows side by side: the speed that no reduction can beat. So that the reads are
 * real and can be checked, it adds up each row's bytes as 32-bit words, modulo 2³². */

INLINE uint32_t read_side_by_side(const pixel_reader *image, uint32_t y, uint32_t row_count)
{
    global const uint8_t *bytes = pixel_at(image, 0, y);
    const size_t pitch = image->strip.pitch;
    vec_u32 words = {};
    size_t at = 0;
    for (; at + VECTOR_BYTES <= pitch; at += VECTOR_BYTES) {
        UNROLL
        for (uint32_t row = 0; row < row_count; row++) {
            READ_AHEAD(bytes + row * pitch + at, ahead_in_tile(at, pitch, row_count * pitch));
            words += STORED(vec_u32, bytes + row * pitch + at);
        }
    }
    uint32_t sum = (uint32_t)sum_of_words(words);
    for (; at < pitch; at++)
        for (uint32_t row = 0; row < row_count; row++)
            sum += (uint32_t)bytes[row * pitch + at] << 8 * (at % 4);
    return sum;
}

INLINE uint32_t read_rows(const pixel_reader *image, uint32_t top, uint32_t bottom)
{
    uint32_t sum = 0;
    for (; top + 4 <= bottom; top += 4)
        sum += read_side_by_side(image, top, 4);
    for (; top < bottom; top++)
        sum += read_side_by_side(image, top, 1);
    return sum;
}
