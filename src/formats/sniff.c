#include "formats/sniff.h"

#include "formats/modules.h"
#include "formats/tiff/raw_photo.h"

typedef struct {
    size_t offset;
    const char *magic;
    size_t length;
    const char *what;
    const char *advice;
} foreign_format;

#define AT(offset, magic) offset, magic, sizeof(magic) - 1
#define AS_PNG_OR_TIFF "save it as PNG or TIFF"
#define AS_TIFF "export it as TIFF"
#define REPACK "repack it with `ffmpeg -i FILE -c copy video.mkv`"
#define UNPACK "unpack it first"
#define AS_CSV "save the sheet as CSV"

/* The first match wins. These come before our own formats, because text and TGA take almost
 * anything. */
static const foreign_format foreign_formats[] = {
    {AT(4, "ftyphei"), "a HEIC photo", AS_PNG_OR_TIFF},
    {AT(4, "ftyphev"), "a HEIC photo", AS_PNG_OR_TIFF},
    {AT(4, "ftypmif1"), "a HEIC photo", AS_PNG_OR_TIFF},
    {AT(4, "ftypmsf1"), "a HEIC photo", AS_PNG_OR_TIFF},
    {AT(4, "ftypavi"), "an AVIF image", AS_PNG_OR_TIFF},
    {AT(0, "\0\0\x01\xba"), "an MPEG program stream", REPACK},
    {AT(0, "\x30\x26\xb2\x75"), "a Windows Media video", REPACK},
    {AT(0, "YUV4MPEG2 "), "a Y4M video", REPACK},
    {AT(0, "LUCAM-RECORDER"), "a SER video", "save its frames as FITS or TIFF"},
    {AT(0, "\0\0\0\x0cjP  "), "a JPEG 2000 image", AS_PNG_OR_TIFF},
    {AT(0, "\xff\x4f\xff\x51"), "a JPEG 2000 image", AS_PNG_OR_TIFF},
    {AT(0, "\0\0\0\x0cJXL "), "a JPEG XL image", AS_PNG_OR_TIFF},
    {AT(0, "\xff\x0a"), "a JPEG XL image", AS_PNG_OR_TIFF},
    {AT(0, "II\xbc\x01"), "a JPEG XR image", AS_PNG_OR_TIFF},
    {AT(0, "8BPS"), "a Photoshop document", AS_PNG_OR_TIFF},
    {AT(0, "gimp xcf"), "a GIMP document", AS_PNG_OR_TIFF},
    {AT(0, "DDS |"), "a DDS texture", AS_PNG_OR_TIFF},
    {AT(0, "\xabKTX "), "a KTX texture", AS_PNG_OR_TIFF},
    {AT(0, "qoif"), "a QOI image", AS_PNG_OR_TIFF},
    {AT(0, "\0\0\x01\0"), "a Windows icon", AS_PNG_OR_TIFF},
    {AT(0, "P7\n"), "a PAM image", AS_PNG_OR_TIFF},
    {AT(0, "%PDF-"), "a PDF document", "save the image in it as PNG or TIFF"},
    {AT(0, "%!PS"), "a PostScript document", "save the image in it as PNG or TIFF"},
    {AT(0, "<svg"), "an SVG drawing", AS_PNG_OR_TIFF},
    {AT(0, "<?xml"), "an XML or SVG document", "open an image file instead"},
    {AT(0, "<!DOCTYPE"), "a web page", "download the image itself"},
    {AT(0, "<!doctype"), "a web page", "download the image itself"},
    {AT(0, "<html"), "a web page", "download the image itself"},
    {AT(0, "version https://git-lfs"), "a Git LFS pointer", "fetch the image with git lfs pull"},
    {AT(128, "DICM"), "a DICOM image", AS_TIFF},
    {AT(344, "n+1\0"), "a NIfTI volume", AS_TIFF},
    {AT(0, "NRRD000"), "an NRRD volume", AS_TIFF},
    {AT(208, "MAP \x44"), "an MRC image", AS_TIFF},
    {AT(0, "ZISRAWFILE"), "a Zeiss CZI image", AS_TIFF},
    {AT(0, "\xda\xce\xbe\x0a"), "a Nikon ND2 image", AS_TIFF},
    {AT(0, "XISF0100"), "an XISF image", "save it as FITS or TIFF"},
    {AT(0, "MATLAB "), "a MATLAB file", "save the matrix as TIFF or CSV"},
    {AT(0, "PK\x03\x04"), "a ZIP archive (as .xlsx, .ods and .npz files are)",
     "unpack it, or save the sheet as CSV or the array as .npy"},
    {AT(0, "\xd0\xcf\x11\xe0"), "an Excel workbook or another compound document",
     AS_CSV " or the image as TIFF"},
    {AT(0, "BZh"), "a bzip2 file", UNPACK},
    {AT(0, "\xfd\x37zXZ"), "an xz file", UNPACK},
    {AT(0, "\x28\xb5\x2f\xfd"), "a Zstandard file", UNPACK},
    {AT(0, "7z\xbc\xaf"), "a 7-Zip archive", UNPACK},
    {AT(0, "Rar!"), "a RAR archive", UNPACK},
    {AT(257, "ustar"), "a tar archive", UNPACK},
};

/* TGA and text have no signature, so they come last. */
static const tr_format *const formats[] = {
    &tr_format_tiff, &tr_format_fits,  &tr_format_png,  &tr_format_jpeg,
    &tr_format_gif,  &tr_format_bmp,   &tr_format_hdr,  &tr_format_pnm,
    &tr_format_pfm,  &tr_format_npy,   &tr_format_webp, &tr_format_exr,
    &tr_format_hdf5, &tr_format_video, &tr_format_tga,  &tr_format_text,
};

static const foreign_format *find_foreign(const tr_head *head)
{
    for (size_t i = 0; i < TR_COUNT(foreign_formats); i++) {
        const foreign_format *foreign = &foreign_formats[i];
        if (head->length >= foreign->offset + foreign->length &&
            memcmp(head->bytes + foreign->offset, foreign->magic, foreign->length) == 0)
            return foreign;
    }
    return NULL;
}

static const tr_format *find_own(const tr_head *head)
{
    for (size_t i = 0; i < TR_COUNT(formats); i++)
        if (formats[i]->sniff(head))
            return formats[i];
    return NULL;
}

const tr_format *tr_sniff(const tr_input *input, tr_error *error)
{
    tr_head head = {.length = TR_MIN(input->length, sizeof head.bytes)};
    if (!tr_input_read(input, 0, head.bytes, head.length, error))
        return NULL;
    /* A raw photo may start as a TIFF or an MP4 does. */
    bool is_raw_photo = tr_format_camera_raw.sniff(&head);
    if (!is_raw_photo && tr_format_tiff.sniff(&head) &&
        !tr_tiff_is_raw_photo(input, &is_raw_photo, error))
        return NULL;
    if (is_raw_photo)
        return &tr_format_camera_raw;
    const tr_format *format = find_own(&head);
    const foreign_format *foreign = find_foreign(&head);
    /* A signature far into the file may be no more than the pixels of one of ours. */
    if (format && (!foreign || foreign->offset >= 128))
        return format;
    if (foreign)
        tr_error_set(error, TR_ERROR_INPUT, "this is %s; %s", foreign->what, foreign->advice);
    else if (head.length == 0)
        tr_error_set(error, TR_ERROR_INPUT, "the file is empty");
    else
        tr_error_set(error, TR_ERROR_UNKNOWN_FORMAT,
                     "this is not an image in a known format, or it is cut off or damaged; for a "
                     "dump without a header, give --raw WxH:TYPE");
    return NULL;
}
