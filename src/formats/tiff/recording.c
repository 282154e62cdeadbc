/* A BigTIFF in the host's byte order: each frame's directory, and then its samples in one strip.
 * libtiff cannot give the first directory its description once other directories follow it. */
#include "formats/tiff/recording.h"

#include "base/atomic_file.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/common/colour.h"
#include "formats/common/samples.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <tiff.h>
#include <unistd.h>

#define HEADER_BYTES 16
#define FIRST_LINK 8
#define DIRECTORY_BYTES 320
#define ENTRY_BYTES 20
#define DESCRIPTION_ENTRY 5

struct tr_tiff_recording {
    char *path;
    int descriptor;
    tr_image_info first;
    int64_t *times_ns;
    uint32_t count;
    uint64_t length; /* up to the end of the last whole frame */
    uint64_t link;   /* where the next directory's offset goes */
};

typedef struct {
    uint8_t bytes[DIRECTORY_BYTES];
    uint64_t count;
} directory;

tr_tiff_recording *tr_tiff_recording_open(const char *path, tr_error *error)
{
    tr_tiff_recording *self = tr_alloc(1, sizeof *self, error);
    if (self && (self->path = tr_copy_string(path, error))) {
        self->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        self->length = HEADER_BYTES;
        self->link = FIRST_LINK;
        if (self->descriptor >= 0)
            return self;
        if (errno == EEXIST)
            tr_error_set(error, TR_ERROR_IO, "a recording replaces no file; choose a new name");
        else
            tr_error_set_errno(error, "cannot write");
        free(self->path);
    }
    free(self);
    return NULL;
}

static bool write_at(const tr_tiff_recording *self, uint64_t offset, const void *bytes,
                     size_t length, tr_error *error)
{
    return (lseek(self->descriptor, (off_t)offset, SEEK_SET) >= 0 ||
            tr_fail_errno(error, "cannot write")) &&
           tr_write_all(self->descriptor, bytes, length, error);
}

/* The values take no more than the eight bytes that an entry has for them. */
static void add_entry(directory *to, uint16_t tag, uint16_t type, uint64_t count,
                      const void *values, size_t length)
{
    uint8_t *entry = to->bytes + sizeof to->count + ENTRY_BYTES * to->count++;
    memcpy(entry, &tag, 2);
    memcpy(entry + 2, &type, 2);
    memcpy(entry + 4, &count, 8);
    memcpy(entry + 12, values, length);
    memcpy(to->bytes, &to->count, sizeof to->count);
}

static void add_shorts(directory *to, uint16_t tag, uint32_t count, uint32_t value)
{
    const uint16_t values[] = {(uint16_t)value, (uint16_t)value, (uint16_t)value};
    add_entry(to, tag, TIFF_SHORT, count, values, count * sizeof *values);
}

static directory directory_of(const tr_image_info *info, uint64_t start, uint64_t bytes)
{
    directory made = {0};
    add_entry(&made, TIFFTAG_IMAGEWIDTH, TIFF_LONG, 1, &info->width, 4);
    add_entry(&made, TIFFTAG_IMAGELENGTH, TIFF_LONG, 1, &info->height, 4);
    add_shorts(&made, TIFFTAG_BITSPERSAMPLE, info->channels, 8 * tr_sample_size(info->sample));
    add_shorts(&made, TIFFTAG_COMPRESSION, 1, COMPRESSION_NONE);
    add_shorts(&made, TIFFTAG_PHOTOMETRIC, 1,
               info->mosaic         ? PHOTOMETRIC_CFA
               : info->channels > 1 ? PHOTOMETRIC_RGB
                                    : PHOTOMETRIC_MINISBLACK);
    if (start == HEADER_BYTES + DIRECTORY_BYTES)
        add_entry(&made, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, 1, "", 1);
    add_entry(&made, TIFFTAG_STRIPOFFSETS, TIFF_LONG8, 1, &start, 8);
    add_shorts(&made, TIFFTAG_SAMPLESPERPIXEL, 1, info->channels);
    add_entry(&made, TIFFTAG_ROWSPERSTRIP, TIFF_LONG, 1, &info->height, 4);
    add_entry(&made, TIFFTAG_STRIPBYTECOUNTS, TIFF_LONG8, 1, &bytes, 8);
    if (info->mosaic) {
        uint8_t filters[4];
        for (uint32_t i = 0; i < sizeof filters; i++)
            filters[i] = tr_mosaic_colour(info->mosaic, i % 2, i / 2);
        add_shorts(&made, TIFFTAG_CFAREPEATPATTERNDIM, 2, 2);
        add_entry(&made, TIFFTAG_CFAPATTERN, TIFF_BYTE, 4, filters, sizeof filters);
    }
    if (info->transfer.narrow_range) {
        /* Six fractions do not fit in an entry, so they fill the end of the directory's bytes. */
        uint32_t levels[12];
        for (size_t i = 0; i < TR_COUNT(levels); i++)
            levels[i] = i % 2 ? 1 : i % 4 ? TR_NARROW_WHITE : TR_NARROW_BLACK;
        memcpy(made.bytes + DIRECTORY_BYTES - sizeof levels, levels, sizeof levels);
        add_entry(&made, TIFFTAG_REFERENCEBLACKWHITE, TIFF_RATIONAL, 6,
                  &(uint64_t){start - sizeof levels}, 8);
    }
    return made;
}

static bool write_header(const tr_tiff_recording *self, tr_error *error)
{
    const uint16_t header[HEADER_BYTES / 2] = {
        TR_HOST_IS_BIG_ENDIAN ? TIFF_BIGENDIAN : TIFF_LITTLEENDIAN, TIFF_VERSION_BIG, 8};
    return write_at(self, 0, header, sizeof header, error);
}

bool tr_tiff_recording_add(tr_tiff_recording *self, const tr_image *frame, int64_t time_ns,
                           tr_error *error)
{
    const tr_image_info *info = &frame->info;
    if (self->count == 0)
        self->first = *info;
    /* A camera's notes name its pixel format, its exposure and its gain. */
    if (info->width != self->first.width || info->height != self->first.height ||
        strcmp(info->notes, self->first.notes) != 0)
        return tr_fail(error, TR_ERROR_INPUT, "the camera's settings have changed");
    const uint64_t bytes = (uint64_t)frame->row_bytes * info->height;
    const uint64_t start = self->length + DIRECTORY_BYTES;
    const directory made = directory_of(info, start, bytes);
    if (!tr_grow(&self->times_ns, self->count, sizeof *self->times_ns, error) ||
        (self->count == 0 && !write_header(self, error)) ||
        !write_at(self, self->length, made.bytes, sizeof made.bytes, error) ||
        !write_at(self, start, frame->pixels, bytes, error) ||
        !write_at(self, self->link, &self->length, sizeof self->length, error))
        return false;
    self->times_ns[self->count++] = time_ns;
    self->link = self->length + sizeof made.count + ENTRY_BYTES * made.count;
    self->length = tr_round_up(start + bytes, 8);
    return true;
}

/* The notes are our own words, and need no escaping. */
static void describe(const tr_tiff_recording *self, tr_text *out)
{
    const tr_image_info *info = &self->first;
    char time[TR_TIME_SIZE], digits[TR_NUMBER_SIZE];
    tr_text_printf(out,
                   "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                   "<OME xmlns=\"http://www.openmicroscopy.org/Schemas/OME/2016-06\" "
                   "Creator=\"Transect " TR_VERSION "\"><Image ID=\"Image:0\">"
                   "<AcquisitionDate>%s</AcquisitionDate><Description>%s</Description>"
                   "<Pixels ID=\"Pixels:0\" DimensionOrder=\"XYCZT\" Type=\"uint%zu\" "
                   "SignificantBits=\"%u\" SizeX=\"%u\" SizeY=\"%u\" SizeC=\"%u\" SizeZ=\"1\" "
                   "SizeT=\"%u\" Interleaved=\"%s\">"
                   "<Channel ID=\"Channel:0:0\" SamplesPerPixel=\"%u\"/>"
                   "<TiffData IFD=\"0\" PlaneCount=\"%u\"/>\n",
                   tr_format_time(self->times_ns[0], time), info->notes,
                   8 * tr_sample_size(info->sample), info->bits, info->width, info->height,
                   info->channels, self->count, info->channels > 1 ? "true" : "false",
                   info->channels, self->count);
    for (uint32_t i = 0; i < self->count; i++) {
        const int64_t since_us = (self->times_ns[i] - self->times_ns[0]) / 1000;
        tr_text_printf(out, "<Plane TheC=\"0\" TheZ=\"0\" TheT=\"%u\" DeltaT=\"%s\"", i,
                       tr_format_double((double)since_us / 1e6, digits));
        if (info->exposure.time_s > 0)
            tr_text_printf(out, " ExposureTime=\"%s\"",
                           tr_format_double(info->exposure.time_s, digits));
        tr_text_append(out, "/>\n");
    }
    tr_text_append(out, "</Pixels></Image></OME>");
}

static bool write_description(const tr_tiff_recording *self, tr_error *error)
{
    tr_text text = {0};
    describe(self, &text);
    const uint64_t count_and_offset[] = {text.length + 1, self->length};
    const bool done = tr_text_ok(&text, error) &&
                      write_at(self, self->length, text.data, text.length + 1, error) &&
                      write_at(self, HEADER_BYTES + 8 + ENTRY_BYTES * DESCRIPTION_ENTRY + 4,
                               count_and_offset, sizeof count_and_offset, error);
    tr_text_clear(&text);
    return done;
}

bool tr_tiff_recording_close(tr_tiff_recording *self, tr_error *error)
{
    /* On a full disk, the frame that did not fit makes room for the times. */
    const bool done = self->count == 0 ||
                      ((ftruncate(self->descriptor, (off_t)self->length) == 0 ||
                        tr_fail_errno(error, "cannot write")) &&
                       write_description(self, error) &&
                       (fsync(self->descriptor) == 0 || tr_fail_errno(error, "cannot write")));
    if (self->count == 0)
        unlink(self->path);
    close(self->descriptor);
    free(self->times_ns);
    free(self->path);
    free(self);
    return done;
}
