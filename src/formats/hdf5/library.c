#include "formats/hdf5/library.h"

#include "base/module.h"

#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define MOST_LINKS 16
/* Room for the chunks that neighbouring frames share, and a prime number of slots for them. */
#define CACHE_BYTES ((size_t)32 << 20)
#define CACHE_SLOTS 10007
/* The library waits twice as long before each new attempt at a record that a writer is changing. */
#define LIVE_READ_ATTEMPTS 28

enum {
    WRITING = 1,
    WRITING_LIVE = 4
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void tr_h5_lock(void)
{
    pthread_mutex_lock(&lock);
    /* The library's exit handler could run while another thread reads. */
    H5dont_atexit();
    /* This setting belongs to the calling thread. */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void tr_h5_unlock(void)
{
    /* Errors left on a thread's stack would leak when the thread ends. */
    H5Eclear2(H5E_DEFAULT);
    pthread_mutex_unlock(&lock);
}

void tr_h5_close(hid_t *id)
{
    if (*id > 0)
        H5Idec_ref(*id);
    *id = H5I_INVALID_HID;
}

static herr_t take_innermost(unsigned depth, const H5E_error2_t *record, void *error)
{
    if (depth == 0 && record->desc)
        tr_error_set(error, TR_ERROR_INPUT, "the HDF5 file is %s: %s",
                     record->min_num == H5E_TRUNCATED ? "cut off" : "damaged or unfinished",
                     record->desc);
    return 0;
}

void tr_h5_set_error(tr_error *error)
{
    tr_error_set(error, TR_ERROR_INPUT, "the HDF5 file is damaged or unfinished");
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, error);
}

bool tr_h5_explain(tr_error *error, const char *format, ...)
{
    const tr_error cause = *error;
    char words[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    return tr_fail(error, cause.kind, "%s: %s", words, cause.message);
}

/* The newest kind of superblock has flags that tell how a writer has the file open. */
static uint8_t writer_flags(const tr_input *input)
{
    uint8_t start[12];
    tr_error ignored;
    return tr_input_read(input, 0, start, sizeof start, &ignored) &&
                   memcmp(start, "\x89HDF", 4) == 0 && start[8] >= 3
               ? start[11]
               : 0;
}

/* `image` is the file's bytes, or NULL if it is to be read from the disk. */
static hid_t open_file(const char *name, const tr_input *input, void *image, tr_error *error)
{
    const uint8_t writer = writer_flags(input);
    /* In its mode for live readers the library does not check a file's length. */
    const bool is_live = !image && writer & WRITING_LIVE;
    if (writer & WRITING && !is_live) {
        tr_error_set(error, TR_ERROR_INPUT,
                     "its writer has not closed it, and does not allow live readers (SWMR); if "
                     "the writer has crashed, run h5clear -s on it");
        return H5I_INVALID_HID;
    }
    const unsigned mode = is_live ? H5F_ACC_SWMR_READ : H5F_ACC_RDONLY;
    TR_H5_LOCAL locking = H5Pcreate(H5P_FILE_ACCESS);
    if (H5Pset_cache(locking, 0, CACHE_SLOTS, CACHE_BYTES, 1) < 0 ||
        (is_live && H5Pset_metadata_read_attempts(locking, LIVE_READ_ATTEMPTS) < 0) ||
        (image && (H5Pset_fapl_core(locking, 1, false) < 0 ||
                   H5Pset_file_image(locking, image, input->length) < 0))) {
        tr_h5_set_error(error);
        return H5I_INVALID_HID;
    }
    TR_H5_LOCAL unlocked = H5Pcopy(locking);
    H5Pset_file_locking(unlocked, false, true);
    const hid_t file = H5Fopen(name, mode, unlocked);
    if (file >= 0)
        return file;
    tr_h5_set_error(error);
    /* To find the length of a virtual dataset without an end, the library opens its sources with
     * locks, and will then not open them without. */
    return H5Fopen(name, mode, locking);
}

hid_t tr_h5_open_input(tr_reader *reader, tr_error *error)
{
    tr_input *input = &reader->input;
    if (input->may_change) {
        /* A live writer rewrites the file's start, in an order that keeps it whole for readers. */
        input->may_change = !(writer_flags(input) & WRITING_LIVE);
        return open_file(reader->path, input, NULL, error);
    }
    /* The input was piped or unpacked. The library tells files in memory apart by their names. */
    char name[PATH_MAX + 32];
    snprintf(name, sizeof name, "%s (copy %p)", reader->path, (void *)reader);
    void *image = tr_alloc(input->length, 1, error);
    const hid_t file = image && tr_input_read(input, 0, image, input->length, error)
                           ? open_file(name, input, image, error)
                           : H5I_INVALID_HID;
    tr_module_free(image);
    return file;
}

static bool is_file_beside(const char *neighbour, const char *name, char path[PATH_MAX])
{
    const char *slash = strrchr(neighbour, '/');
    const int folder = slash ? (int)(slash + 1 - neighbour) : 0;
    struct stat status;
    return snprintf(path, PATH_MAX, "%.*s%s", folder, neighbour, name) < PATH_MAX &&
           stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* As the library does, but never in the working folder, where a file of that name would belong to
 * another measurement. */
static bool find_file(hid_t from, const char *name, char path[PATH_MAX])
{
    char own[PATH_MAX] = "", resolved[PATH_MAX];
    if (name[0] == '/') {
        if (is_file_beside("", name, path))
            return true;
        name = strrchr(name, '/') + 1;
    }
    H5Fget_name(from, own, sizeof own);
    return is_file_beside(own, name, path) ||
           (realpath(own, resolved) && is_file_beside(resolved, name, path));
}

/* NOLINTBEGIN(misc-no-recursion): a link may lead to another, and `links` counts them. */
static hid_t open_path(hid_t from, const char *path, uint32_t *links, tr_error *error);

static hid_t open_in(hid_t from, const char *name, const char *path, uint32_t *links,
                     tr_error *error)
{
    char found[PATH_MAX];
    if (!find_file(from, name, found)) {
        tr_error_set(error, TR_ERROR_INPUT, "the file %s, which it refers to, is missing", name);
        return H5I_INVALID_HID;
    }
    tr_input input;
    TR_H5_LOCAL file = tr_input_open(&input, found, NULL, error)
                           ? open_file(found, &input, NULL, error)
                           : H5I_INVALID_HID;
    tr_input_close(&input);
    const hid_t object = file < 0 ? file : open_path(file, path, links, error);
    if (object < 0)
        tr_h5_explain(error, "in %s", name);
    return object;
}

static hid_t open_link(hid_t group, const char *name, uint32_t *links, tr_error *error)
{
    H5L_info_t link;
    char value[PATH_MAX] = "";
    const char *file = NULL, *path = value;
    hid_t object = H5I_INVALID_HID;
    if (H5Lget_info(group, name, &link, H5P_DEFAULT) < 0 ||
        (link.type == H5L_TYPE_HARD
             ? (object = H5Oopen(group, name, H5P_DEFAULT)) < 0
             : link.u.val_size >= sizeof value ||
                   H5Lget_val(group, name, value, sizeof value - 1, H5P_DEFAULT) < 0 ||
                   (link.type != H5L_TYPE_SOFT &&
                    H5Lunpack_elink_val(value, link.u.val_size, NULL, &file, &path) < 0)))
        tr_h5_set_error(error);
    else if (link.type == H5L_TYPE_HARD)
        return object;
    else if (++*links > MOST_LINKS)
        tr_error_set(error, TR_ERROR_INPUT, "the link %s leads round in a circle", name);
    else
        return file ? open_in(group, file, path, links, error)
                    : open_path(group, path, links, error);
    return H5I_INVALID_HID;
}

static hid_t open_path(hid_t from, const char *path, uint32_t *links, tr_error *error)
{
    hid_t object = H5Oopen(from, path[0] == '/' ? "/" : ".", H5P_DEFAULT);
    if (object < 0)
        tr_h5_set_error(error);
    for (const char *at = path + strspn(path, "/"); object >= 0 && *at; at += strspn(at, "/")) {
        char name[TR_H5_NAME_SIZE];
        const size_t length = strcspn(at, "/");
        snprintf(name, sizeof name, "%.*s", (int)length, at);
        at += length;
        if (strcmp(name, ".") == 0)
            continue;
        TR_H5_LOCAL group = object;
        object = H5I_INVALID_HID;
        if (H5Iget_type(group) != H5I_GROUP || H5Lexists(group, name, H5P_DEFAULT) == 0)
            tr_error_set(error, TR_ERROR_INPUT, "there is no %s", path);
        else
            object = open_link(group, name, links, error);
    }
    return object;
}
/* NOLINTEND(misc-no-recursion) */

hid_t tr_h5_open(hid_t from, const char *path, tr_error *error)
{
    return open_path(from, path, &(uint32_t){0}, error);
}

hid_t tr_h5_open_in(hid_t from, const char *file, const char *path, tr_error *error)
{
    if (strcmp(file, ".") != 0)
        return open_in(from, file, path, &(uint32_t){0}, error);
    TR_H5_LOCAL own = H5Iget_file_id(from);
    return tr_h5_open(own, path, error);
}

bool tr_h5_has(hid_t group, const char *name)
{
    return group > 0 && H5Lexists(group, name, H5P_DEFAULT) > 0;
}

hid_t tr_h5_open_optional(hid_t group, const char *name)
{
    tr_error ignored;
    return group > 0 && name[0] ? tr_h5_open(group, name, &ignored) : H5I_INVALID_HID;
}

bool tr_h5_is_same(hid_t a, hid_t b)
{
    H5O_info_t first, second;
    return a > 0 && b > 0 && H5Oget_info2(a, &first, H5O_INFO_BASIC) >= 0 &&
           H5Oget_info2(b, &second, H5O_INFO_BASIC) >= 0 && first.fileno == second.fileno &&
           first.addr == second.addr;
}

uint64_t tr_h5_live_length(hid_t object)
{
    TR_H5_LOCAL file = H5Iget_file_id(object);
    unsigned intent;
    void *descriptor;
    struct stat status;
    return H5Fget_intent(file, &intent) >= 0 && intent & H5F_ACC_SWMR_READ &&
                   H5Fget_vfd_handle(file, H5P_DEFAULT, &descriptor) >= 0 &&
                   fstat(*(int *)descriptor, &status) == 0
               ? (uint64_t)status.st_size
               : 0;
}
