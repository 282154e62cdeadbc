/* Writes an OpenEXR file with the library itself, which Debian has no Python binding for.
 * Usage: write-exr FILE (WORD VALUES…)…, with each channel's plane of samples on standard input.
 * "part NAME X Y WIDTH HEIGHT" comes first, and the other words in main() add to that part. */
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledOutputPart.h>

#include <iostream>
#include <list>
#include <vector>

static char *read_plane(const Imath::Box2i &window, size_t pixel_bytes)
{
    static std::list<std::vector<char>> planes;
    planes.emplace_back(size_t(window.size().x + 1) * size_t(window.size().y + 1) * pixel_bytes);
    std::cin.read(planes.back().data(), std::streamsize(planes.back().size()));
    return planes.back().data();
}

/* The plane holds R, G, B and A as halves. */
static void write_chroma(const char *path, const Imf::Header &header)
{
    const Imath::Box2i window = header.dataWindow();
    const int width = window.size().x + 1;
    const auto *pixels = reinterpret_cast<Imf::Rgba *>(read_plane(window, sizeof(Imf::Rgba)));
    Imf::RgbaOutputFile file(path, header, Imf::WRITE_YC);
    file.setYCRounding(10, 10);
    file.setFrameBuffer(pixels - window.min.x - window.min.y * width, 1, size_t(width));
    file.writePixels(window.size().y + 1);
}

static void write_parts(const char *path, const std::vector<Imf::Header> &headers,
                        const std::vector<Imf::FrameBuffer> &slices)
{
    Imf::MultiPartOutputFile file(path, headers.data(), int(headers.size()));
    for (int i = 0; i < file.parts(); i++) {
        if (file.header(i).type() == Imf::TILEDIMAGE) {
            Imf::TiledOutputPart part(file, i);
            part.setFrameBuffer(slices[size_t(i)]);
            part.writeTiles(0, part.numXTiles() - 1, 0, part.numYTiles() - 1);
        } else if (file.header(i).type() == Imf::SCANLINEIMAGE) {
            Imf::OutputPart part(file, i);
            part.setFrameBuffer(slices[size_t(i)]);
            part.writePixels(file.header(i).dataWindow().size().y + 1);
        }
    }
}

int main(int, char **argv)
{
    std::vector<Imf::Header> headers;
    std::vector<Imf::FrameBuffer> slices;
    char **next = argv + 2;
    const auto whole = [&] { return std::stoi(*next++); };
    const auto point = [&] {
        next += 2;
        return Imath::V2f{std::stof(next[-2]), std::stof(next[-1])};
    };
    while (*next) {
        const std::string word = *next++;
        if (word == "part") {
            const char *name = *next++;
            const Imath::V2i corner{whole(), whole()}, last{whole() - 1, whole() - 1};
            headers.emplace_back(Imath::Box2i({0, 0}, {99, 99}),
                                 Imath::Box2i(corner, corner + last));
            headers.back().setName(name);
            headers.back().setType(Imf::SCANLINEIMAGE);
            slices.emplace_back();
        }
        Imf::Header &header = headers.back();
        if (word == "channel") {
            const char *name = *next++;
            const auto type = Imf::PixelType(whole());
            header.channels().insert(name, Imf::Channel(type));
            const char *plane = read_plane(header.dataWindow(), type == Imf::HALF ? 2 : 4);
            slices.back().insert(name, Imf::Slice::Make(type, plane, header.dataWindow()));
        } else if (word == "compression") {
            header.compression() = Imf::Compression(whole());
        } else if (word == "tile") {
            header.setTileDescription({unsigned(whole()), unsigned(whole())});
            header.setType(Imf::TILEDIMAGE);
        } else if (word == "upwards") {
            header.lineOrder() = Imf::DECREASING_Y;
        } else if (word == "deep") {
            header.setType(Imf::DEEPSCANLINE);
            header.compression() = Imf::NO_COMPRESSION;
        } else if (word == "primaries") {
            Imf::addChromaticities(header, {point(), point(), point(), point()});
        } else if (word == "white") {
            Imf::addWhiteLuminance(header, std::stof(*next++));
        } else if (word == "chroma") {
            write_chroma(argv[1], header);
            return 0;
        }
    }
    write_parts(argv[1], headers, slices);
}
