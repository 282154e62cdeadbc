#include "formats/camera_raw/library.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <stdexcept>

namespace
{

constexpr int tag_exposure_time = 0x829a, tag_f_number = 0x829d, type_rational = 5;
constexpr unsigned little_endian = 0x4949;

/* A decoder's bit reader looks this far ahead, at most, of the end of a whole file. */
constexpr uint64_t most_read_ahead = 32;

/* A damaged count in a header would have it read past the end for minutes. */
constexpr uint64_t most_misses_in_header = 100000;

/* LibRaw's own threads take turns at it. */
struct stream : LibRaw_buffer_datastream {
    using LibRaw_buffer_datastream::LibRaw_buffer_datastream;

    int read(void *bytes, size_t size, size_t count) override
    {
        const INT64 start = LibRaw_buffer_datastream::tell();
        const int items = LibRaw_buffer_datastream::read(bytes, size, count);
        const auto got = uint64_t(LibRaw_buffer_datastream::tell() - start);
        delivered += got;
        missing += size * count - got;
        mark();
        if (got < size * count)
            count_miss();
        return items;
    }

    int get_char() override
    {
        const int byte = LibRaw_buffer_datastream::get_char();
        ++(byte < 0 ? missing : delivered);
        run_is_unmarked = true;
        if (byte < 0)
            count_miss();
        return byte;
    }

    int seek(INT64 offset, int whence) override
    {
        finish_run();
        return LibRaw_buffer_datastream::seek(offset, whence);
    }

    /* LibRaw catches this, which it could not do on a decoder's threads. */
    void count_miss()
    {
        if (is_in_header && ++misses > most_misses_in_header)
            throw std::runtime_error("past the end");
    }

    /* Single bytes are too many to mark each. */
    void finish_run()
    {
        if (run_is_unmarked)
            mark();
    }

    void mark()
    {
        furthest = std::max(furthest, uint64_t(LibRaw_buffer_datastream::tell()));
        run_is_unmarked = false;
    }

    void forget()
    {
        delivered = missing = misses = furthest = 0;
        run_is_unmarked = is_in_header = false;
    }

    uint64_t delivered = 0, missing = 0, misses = 0, furthest = 0;
    bool run_is_unmarked = false, is_in_header = false;
};

} // namespace

struct tr_libraw {
    stream input;
    LibRaw raw;
    double time_s = 0, f_number = 0;

    tr_libraw(uint8_t *bytes, size_t length) : input(bytes, length)
    {
    }
};

namespace
{

/* The high bits of a tag say where it is: 0 for EXIF, and from bit 20 for a TIFF directory. */
void take_tag(void *context, int tag, int type, int count, unsigned order, void *, INT64)
{
    auto *library = static_cast<tr_libraw *>(context);
    const int number = tag & 0xfffff;
    uint8_t bytes[8];
    if ((number != tag_exposure_time && number != tag_f_number) || type != type_rational ||
        count != 1 || library->input.read(bytes, 1, sizeof bytes) != sizeof bytes)
        return;
    double parts[2] = {};
    for (int i = 0; i < 8; i++)
        parts[i / 4] = parts[i / 4] * 256 + bytes[order == little_endian ? i ^ 3 : i];
    if (parts[0] > 0 && parts[1] > 0)
        (number == tag_f_number ? library->f_number : library->time_s) = parts[0] / parts[1];
}

void describe(tr_libraw *library, tr_libraw_photo *photo)
{
    LibRaw &raw = library->raw;
    stream &input = library->input;
    const libraw_internal_data_t *inner = raw.get_internal_data_pointer();
    const unpacker_data_t &pixels = inner->unpacker_data;
    const char *decoder = raw.unpack_function_name();
    input.finish_run();
    *photo = {};
    photo->data = &raw.imgdata;
    photo->time_s = library->time_s;
    photo->f_number = library->f_number;
    photo->has_colour_matrix = !inner->internal_output_params.raw_color;
    photo->is_diagonal = raw.is_fuji_rotated() != 0;
    photo->is_float = raw.is_floating_point() != 0;
    photo->is_lossy_dng = decoder && std::strstr(decoder, "lossy_dng");
    photo->is_cut_off =
        input.missing > most_read_ahead ||
        (input.missing > 0 && pixels.data_offset + INT64(pixels.data_size) > input.size());
    photo->is_corrupt = raw.error_count() > 0;
    photo->bytes_read = input.delivered;
    photo->furthest_read = input.furthest;
    input.forget();
}

} // namespace

tr_libraw *tr_libraw_new(uint8_t *bytes, size_t length)
{
    try {
        auto *library = new tr_libraw(bytes, length);
        library->raw.set_exifparser_handler(take_tag, library);
        /* Its own handlers would print to standard error. */
        library->raw.set_dataerror_handler(nullptr, nullptr);
#if !LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 21)
        library->raw.set_memerror_handler(nullptr, nullptr);
#endif
        return library;
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}

void tr_libraw_free(tr_libraw *library)
{
    delete library;
}

int tr_libraw_open(tr_libraw *library, uint32_t shot, tr_libraw_photo *photo)
{
#if LIBRAW_COMPILE_CHECK_VERSION_NOTLESS(0, 21)
    library->raw.imgdata.rawparams.shot_select = shot;
#else
    library->raw.imgdata.params.shot_select = shot;
#endif
    library->input.seek(0, SEEK_SET);
    library->input.is_in_header = true;
    const int status = library->raw.open_datastream(&library->input);
    describe(library, photo);
    return status;
}

int tr_libraw_unpack(tr_libraw *library, tr_libraw_photo *photo)
{
    const int status = library->raw.unpack();
    describe(library, photo);
    /* After a fatal error LibRaw has forgotten where the pixels were. */
    photo->is_cut_off |= status == LIBRAW_IO_ERROR && library->input.eof();
    return status;
}
