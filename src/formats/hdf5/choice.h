/* Which dataset of a file is the image. */
#pragma once

#include "formats/hdf5/library.h"

/* An Eiger's master file has its frames in data_000001, data_000002 and so on. */
#define TR_H5_PART_NAME "data_%06u"

typedef struct {
    char group[TR_H5_NAME_SIZE]; /* from the root */
    char name[TR_H5_NAME_SIZE];  /* within the group */
    bool is_series;              /* `name` is the first of an Eiger's parts */
} tr_h5_choice;

/* `wanted` is a dataset, a group to look in, or empty for the whole file. */
bool tr_h5_choose(hid_t file, const char *wanted, tr_h5_choice *choice, tr_error *error);

/* The dataset's path, or the group's for a series: what --dataset takes. */
typedef struct {
    char text[2 * TR_H5_NAME_SIZE];
} tr_h5_path;

tr_h5_path tr_h5_choice_path(const tr_h5_choice *choice);
