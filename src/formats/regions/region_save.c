#include "formats/regions/region_save.h"

#include "base/atomic_file.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/path.h"
#include "formats/common/input.h"
#include "formats/regions/roi_write.h"
#include "formats/regions/zip_write.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

/* The last bytes of both kinds of file, where ImageJ does not look. */
#define MARK "Regions from Transect"
#define MARK_LENGTH (sizeof MARK - 1)

bool tr_check_rois_path(const char *path, tr_error *error)
{
    return tr_has_suffix(path, "roi zip") ||
           tr_fail(error, TR_ERROR_USAGE, "ImageJ opens regions only from a .roi or a .zip file");
}

bool tr_rois_may_replace(const char *path)
{
    if (!tr_holds_data(path))
        return true;
    tr_error unused;
    tr_input input;
    char end[MARK_LENGTH];
    const bool marked =
        tr_input_open(&input, path, NULL, &unused) && input.length > MARK_LENGTH &&
        tr_input_read(&input, input.length - MARK_LENGTH, end, sizeof end, &unused) &&
        memcmp(end, MARK, sizeof end) == 0;
    tr_input_close(&input);
    return marked;
}

/* ImageJ names a region after its entry, so the name cannot be changed to suit the archive. These
 * would be unpacked outside the archive's folder, or be taken for the attributes of macOS. */
static bool suits_entry(const char *name)
{
    for (const char *part = name;; part++) {
        const size_t length = strcspn(part, "/\\");
        if (!part[length])
            return strncmp(part, "._", 2) != 0;
        if (strspn(part, ".") == length)
            return false;
        part += length;
    }
}

static bool encode(const tr_regions *regions, uint32_t index, tr_text *entry, tr_text *content,
                   tr_error *error)
{
    const tr_region *region = &regions->items[index];
    char number[TR_NUMBER_SIZE];
    tr_format_unsigned(index + 1, number);
    const char *name = region->name ? region->name : number;
    if (region->area == 0)
        return tr_fail(error, TR_ERROR_INPUT, "the region '%s' holds no pixel of the image", name);
    if (entry && !suits_entry(name))
        return tr_fail(error, TR_ERROR_INPUT,
                       "'%s' cannot name a file in a zip, so rename that region", name);
    if (entry)
        tr_text_printf(entry, "%s.roi", name);
    return tr_roi_encode(region, name, content, error);
}

static bool encode_entry(const void *regions, uint32_t index, tr_text *name, tr_text *content,
                         tr_error *error)
{
    return encode(regions, index, name, content, error);
}

bool tr_save_rois(const tr_regions *regions, const char *path, tr_error *error)
{
    if (!tr_check_rois_path(path, error))
        return false;
    if (regions->count == 0)
        return tr_fail(error, TR_ERROR_USAGE, "there are no regions to save");
    const bool single = tr_has_suffix(path, "roi");
    if (single && regions->count > 1)
        return tr_fail(error, TR_ERROR_USAGE,
                       "a .roi file holds one region, and there are %u; name a .zip file",
                       regions->count);
    tr_text bytes = {0};
    const bool encoded =
        single ? encode(regions, 0, NULL, &bytes, error)
               : tr_zip_write(encode_entry, regions, regions->count, MARK, &bytes, error);
    if (single)
        tr_text_append(&bytes, MARK);
    const bool done = encoded && tr_text_ok(&bytes, error) &&
                      tr_write_file(path, bytes.data, bytes.length, error);
    tr_text_clear(&bytes);
    return done;
}

bool tr_save_mask(const tr_mask *mask, uint32_t width, uint32_t height, const char *path,
                  tr_error *error)
{
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_GRAY};
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *pixels = tr_alloc((uint64_t)width * height, 1, error);
    uint8_t *bytes = pixels ? tr_alloc(length, 1, error) : NULL;
    for (uint32_t y = 0; bytes && y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            pixels[(size_t)y * width + x] = tr_mask_holds(mask, x, y) ? UINT8_MAX : 0;
    const bool done = bytes &&
                      (png_image_write_to_memory(&png, bytes, &length, 0, pixels, 0, NULL) ||
                       tr_fail(error, TR_ERROR_IO, "cannot make a PNG: %s", png.message)) &&
                      tr_write_file(path, bytes, length, error);
    free(pixels);
    free(bytes);
    return done;
}
