#include "formats/modules.h"

#include "base/module.h"

/* Those with no signature but TIFF's are found by tr_tiff_is_raw_photo(). */
static bool sniff_camera_raw(const tr_head *head)
{
    return tr_head_has(head, 4, "ftypcrx") || tr_head_has(head, 0, "II*\0\x10\0\0\0CR") ||
           tr_head_has(head, 6, "HEAPCCDR") || tr_head_has(head, 0, "FUJIFILMCCD-RAW") ||
           tr_head_has(head, 0, "IIRO") || tr_head_has(head, 0, "IIRS") ||
           tr_head_has(head, 0, "MMOR") || tr_head_has(head, 0, "IIU\0") ||
           tr_head_has(head, 0, "\0MRM") ||
           (tr_head_has(head, 8, "IIII") && tr_head_has(head, 13, "waR")) ||
           tr_head_has(head, 8, "MMMMRaw");
}

static bool sniff_exr(const tr_head *head)
{
    return tr_head_has(head, 0, "\x76\x2f\x31\x01");
}

/* A block of the user's own may come first. */
static bool sniff_hdf5(const tr_head *head)
{
    return tr_head_has(head, 0, "\x89HDF\r\n\x1a\n") || tr_head_has(head, 512, "\x89HDF\r\n\x1a\n");
}

/* A QuickTime file need not start by naming its kind. Photos that start as an MP4 does are told
 * apart before this is asked. */
static bool sniff_video(const tr_head *head)
{
    return tr_head_has(head, 4, "ftyp") || tr_head_has(head, 0, "\x1a\x45\xdf\xa3") ||
           (tr_head_has(head, 0, "RIFF") && tr_head_has(head, 8, "AVI ")) ||
           (head->bytes[0] == 0 && tr_head_has(head, 4, "moov")) ||
           tr_head_has(head, 0, "\0\0\0\x08wide");
}

const tr_format tr_format_camera_raw = {.name = "camera-raw", .sniff = sniff_camera_raw};
const tr_format tr_format_exr = {.name = "exr", .sniff = sniff_exr};
const tr_format tr_format_hdf5 = {.name = "hdf5", .sniff = sniff_hdf5};
const tr_format tr_format_video = {.name = "video", .sniff = sniff_video};

const tr_format *tr_format_load(const tr_format *format, tr_error *error)
{
    return format->open ? format : tr_module_load(format->name, "reading this format", error);
}
