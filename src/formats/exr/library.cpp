#include "formats/exr/library.h"

#include <ImfChannelList.h>
#include <ImfDoubleAttribute.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace
{

/* The model's limit on a side, which here stops a header from claiming memory for its tables. */
constexpr int largest_side = 1 << 20;

class stream : public Imf::IStream
{
  public:
    explicit stream(const tr_exr_file *source) : Imf::IStream(""), file(source)
    {
    }

    bool read(char bytes[], int length) override
    {
        require(length >= 0 && file->read(file->context, position, bytes, size_t(length)));
        position += uint64_t(length);
        return true;
    }

    uint64_t tellg() override
    {
        return position;
    }

    void seekg(uint64_t offset) override
    {
        position = offset;
    }

    void require(bool callback_succeeded)
    {
        stopped = stopped || !callback_succeeded;
        if (stopped)
            throw std::runtime_error("stopped");
    }

    bool stopped = false;

  private:
    const tr_exr_file *file;
    uint64_t position = 0;
};

template <typename Work> bool guarded(const tr_exr_file *file, Work work)
{
    static const bool limited = (Imf::Header::setMaxImageSize(largest_side, largest_side),
                                 Imf::Header::setMaxTileSize(largest_side, largest_side), true);
    stream input(file);
    try {
        work(input);
        return limited && !input.stopped;
    } catch (const std::exception &thrown) {
        if (!input.stopped)
            file->failed(file->context, dynamic_cast<const std::bad_alloc *>(&thrown) != nullptr,
                         thrown.what());
        return false;
    }
}

/* It reads on the caller's thread, and does not guess where the chunks of a broken file are. */
struct parts_of : Imf::MultiPartInputFile {
    explicit parts_of(stream &input) : Imf::MultiPartInputFile(input, 0, false)
    {
    }
};

tr_exr_part describe(const Imf::Header &header, int index)
{
    const Imath::Box2i window = header.dataWindow();
    tr_exr_part part = {};
    part.index = index;
    part.left = window.min.x;
    part.top = window.min.y;
    part.right = window.max.x;
    part.bottom = window.max.y;
    /* The chunks of every other compression divide 32 rows. */
    part.chunk_rows = header.hasTileDescription() ? header.tileDescription().ySize
                      : header.compression() == Imf::DWAB_COMPRESSION ? 256
                                                                      : 32;
    part.is_deep = header.hasType() && Imf::isDeepData(header.type());
    part.has_chromaticities = Imf::hasChromaticities(header);
    if (part.has_chromaticities) {
        const Imf::Chromaticities &all = Imf::chromaticities(header);
        float *next = part.chromaticities;
        for (const Imath::V2f &each : {all.red, all.green, all.blue, all.white}) {
            *next++ = each.x;
            *next++ = each.y;
        }
    }
    part.white_luminance = Imf::hasWhiteLuminance(header) ? Imf::whiteLuminance(header) : 0;
    return part;
}

template <typename Value> const Value *value_of(const Imf::Attribute &attribute)
{
    const auto *typed = dynamic_cast<const Imf::TypedAttribute<Value> *>(&attribute);
    return typed ? &typed->value() : nullptr;
}

std::vector<double> numbers_of(const Imf::Attribute &attribute)
{
    if (const auto *number = value_of<int>(attribute))
        return {double(*number)};
    if (const auto *number = value_of<float>(attribute))
        return {*number};
    if (const auto *number = value_of<double>(attribute))
        return {*number};
    if (const auto *point = value_of<Imath::V2f>(attribute))
        return {point->x, point->y};
    if (const auto *box = value_of<Imath::Box2i>(attribute))
        return {double(box->min.x), double(box->min.y), double(box->max.x), double(box->max.y)};
    if (const auto *all = value_of<Imf::Chromaticities>(attribute))
        return {all->red.x,  all->red.y,  all->green.x, all->green.y,
                all->blue.x, all->blue.y, all->white.x, all->white.y};
    if (const auto *compression = value_of<Imf::Compression>(attribute))
        return {double(*compression)};
    return {};
}

template <typename Number> Number number_at(stream &input, uint64_t offset)
{
    Number number;
    input.seekg(offset);
    Imf::Xdr::read<Imf::StreamIO>(input, number);
    return number;
}

/* The table of offsets lies between the header and where opening the file leaves the stream. */
void check_row_offsets(stream &input, const parts_of &parts)
{
    const uint64_t end = input.tellg();
    int version = parts.version();
    input.seekg(8);
    Imf::Header().readFrom(input, version);
    std::vector<uint64_t> offsets;
    while (input.tellg() < end)
        offsets.push_back(number_at<uint64_t>(input, input.tellg()));
    if (parts.header(0).lineOrder() == Imf::DECREASING_Y)
        std::reverse(offsets.begin(), offsets.end());
    /* A chunk holds its first row's number, the length of its data, and the data. */
    for (size_t i = 1; i < offsets.size(); i++)
        if (offsets[i] != offsets[i - 1] + 8 + number_at<uint32_t>(input, offsets[i - 1] + 4))
            throw std::runtime_error("its rows are not where its table says");
}

void read_channels(stream &input, const tr_exr_image *image, const Imath::Box2i &band,
                   char *samples)
{
    parts_of parts(input);
    Imf::InputPart part(parts, image->part.index);
    if (part.header().dataWindow().min.x != band.min.x ||
        part.header().dataWindow().max.x != band.max.x)
        throw std::runtime_error("its size has changed");
    const size_t pixel = image->channels * sizeof(float);
    Imf::FrameBuffer slices;
    for (uint32_t i = 0; i < image->channels; i++)
        slices.insert(image->names[i], Imf::Slice::Make(image->as_integers ? Imf::UINT : Imf::FLOAT,
                                                        samples + i * sizeof(float), band, pixel,
                                                        pixel * size_t(band.size().x + 1)));
    part.setFrameBuffer(slices);
    part.readPixels(band.min.y, band.max.y);
}

/* Luminance-chroma is defined for halves alone, so nothing is lost to them. */
void read_chroma(stream &input, const tr_exr_image *image, const Imath::Box2i &band, float *samples)
{
    Imf::RgbaInputFile file(input, image->chroma_layer, 0);
    if (file.dataWindow().min.x != band.min.x || file.dataWindow().max.x != band.max.x)
        throw std::runtime_error("its size has changed");
    std::vector<Imf::Rgba> row(size_t(band.size().x + 1));
    file.setFrameBuffer(row.data() - band.min.x, 1, 0);
    for (int y = band.min.y; y <= band.max.y; y++) {
        file.readPixels(y);
        for (const Imf::Rgba &pixel : row) {
            const float all[] = {pixel.r, pixel.g, pixel.b, pixel.a};
            samples = std::copy_n(all, image->channels, samples);
        }
    }
}

} // namespace

bool tr_exr_check_offsets(const tr_exr_file *file)
{
    return guarded(file, [&](stream &input) {
        const parts_of parts(input);
        if (!Imf::isMultiPart(parts.version()) && parts.header(0).type() == Imf::SCANLINEIMAGE)
            check_row_offsets(input, parts);
    });
}

bool tr_exr_list_channels(const tr_exr_file *file,
                          bool (*visit)(void *context, const tr_exr_channel *channel,
                                        const char *part_name, const char *name))
{
    return guarded(file, [&](stream &input) {
        const parts_of parts(input);
        for (int index = 0; index < parts.parts(); index++) {
            const Imf::Header &header = parts.header(index);
            const char *part_name = parts.parts() > 1 ? header.name().c_str() : "";
            for (auto each = header.channels().begin(); each != header.channels().end(); ++each) {
                const Imf::Channel &stored = each.channel();
                const tr_exr_channel channel = {
                    describe(header, index), stored.type == Imf::HALF ? 16U : 32U,
                    stored.type == Imf::UINT, stored.xSampling != 1 || stored.ySampling != 1};
                input.require(visit(file->context, &channel, part_name, each.name()));
            }
        }
    });
}

bool tr_exr_list_attributes(const tr_exr_file *file, int32_t part,
                            void (*visit)(void *context, const char *name, const char *text,
                                          const double *numbers, size_t count))
{
    return guarded(file, [&](stream &input) {
        const parts_of parts(input);
        for (auto each = parts.header(part).begin(); each != parts.header(part).end(); ++each) {
            const std::vector<double> numbers = numbers_of(each.attribute());
            const auto *text = value_of<std::string>(each.attribute());
            if (text || !numbers.empty())
                visit(file->context, each.name(), text ? text->c_str() : nullptr, numbers.data(),
                      numbers.size());
        }
    });
}

bool tr_exr_read_rows(const tr_exr_file *file, const tr_exr_image *image, uint32_t first,
                      uint32_t count, void *samples)
{
    const int top = image->part.top + int(first);
    const Imath::Box2i band({image->part.left, top}, {image->part.right, top + int(count) - 1});
    return guarded(file, [&](stream &input) {
        if (image->chroma_layer)
            read_chroma(input, image, band, static_cast<float *>(samples));
        else
            read_channels(input, image, band, static_cast<char *>(samples));
    });
}
