#include "formats/hdf5/metadata.h"

#include "base/module.h"
#include "base/number.h"
#include "formats/hdf5/array.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Anything larger is data, and not a description of it. */
#define MOST_ITEMS 64
#define MOST_TEXT_BYTES 65536

/* An attribute or a small dataset: `count` numbers, or text if that is not NULL. */
typedef struct {
    size_t count;
    double numbers[MOST_ITEMS];
    char *text;
} value;

static bool read_whole(hid_t id, hid_t type, void *values, tr_error *error)
{
    if (H5Iget_type(id) == H5I_ATTR)
        return H5Aread(id, type, values) >= 0;
    tr_h5_array array = {0};
    tr_h5_box box = {0};
    H5Iinc_ref(id);
    bool ok = tr_h5_array_open(&array, id, error);
    memcpy(box.count, array.shape.sizes, sizeof box.count);
    ok = ok && tr_h5_array_read(&array, &box, type, values, error);
    tr_h5_array_close(&array);
    return ok;
}

static char *read_text(hid_t id, hid_t type, size_t count)
{
    tr_error ignored;
    const bool is_variable = H5Tis_variable_str(type) > 0;
    const size_t size = is_variable ? sizeof(char *) : H5Tget_size(type);
    void *stored = size <= MOST_TEXT_BYTES ? tr_alloc(count, size, &ignored) : NULL;
    char *text = stored ? tr_alloc(MOST_TEXT_BYTES + MOST_ITEMS, 1, &ignored) : NULL;
    const bool ok = text && read_whole(id, type, stored, &ignored);
    for (size_t i = 0, used = 0; ok && i < count; i++) {
        char *item = is_variable ? ((char **)stored)[i] : (char *)stored + i * size;
        const size_t room = MOST_TEXT_BYTES - TR_MIN(used, MOST_TEXT_BYTES);
        size_t length = item ? strnlen(item, is_variable ? room : TR_MIN(size, room)) : 0;
        while (length > 0 && item[length - 1] == ' ')
            length--;
        if (i > 0)
            text[used++] = ',';
        if (item)
            memcpy(text + used, item, length);
        used += length;
        if (is_variable)
            H5free_memory(item);
    }
    tr_module_free(stored);
    return text;
}

/* A float's 7.5e-5 means that, and not the 7.50000036e-5 that it widens to. */
static double as_written(float number)
{
    char text[TR_NUMBER_SIZE];
    snprintf(text, sizeof text, "%.*g", FLT_DIG, number);
    return strtof(text, NULL) == number ? strtod(text, NULL) : number;
}

static value read_value(hid_t id)
{
    value found = {0};
    tr_error ignored;
    const bool is_attribute = H5Iget_type(id) == H5I_ATTR;
    TR_H5_LOCAL space = is_attribute ? H5Aget_space(id) : H5Dget_space(id);
    TR_H5_LOCAL type = is_attribute ? H5Aget_type(id) : H5Dget_type(id);
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    const H5T_class_t kind = H5Tget_class(type);
    if (count <= 0 || count > MOST_ITEMS)
        return found;
    if (kind == H5T_STRING)
        found.text = read_text(id, type, (size_t)count);
    else if ((kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM) &&
             read_whole(id, H5T_NATIVE_DOUBLE, found.numbers, &ignored))
        found.count = (size_t)count;
    for (size_t i = 0; kind == H5T_FLOAT && H5Tget_size(type) == 4 && i < found.count; i++)
        found.numbers[i] = as_written((float)found.numbers[i]);
    return found;
}

static value read_attribute(hid_t object, const char *name)
{
    if (object <= 0 || H5Aexists(object, name) <= 0)
        return (value){0};
    TR_H5_LOCAL attribute = H5Aopen(object, name, H5P_DEFAULT);
    return read_value(attribute);
}

static value read_field(hid_t group, const char *name)
{
    TR_H5_LOCAL field = tr_h5_open_optional(group, name);
    return field > 0 ? read_value(field) : (value){0};
}

static tr_h5_text take_text(value found)
{
    tr_h5_text copy;
    snprintf(copy.text, sizeof copy.text, "%s", found.text ? found.text : "");
    tr_module_free(found.text);
    return copy;
}

static double take_number(value found)
{
    const tr_h5_text spelt = take_text(found);
    char *end;
    const double number = tr_strtod(spelt.text, &end);
    return found.count == 1 ? found.numbers[0] : spelt.text[0] && !*end ? number : NAN;
}

tr_h5_text tr_h5_attribute_text(hid_t object, const char *name)
{
    return take_text(read_attribute(object, name));
}

tr_h5_text tr_h5_field_text(hid_t group, const char *name)
{
    return take_text(read_field(group, name));
}

bool tr_h5_attribute_numbers(hid_t object, const char *name, double *numbers, size_t count)
{
    const value found = read_attribute(object, name);
    tr_module_free(found.text);
    if (found.count == count)
        memcpy(numbers, found.numbers, count * sizeof *numbers);
    return found.count == count;
}

double tr_h5_attribute_number(hid_t object, const char *name)
{
    return take_number(read_attribute(object, name));
}

double tr_h5_field_number(hid_t group, const char *name)
{
    return take_number(read_field(group, name));
}

tr_h5_text tr_h5_field_unit(hid_t group, const char *name)
{
    TR_H5_LOCAL field = tr_h5_open_optional(group, name);
    return tr_h5_attribute_text(field, "units");
}

double *tr_h5_read_numbers(hid_t dataset, tr_error *error)
{
    const tr_h5_shape shape = tr_h5_shape_of(dataset);
    const uint64_t count = tr_h5_shape_count(&shape);
    double *numbers = tr_alloc(count, sizeof *numbers, error);
    if (!numbers || !read_whole(dataset, H5T_NATIVE_DOUBLE, numbers, error)) {
        tr_module_free(numbers);
        return NULL;
    }
    TR_H5_LOCAL type = H5Dget_type(dataset);
    if (H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) == 4)
        for (uint64_t i = 0; i < count; i++)
            numbers[i] = as_written((float)numbers[i]);
    return numbers;
}

bool tr_h5_is_class(hid_t group, const char *nexus_class)
{
    return strcmp(tr_h5_attribute_text(group, "NX_class").text, nexus_class) == 0;
}

typedef struct {
    tr_table *header;
    const char *path;
} listing;

static void add_value(tr_table *header, const char *key, value found)
{
    if (found.text)
        tr_header_add(header, key, found.text);
    else if (found.count > 0)
        tr_header_add_numbers(header, key, found.numbers, found.count);
    tr_module_free(found.text);
}

static herr_t add_attribute(hid_t object, const char *name, const H5A_info_t *info, void *context)
{
    (void)info;
    const listing *job = context;
    tr_h5_text key;
    snprintf(key.text, sizeof key.text, "%s@%s", job->path, name);
    add_value(job->header, key.text, read_attribute(object, name));
    return 0;
}

void tr_h5_add_attributes(tr_table *header, hid_t object, const char *path)
{
    H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, add_attribute, &(listing){header, path});
}

static herr_t add_field(hid_t group, const char *name, const H5L_info_t *info, void *context)
{
    const listing *job = context;
    /* Links to other files lead to data, and there may be thousands. */
    TR_H5_LOCAL field =
        info->type == H5L_TYPE_EXTERNAL ? H5I_INVALID_HID : tr_h5_open_optional(group, name);
    const int rank = tr_h5_shape_of(field).rank;
    if (rank != 0 && rank != 1)
        return 0;
    tr_h5_text key;
    snprintf(key.text, sizeof key.text, "%s/%s", strcmp(job->path, "/") ? job->path : "", name);
    add_value(job->header, key.text, read_value(field));
    tr_h5_add_attributes(job->header, field, key.text);
    return 0;
}

void tr_h5_add_fields(tr_table *header, hid_t group, const char *path)
{
    H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, add_field, &(listing){header, path});
}
