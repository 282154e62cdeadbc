/* Tells one state of a file from another, without reading it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t inode;
    uint64_t size;
    int64_t modified_ns;
    int64_t changed_ns; /* also moves when the file is renamed into place */
} tr_stamp;

/* {0} if the file is missing or not a regular one. */
tr_stamp tr_stamp_of(const char *path);

/* The same for a folder, which changes when a file comes, goes or is renamed. */
tr_stamp tr_stamp_of_folder(const char *path);

/* Whether the two differ in no more than the owner, the permissions or the links. */
static inline bool tr_stamp_same_content(tr_stamp a, tr_stamp b)
{
    return a.inode == b.inode && a.size == b.size && a.modified_ns == b.modified_ns;
}

static inline bool tr_stamp_equal(tr_stamp a, tr_stamp b)
{
    return tr_stamp_same_content(a, b) && a.changed_ns == b.changed_ns;
}
