/* Blank lines and comments part frames when they come at equal distances. Others are stray. */
#include "formats/text/matrix.h"

typedef struct {
    const tr_text_layout *layout;
    size_t spacing; /* the lines between any two rows: 1 in a double-spaced file */
    size_t count;   /* of the wider gaps */
    size_t first;   /* the row after the first of them */
} gaps;

static size_t lines_before(const tr_text_layout *layout, size_t row)
{
    return layout->rows[row].number - layout->rows[row - 1].number - 1;
}

static bool follows_gap(const gaps *found, size_t row)
{
    return lines_before(found->layout, row) > found->spacing;
}

static gaps find_gaps(const tr_text_layout *layout)
{
    gaps found = {.layout = layout, .spacing = SIZE_MAX};
    for (size_t row = 1; row < layout->row_count; row++)
        found.spacing = TR_MIN(found.spacing, lines_before(layout, row));
    for (size_t row = 1; row < layout->row_count; row++)
        if (follows_gap(&found, row) && found.count++ == 0)
            found.first = row;
    return found;
}

/* Whether a gap comes after every `height` rows, and fewer come elsewhere. */
static bool recur_every(const gaps *found, size_t height)
{
    size_t regular = 0;
    for (size_t row = height; row < found->layout->row_count; row += height, regular++)
        if (!follows_gap(found, row))
            return false;
    return 2 * regular > found->count;
}

/* A single blank line may lie halfway by chance. A wider gap, a comment, or the same blank line
 * after the second half as well is there on purpose. */
static bool halves_are_frames(const gaps *found)
{
    const tr_text_layout *layout = found->layout;
    const tr_span before = layout->rows[found->first - 1].text;
    const size_t bytes = (size_t)(layout->rows[found->first].text.start - before.end);
    const char *after = layout->rows[layout->row_count - 1].text.end;
    return lines_before(layout, found->first) > found->spacing + 1 ||
           memchr(before.end, '#', bytes) || memchr(before.end, '%', bytes) ||
           (strlen(after) == bytes && memcmp(after, before.end, bytes) == 0);
}

bool tr_split_frames(tr_matrix *matrix, const tr_text_layout *layout, tr_error *error)
{
    const gaps found = find_gaps(layout);
    const size_t rows = layout->row_count;
    if (found.count == 0)
        return true;
    for (size_t height = 2; 2 * height <= rows; height++) {
        if (!recur_every(&found, height))
            continue;
        if (rows % height != 0)
            return tr_fail(error, TR_ERROR_INPUT,
                           "line %zu starts a frame of %zu rows where the others have %zu, so the "
                           "file may be cut off; if it is one image, delete the blank lines",
                           layout->rows[rows - rows % height].number, rows % height, height);
        if (rows == 2 * height && !halves_are_frames(&found))
            return tr_fail(error, TR_ERROR_INPUT,
                           "line %zu is blank and halves the rows, which may be one image or two "
                           "frames; delete it for one image, or add a second for two frames",
                           layout->rows[height].number - 1);
        matrix->height = height;
        matrix->frames = rows / height;
        tr_image_info_add_note(&matrix->info, "frames parted by blank lines or comments");
        return true;
    }
    tr_image_info_add_note(&matrix->info, "blank lines or comments between rows skipped");
    return true;
}
