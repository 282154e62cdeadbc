#include "app/state/sequence.h"

#include "sources/suffixes.h"

#include <glib/gi18n.h>

#include <dirent.h>
#include <sys/stat.h>

#define NO_FILE UINT32_MAX

char *tr_display_name(const char *path)
{
    return g_str_equal(path, "-") ? g_strdup(_("standard input"))
                                  : g_filename_display_basename(path);
}

tr_stamp tr_stamp_of(const char *path)
{
    struct stat status;
    if (g_str_equal(path, "-") || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (tr_stamp){0};
    /* Unlike the time of modification, this one also moves when a file is renamed into place. */
    return (tr_stamp){status.st_ino, (uint64_t)status.st_size,
                      status.st_ctim.tv_sec * INT64_C(1000000000) + status.st_ctim.tv_nsec};
}

static void add_matching(GArray *files, DIR *listing, const char *folder, const char *suffixes,
                         GHashTable *left_out)
{
    rewinddir(listing);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] == '.' || !tr_has_suffix(entry->d_name, suffixes))
            continue;
        tr_listed_file file = {.path = g_build_filename(folder, entry->d_name, NULL)};
        file.stamp = tr_stamp_of(file.path);
        if (file.stamp.changed_ns && !(left_out && g_hash_table_contains(left_out, file.path)))
            g_array_append_val(files, file);
        else
            g_free(file.path);
    }
}

/* Tables among images are more likely what was exported from them than frames. */
static bool add_folder(GArray *files, const char *folder, const tr_load_options *options,
                       GHashTable *left_out, tr_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return tr_fail_errno(error, NULL);
    const guint before = files->len;
    const bool raw = options->raw.width > 0;
    add_matching(files, listing, folder, raw ? TR_DUMP_SUFFIXES : TR_IMAGE_SUFFIXES, left_out);
    if (files->len == before && !raw)
        add_matching(files, listing, folder, TR_MATRIX_SUFFIXES, left_out);
    closedir(listing);
    return true;
}

typedef struct {
    char *key;
    tr_listed_file file;
} keyed_file;

static int compare_keys(const void *first, const void *second)
{
    const keyed_file *a = first, *b = second;
    const int order = strcmp(a->key, b->key);
    return order ? order : strcmp(a->file.path, b->file.path);
}

static void sort_naturally(tr_listed_file *files, uint32_t count)
{
    g_autofree keyed_file *keyed = g_new(keyed_file, count);
    for (uint32_t i = 0; i < count; i++) {
        g_autofree char *shown = g_filename_display_name(files[i].path);
        g_autofree char *folded = g_utf8_casefold(shown, -1);
        keyed[i] = (keyed_file){g_utf8_collate_key_for_filename(folded, -1), files[i]};
    }
    qsort(keyed, count, sizeof *keyed, compare_keys);
    for (uint32_t i = 0; i < count; i++) {
        files[i] = keyed[i].file;
        g_free(keyed[i].key);
    }
}

tr_sequence *tr_sequence_new(const char *const *paths, const tr_load_options *options,
                             GHashTable *left_out, tr_error *error)
{
    g_autoptr(tr_sequence) sequence = g_atomic_rc_box_new0(tr_sequence);
    g_mutex_init(&sequence->lock);
    sequence->options = *options;
    sequence->source_file = NO_FILE;
    GArray *files = g_array_new(FALSE, FALSE, sizeof(tr_listed_file));
    bool listed = true;
    for (const char *const *path = paths; listed && *path; path++)
        if (!g_str_equal(*path, "-") && g_file_test(*path, G_FILE_TEST_IS_DIR)) {
            listed = add_folder(files, *path, options, left_out, error);
            sequence->folder = paths[1] ? NULL : g_strdup(*path);
        } else {
            g_array_append_vals(files, &(tr_listed_file){g_strdup(*path), tr_stamp_of(*path)}, 1);
        }
    sequence->count = files->len;
    sequence->files = (void *)g_array_free(files, FALSE);
    if (listed && sequence->count == 0)
        listed = tr_fail(error, TR_ERROR_INPUT, "%s", _("there are no images in this folder"));
    if (!listed)
        return NULL;
    sort_naturally(sequence->files, sequence->count);
    return g_steal_pointer(&sequence);
}

tr_sequence *tr_sequence_ref(tr_sequence *sequence)
{
    return sequence ? g_atomic_rc_box_acquire(sequence) : NULL;
}

static void clear(gpointer data)
{
    tr_sequence *sequence = data;
    tr_source_close(sequence->source);
    g_mutex_clear(&sequence->lock);
    for (uint32_t i = 0; i < sequence->count; i++)
        g_free(sequence->files[i].path);
    g_free(sequence->files);
    g_free(sequence->folder);
}

void tr_sequence_unref(tr_sequence *sequence)
{
    if (sequence)
        g_atomic_rc_box_release_full(sequence, clear);
}

uint32_t tr_sequence_shared_start(const tr_sequence *a, const tr_sequence *b)
{
    uint32_t i = 0;
    while (i < a->count && i < b->count && g_str_equal(a->files[i].path, b->files[i].path) &&
           tr_stamp_equal(a->files[i].stamp, b->files[i].stamp))
        i++;
    return i;
}

typedef struct {
    tr_source *source;
    uint32_t file;
    tr_stamp stamp;
    bool kept; /* it is the sequence's own, and the lock is held */
} loan;

/* A file that has vanished can still be read through the source that has it open. */
static loan borrow(tr_sequence *sequence, uint32_t file, tr_progress *progress, tr_error *error)
{
    const char *path = sequence->files[file].path;
    const tr_stamp stamp = tr_stamp_of(path);
    if (sequence->source_file == file) {
        g_mutex_lock(&sequence->lock);
        if (sequence->source_file == file &&
            (!stamp.changed_ns || tr_stamp_equal(stamp, sequence->source_stamp)))
            return (loan){sequence->source, file, stamp, true};
        g_mutex_unlock(&sequence->lock);
    }
    return (loan){tr_source_open(path, &sequence->options, progress, error), file, stamp, false};
}

static void give_back(tr_sequence *sequence, loan lent)
{
    if (!lent.kept && lent.source && tr_source_frame_count(lent.source) > 1) {
        g_mutex_lock(&sequence->lock);
        tr_source_close(sequence->source);
        sequence->source = lent.source;
        sequence->source_file = lent.file;
        sequence->source_stamp = lent.stamp;
        lent.kept = true;
    }
    if (lent.kept)
        g_mutex_unlock(&sequence->lock);
    else
        tr_source_close(lent.source);
}

bool tr_sequence_read(tr_sequence *sequence, tr_place place, tr_progress *progress,
                      tr_frame_read *read, tr_error *error)
{
    const loan lent = borrow(sequence, place.file, progress, error);
    *read = (tr_frame_read){.frame = place.frame, .stamp = lent.stamp};
    if (lent.source) {
        read->format = tr_source_format(lent.source);
        read->frame_count = tr_source_frame_count(lent.source);
        read->frame = place.frame == TR_LAST_FRAME ? read->frame_count - 1 : place.frame;
        read->image = tr_source_read(lent.source, read->frame, progress, error);
        const char *warning = tr_source_warning(lent.source);
        g_strlcpy(read->warning, warning ? warning : "", sizeof read->warning);
    }
    give_back(sequence, lent);
    return read->image != NULL;
}

uint32_t tr_sequence_count_frames(tr_sequence *sequence, uint32_t file, tr_progress *progress)
{
    tr_error unused;
    const loan lent = borrow(sequence, file, progress, &unused);
    const uint32_t count = lent.source ? tr_source_frame_count(lent.source) : 0;
    give_back(sequence, lent);
    return count;
}
