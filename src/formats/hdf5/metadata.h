/* Attributes and small datasets, as text and numbers. The objects given may be none. */
#pragma once

#include "formats/hdf5/library.h"

/* Empty if there is no such text. The strings of an array are joined by commas. */
typedef struct {
    char text[2 * TR_H5_NAME_SIZE];
} tr_h5_text;

tr_h5_text tr_h5_attribute_text(hid_t object, const char *name);
tr_h5_text tr_h5_field_text(hid_t group, const char *name);

/* Whether the attribute is exactly `count` numbers. */
bool tr_h5_attribute_numbers(hid_t object, const char *name, double *numbers, size_t count);

/* These are NaN unless there is exactly one number, or text that spells one. */
double tr_h5_attribute_number(hid_t object, const char *name);
double tr_h5_field_number(hid_t group, const char *name);

/* The `units` of a group's field. */
tr_h5_text tr_h5_field_unit(hid_t group, const char *name);

/* A whole dataset of numbers, for the caller to free. */
double *tr_h5_read_numbers(hid_t dataset, tr_error *error);

bool tr_h5_is_class(hid_t group, const char *nexus_class);

/* Adds the object's attributes as PATH@NAME. */
void tr_h5_add_attributes(tr_table *header, hid_t object, const char *path);

/* Adds a group's small datasets as PATH/NAME, with their attributes. */
void tr_h5_add_fields(tr_table *header, hid_t group, const char *path);
