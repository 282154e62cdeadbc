#include "formats/write/writer.h"

/* The format has no place for a program's name. NumPy pads the header of an image to 128 bytes, so
 * a longer padding, which the format allows, tells ours from others. */
#define HEADER_BYTES 320
#define START "\x93NUMPY\x01\x00\x36\x01"

static void header(const tr_image_info *info, tr_text *out, tr_sample_layout *layout)
{
    (void)layout;
    static const char *const types[] = {"|u1", "<u2", "<f4", "<f8"};
    tr_text_append_bytes(out, START, sizeof START - 1);
    tr_text_printf(out, "{'descr': '%s', 'fortran_order': False, 'shape': (%u, %u), }",
                   types[info->sample], info->height, info->width);
    tr_text_printf(out, "%*s\n", HEADER_BYTES - 1 - (int)out->length, "");
}

static bool is_own(const tr_head *head)
{
    return tr_head_has(head, 0, START) && head->bytes[128] == ' ' && head->bytes[129] == ' ';
}

const tr_image_writer tr_npy_writer = {"npy", header, is_own};
