/* Tells a table that Transect wrote from any other file, which a new table must not replace. */
#pragma once

typedef enum {
    /* Nothing, an empty file, a pipe, a device, or one of our own tables in any format and with any
     * delimiter. */
    TR_TABLE_REPLACEABLE,
    /* A log, or the table of a live run. Its frames may be gone, so it cannot be made again. */
    TR_TABLE_LOG,
    /* Anything else, which includes a file that cannot be read. */
    TR_TABLE_FOREIGN,
} tr_table_kind;

/* Of what `path` leads to. */
tr_table_kind tr_table_kind_of(const char *path);
