#include "formats/regions/zip.h"

#include "base/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unzip.h>

#define FLAG_ENCRYPTED 1

typedef struct {
    tr_cursor cursor;
    tr_error read_error; /* which minizip has no way to pass on */
    unzFile zip;
    unz_file_info64 entry;
    char name[UINT16_MAX + 1];
} archive;

static void *open_stream(void *self, const void *path, int mode)
{
    (void)path, (void)mode;
    return self;
}

static uLong read_stream(void *self, void *stream, void *bytes, uLong length)
{
    (void)stream;
    archive *file = self;
    return tr_cursor_read(&file->cursor, bytes, length, &file->read_error) ? length : 0;
}

static ZPOS64_T tell_stream(void *self, void *stream)
{
    (void)stream;
    return ((archive *)self)->cursor.position;
}

static long seek_stream(void *self, void *stream, ZPOS64_T offset, int origin)
{
    (void)stream;
    tr_cursor *cursor = &((archive *)self)->cursor;
    cursor->position = offset + (origin == ZLIB_FILEFUNC_SEEK_END   ? cursor->input->length
                                 : origin == ZLIB_FILEFUNC_SEEK_CUR ? cursor->position
                                                                    : 0);
    return 0;
}

/* Serves for closing too, which has nothing to do. */
static int stream_status(void *self, void *stream)
{
    (void)stream;
    return ((archive *)self)->read_error.kind != TR_ERROR_NONE;
}

static bool fail(const archive *file, const char *damage, tr_error *error)
{
    if (file->read_error.kind != TR_ERROR_NONE) {
        *error = file->read_error;
        return false;
    }
    return errno == ENOMEM ? tr_fail(error, TR_ERROR_MEMORY, "out of memory")
                           : tr_fail(error, TR_ERROR_INPUT, "the zip file is %s", damage);
}

static bool unpack(archive *file, uint8_t *bytes, tr_error *error)
{
    const uLong method = file->entry.compression_method;
    if (file->entry.flag & FLAG_ENCRYPTED)
        return tr_fail(error, TR_ERROR_INPUT, "it is encrypted; zip it again without a password");
    if (method != 0 && method != Z_DEFLATED)
        return tr_fail(error, TR_ERROR_INPUT,
                       "its compression (method %lu) is not supported; zip it again with deflate",
                       method);
    errno = 0;
    if (unzOpenCurrentFile(file->zip) != UNZ_OK)
        return fail(file, "damaged: the entry has a bad header", error);
    const int length = (int)file->entry.uncompressed_size;
    const bool is_whole = unzReadCurrentFile(file->zip, bytes, (unsigned)length) == length;
    /* Only closing tells of a wrong checksum. */
    if (unzCloseCurrentFile(file->zip) == UNZ_CRCERROR)
        return fail(file, "damaged: the checksum (CRC) is wrong", error);
    return is_whole || fail(file, "damaged: the entry does not unpack", error);
}

static bool take_entry(archive *file, const tr_zip_reader *reader, tr_error *error)
{
    const size_t length = file->entry.uncompressed_size;
    uint8_t *bytes = tr_alloc(length, 1, error);
    const bool done = bytes && unpack(file, bytes, error) &&
                      reader->take(reader->context, file->name, bytes, length, error);
    free(bytes);
    return done || tr_fail(error, error->kind, "%.200s: %s", file->name, error->message);
}

static bool walk(archive *file, const tr_zip_reader *reader, bool take, tr_error *error)
{
    uint64_t room = reader->most_bytes;
    int status = unzGoToFirstFile(file->zip);
    for (; status == UNZ_OK; status = unzGoToNextFile(file->zip)) {
        if (unzGetCurrentFileInfo64(file->zip, &file->entry, file->name, sizeof file->name, NULL, 0,
                                    NULL, 0) != UNZ_OK)
            break;
        if (!reader->wants(file->name))
            continue;
        if (file->entry.uncompressed_size > room)
            return tr_fail(error, TR_ERROR_INPUT,
                           "the zip file unpacks to more than %" PRIu64 " MiB, which is the limit",
                           reader->most_bytes >> 20);
        room -= file->entry.uncompressed_size;
        if (take && !take_entry(file, reader, error))
            return false;
    }
    return status == UNZ_END_OF_LIST_OF_FILE ||
           fail(file, "damaged: its list of files is bad", error);
}

bool tr_zip_read(const tr_input *input, const tr_zip_reader *reader, tr_error *error)
{
    archive *file = tr_alloc(1, sizeof *file, error);
    if (!file)
        return false;
    file->cursor.input = input;
    zlib_filefunc64_def stream = {.zopen64_file = open_stream,
                                  .zread_file = read_stream,
                                  .ztell64_file = tell_stream,
                                  .zseek64_file = seek_stream,
                                  .zclose_file = stream_status,
                                  .zerror_file = stream_status,
                                  .opaque = file};
    errno = 0;
    file->zip = unzOpen2_64("", &stream);
    const bool done =
        file->zip
            ? walk(file, reader, false, error) && walk(file, reader, true, error)
            : fail(file, "cut off or damaged: the list of files at its end is missing", error);
    if (file->zip)
        unzClose(file->zip);
    free(file);
    return done;
}
