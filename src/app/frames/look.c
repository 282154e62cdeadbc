#include "app/frames/look.h"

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
static uint32_t frame_to_show(tr_look *look, tr_sequence *sequence, uint32_t file)
{
    if (!look->file || look->shown_frame + 1 >= look->shown_frames)
        return TR_LAST_FRAME;
    const uint32_t frames = tr_sequence_count_frames(sequence, file, &look->progress);
    return frames == look->shown_frames ? look->shown_frame : TR_LAST_FRAME;
}

static tr_sight read_newest(tr_look *look, tr_sequence *sequence, uint32_t file, tr_error *error)
{
    tr_document *document = &look->document;
    tr_document_clear(document);
    const bool read =
        tr_document_read(document, sequence, (tr_place){file, frame_to_show(look, sequence, file)},
                         &look->progress, error);
    /* If another file was renamed into its place, the one that was read was whole all the same. */
    const tr_stamp after = tr_stamp_of(document->path);
    if (!tr_stamp_equal(after, document->stamp) && (!read || after.inode == document->stamp.inode))
        return TR_SAW_CHANGE;
    return read ? TR_SAW_IMAGE : TR_SAW_UNFINISHED;
}

/* While the newest file of a folder is written again, the one before it is no news. */
static bool is_news(const tr_look *look, const tr_sequence *sequence, tr_stamp newest)
{
    if (!look->file && newest.changed_ns < look->shown.changed_ns)
        return false;
    return !tr_stamp_equal(newest, look->shown) || sequence->count != look->shown_files;
}

/* The first try speaks for the look, unless a later one finds an image. */
static bool try_newest(tr_look *look, bool first)
{
    tr_error later;
    tr_error *error = first ? &look->error : &later;
    g_autoptr(tr_sequence) sequence = tr_sequence_new((const char *const *)look->paths,
                                                      &look->options, look->being_written, error);
    if (!sequence)
        return false;
    const uint32_t file = find_newest(sequence, look->file);
    const tr_listed_file *newest = &sequence->files[file];
    if (first) {
        look->newest = newest->stamp;
        look->newest_name = tr_display_name(newest->path);
    }
    tr_sight sight;
    if (!newest->stamp.changed_ns)
        sight = TR_SAW_NOTHING;
    else if (!is_news(look, sequence, newest->stamp))
        sight = TR_SAW_NOTHING_NEW;
    else if (g_hash_table_contains(look->being_written, newest->path) ||
             (first && !look->trusting && !tr_stamp_equal(newest->stamp, look->steady)))
        sight = TR_SAW_CHANGE;
    else
        sight = read_newest(look, sequence, file, error);
    if (first || sight == TR_SAW_IMAGE)
        look->sight = sight;
    g_hash_table_add(look->being_written, g_strdup(newest->path));
    return !look->file && (sight == TR_SAW_CHANGE || sight == TR_SAW_UNFINISHED);
}

void tr_look_take(tr_look *look)
{
    look->sight = TR_SAW_NOTHING;
    for (int tries = 0; tries < MOST_TRIES && try_newest(look, tries == 0);)
        tries++;
}

void tr_look_free(tr_look *look)
{
    g_strfreev(look->paths);
    g_free(look->file);
    g_hash_table_unref(look->being_written);
    tr_document_clear(&look->document);
    g_free(look->newest_name);
    g_free(look);
}
