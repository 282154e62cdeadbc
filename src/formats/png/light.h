/* How a PNG's values relate to light: its transfer curve and its primaries. */
#pragma once

#include "formats/png/chunks.h"

/* What its chunks say. {0} is nothing. */
typedef struct {
    tr_png_chunk profile; /* length 0 if there is none */
    tr_transfer from_cicp, from_srgb, from_gama;
    uint8_t cicp_primaries; /* numbered by ITU-T H.273; 0 without the chunk */
    tr_primaries from_chrm;
} tr_png_light;

/* Takes in a cICP, iCCP, sRGB, gAMA or cHRM chunk, and passes over any other. */
bool tr_png_take_light(const tr_input *input, const tr_png_chunk *chunk, tr_png_light *light,
                       tr_error *error);

/* After the last chunk: declares in the reader's frame what the highest in rank says. */
bool tr_png_describe_light(const tr_png_light *light, tr_reader *reader, tr_error *error);
