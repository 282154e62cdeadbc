#include "app/frames/glance.h"

/* Of a folder's newest files, this many may be unfinished before the look gives up. */
#define MOST_TRIES 3

/* Of files written at the same instant, the last in natural order. */
static uint32_t find_newest(const tr_sequence *sequence, const char *file)
{
    uint32_t newest = 0;
    for (uint32_t i = 1; i < sequence->count; i++)
        if (file ? g_str_equal(sequence->files[i].path, file)
                 : sequence->files[i].stamp.changed_ns >= sequence->files[newest].stamp.changed_ns)
            newest = i;
    return newest;
}

/* A stack that has grown shows its latest frame, and any other keeps its place. */
static uint32_t frame_to_show(tr_glance *glance, tr_sequence *sequence, uint32_t file)
{
    if (!glance->file || glance->shown_frame + 1 >= glance->shown_frames)
        return TR_LAST_FRAME;
    const uint32_t frames = tr_sequence_count_frames(sequence, file, &glance->progress);
    return frames == glance->shown_frames ? glance->shown_frame : TR_LAST_FRAME;
}

static tr_sight read_newest(tr_glance *glance, tr_sequence *sequence, uint32_t file,
                            tr_error *error)
{
    tr_document *document = &glance->document;
    tr_document_clear(document);
    const bool read = tr_document_read(document, sequence,
                                       (tr_place){file, frame_to_show(glance, sequence, file)},
                                       &glance->progress, error);
    /* If another file was renamed into its place, the one that was read was whole all the same. */
    const tr_stamp after = tr_stamp_of(document->path);
    if (!tr_stamp_equal(after, document->stamp) && (!read || after.inode == document->stamp.inode))
        return TR_SAW_CHANGE;
    return read ? TR_SAW_IMAGE : TR_SAW_UNFINISHED;
}

/* While the newest file of a folder is written again, the one before it is no news, even if both
 * were written at the same instant. */
static bool is_news(const tr_glance *glance, const tr_sequence *sequence, tr_stamp newest)
{
    const bool before =
        sequence->count < glance->shown_files && newest.inode != glance->shown.inode;
    if (!glance->file && newest.changed_ns < glance->shown.changed_ns + before)
        return false;
    return !tr_stamp_equal(newest, glance->shown) || sequence->count != glance->shown_files;
}

/* The first try speaks for the look, unless a later one finds an image. */
static bool try_newest(tr_glance *glance, bool first)
{
    tr_error later;
    tr_error *error = first ? &glance->error : &later;
    g_autoptr(tr_sequence) sequence = tr_sequence_new(
        (const char *const *)glance->paths, &glance->options, glance->being_written, error);
    if (!sequence)
        return false;
    const uint32_t file = find_newest(sequence, glance->file);
    const tr_listed_file *newest = &sequence->files[file];
    if (first) {
        glance->newest = newest->stamp;
        glance->newest_name = tr_display_name(newest->path);
    }
    tr_sight sight;
    if (!newest->stamp.changed_ns)
        sight = TR_SAW_NOTHING;
    else if (!is_news(glance, sequence, newest->stamp))
        sight = TR_SAW_NOTHING_NEW;
    else if (g_hash_table_contains(glance->being_written, newest->path) ||
             (first && !glance->trusting && !tr_stamp_equal(newest->stamp, glance->steady)))
        sight = TR_SAW_CHANGE;
    else
        sight = read_newest(glance, sequence, file, error);
    if (first || sight == TR_SAW_IMAGE)
        glance->sight = sight;
    g_hash_table_add(glance->being_written, g_strdup(newest->path));
    return !glance->file && (sight == TR_SAW_CHANGE || sight == TR_SAW_UNFINISHED);
}

void tr_glance_take(tr_glance *glance)
{
    glance->sight = TR_SAW_NOTHING;
    for (int tries = 0; tries < MOST_TRIES && try_newest(glance, tries == 0);)
        tries++;
    if (glance->file && g_file_test(glance->file, G_FILE_TEST_IS_DIR))
        glance->sight = TR_SAW_FOLDER;
    else if (glance->sight == TR_SAW_NOTHING_NEW && glance->on_screen &&
             !tr_stamp_of(glance->on_screen).changed_ns)
        glance->sight = TR_SAW_LOSS;
}

void tr_glance_free(tr_glance *glance)
{
    g_strfreev(glance->paths);
    g_free(glance->file);
    g_free(glance->on_screen);
    g_hash_table_unref(glance->being_written);
    tr_document_clear(&glance->document);
    g_free(glance->newest_name);
    g_free(glance);
}
