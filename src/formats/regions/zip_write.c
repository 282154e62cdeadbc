#include "formats/regions/zip_write.h"

#include <string.h>
#include <zip.h>

#define NAME_IS_UTF8 (1 << 11)

/* Minizip writes the count in 16 bits, and readers take their largest value to mean more. */
#define MOST_FILES (UINT16_MAX - 1)

/* Minizip goes back to fill in each file's header. */
typedef struct {
    tr_text *bytes;
    size_t at;
} memory_file;

static void *open_memory(void *file, const void *name, int mode)
{
    (void)name;
    (void)mode;
    return file;
}

static uLong write_memory(void *unused, void *stream, const void *bytes, uLong length)
{
    (void)unused;
    memory_file *file = stream;
    const size_t over = TR_MIN(length, file->bytes->length - file->at);
    if (over > 0)
        memcpy(file->bytes->data + file->at, bytes, over);
    tr_text_append_bytes(file->bytes, (const char *)bytes + over, length - over);
    /* Minizip leaks if it is told of a failure, so that is looked for at the end. */
    if (!file->bytes->out_of_memory)
        file->at += length;
    return length;
}

static ZPOS64_T tell_memory(void *unused, void *stream)
{
    (void)unused;
    return ((const memory_file *)stream)->at;
}

static long seek_memory(void *unused, void *stream, ZPOS64_T offset, int origin)
{
    (void)unused;
    memory_file *file = stream;
    if (origin != ZLIB_FILEFUNC_SEEK_SET || offset > file->bytes->length)
        return -1;
    file->at = offset;
    return 0;
}

static int do_nothing(void *unused, void *stream)
{
    (void)unused;
    (void)stream;
    return 0;
}

/* In memory, minizip can fail in no other way. */
static bool fail_memory(tr_error *error)
{
    return tr_text_ok(&(tr_text){.out_of_memory = true}, error);
}

static bool add_file(zipFile zip, const tr_text *name, const tr_text *content, tr_error *error)
{
    if (!tr_text_ok(name, error) || !tr_text_ok(content, error))
        return false;
    if (name->length > UINT16_MAX)
        return tr_fail(error, TR_ERROR_INPUT, "a name in a zip file may have at most %d bytes",
                       UINT16_MAX);
    const zip_fileinfo info = {.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
    return (zipOpenNewFileInZip4(zip, name->data, &info, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                 Z_DEFAULT_COMPRESSION, 0, -MAX_WBITS, DEF_MEM_LEVEL,
                                 Z_DEFAULT_STRATEGY, NULL, 0, 0, NAME_IS_UTF8) == ZIP_OK &&
            zipWriteInFileInZip(zip, content->data, (unsigned)content->length) == ZIP_OK &&
            zipCloseFileInZip(zip) == ZIP_OK) ||
           fail_memory(error);
}

bool tr_zip_write(tr_zip_entry *entry, const void *context, uint32_t count, const char *comment,
                  tr_text *out, tr_error *error)
{
    if (count > MOST_FILES)
        return tr_fail(error, TR_ERROR_INPUT, "a zip may hold at most %d files, and this needs %u",
                       MOST_FILES, count);
    memory_file file = {out, 0};
    zlib_filefunc64_def functions = {.zopen64_file = open_memory,
                                     .zwrite_file = write_memory,
                                     .ztell64_file = tell_memory,
                                     .zseek64_file = seek_memory,
                                     .zclose_file = do_nothing,
                                     .zerror_file = do_nothing,
                                     .opaque = &file};
    zipFile zip = zipOpen2_64("", APPEND_STATUS_CREATE, NULL, &functions);
    if (!zip)
        return fail_memory(error);
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++) {
        tr_text name = {0}, content = {0};
        done = entry(context, i, &name, &content, error) && add_file(zip, &name, &content, error);
        tr_text_clear(&name);
        tr_text_clear(&content);
    }
    const bool closed = zipClose(zip, comment) == ZIP_OK;
    return done && (closed || fail_memory(error)) && tr_text_ok(out, error);
}
