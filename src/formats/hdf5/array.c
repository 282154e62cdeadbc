#include "formats/hdf5/array.h"

#include "base/module.h"
#include "formats/hdf5/filters.h"
#include "formats/hdf5/virtual.h"

#define MOST_DEPTH 8

struct tr_h5_source {
    hsize_t first[H5S_MAX_RANK], last[H5S_MAX_RANK]; /* the bounds of the mapping's target */
    tr_h5_mapping mapping;
    tr_h5_array array; /* open only while reads need it, since there may be thousands */
};

/* One pass over the datasets that hold a box: it reads if it has `values`, and otherwise marks. */
typedef struct {
    hid_t type;
    void *values;
    uint64_t count;
    bool all_written; /* what holds for every value while `written` is NULL */
    uint8_t *written;
    bool is_unfinished;
    uint32_t depth;
    tr_error *error;
} walk;

tr_h5_shape tr_h5_shape_of(hid_t object)
{
    tr_h5_shape shape = {0};
    TR_H5_LOCAL space = H5Dget_space(object);
    shape.rank = H5Sget_simple_extent_dims(space, shape.sizes, NULL);
    return shape;
}

uint64_t tr_h5_shape_count(const tr_h5_shape *shape)
{
    uint64_t count = shape->rank >= 0;
    for (int i = 0; i < shape->rank; i++)
        count = tr_product(count, shape->sizes[i]);
    return count;
}

static bool add_source(void *context, const tr_h5_mapping *mapping, tr_error *error)
{
    tr_h5_array *array = context;
    if (!tr_grow(&array->sources, array->source_count, sizeof *array->sources, error))
        return false;
    tr_h5_source *source = &array->sources[array->source_count];
    *source = (tr_h5_source){.mapping = *mapping};
    if (H5Sget_select_bounds(mapping->target, source->first, source->last) < 0)
        return tr_h5_fail(error);
    array->source_count++;
    return true;
}

static bool describe_chunks(tr_h5_array *array, tr_error *error)
{
    TR_H5_LOCAL type = H5Dget_type(array->dataset);
    tr_h5_shape chunk = {0};
    chunk.rank = H5Pget_chunk(array->creation, H5S_MAX_RANK, chunk.sizes);
    memcpy(array->chunk, chunk.sizes, sizeof array->chunk);
    const uint64_t bytes = tr_product(tr_h5_shape_count(&chunk), H5Tget_size(type));
    array->chunk_bytes = bytes;
    if (chunk.rank != array->shape.rank || bytes == 0 || bytes > UINT32_MAX)
        return tr_fail_damaged(error, "HDF5", "a dataset's chunks have an impossible shape");
    return tr_h5_check_filters(array->creation, error);
}

bool tr_h5_array_open(tr_h5_array *array, hid_t dataset, tr_error *error)
{
    *array = (tr_h5_array){.dataset = dataset};
    if (dataset < 0)
        return false;
    if (H5Iget_type(dataset) != H5I_DATASET)
        return tr_fail(error, TR_ERROR_INPUT, "it is not a dataset");
    if ((array->space = H5Dget_space(dataset)) < 0 ||
        (array->shape.rank = H5Sget_simple_extent_dims(array->space, array->shape.sizes, NULL)) <
            0 ||
        (array->creation = H5Dget_create_plist(dataset)) < 0)
        return tr_h5_fail(error);
    /* The library pads such files with zeros if they are cut off. */
    if (H5Pget_external_count(array->creation) > 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "its values are in a headerless file of their own; read that with --raw");
    array->layout = H5Pget_layout(array->creation);
    if (array->layout == H5D_VIRTUAL)
        return tr_h5_list_mappings(array->creation, array->space, add_source, array, error);
    return array->layout != H5D_CHUNKED || describe_chunks(array, error);
}

/* NOLINTNEXTLINE(misc-no-recursion): sources are opened to at most MOST_DEPTH. */
void tr_h5_array_close(tr_h5_array *array)
{
    for (size_t i = 0; i < array->source_count; i++) {
        tr_h5_array_close(&array->sources[i].array);
        tr_h5_mapping_clear(&array->sources[i].mapping);
    }
    tr_module_free(array->sources);
    tr_h5_close(&array->creation);
    tr_h5_close(&array->space);
    tr_h5_close(&array->dataset);
    *array = (tr_h5_array){0};
}

static bool spell_out(walk *job)
{
    if (!job->written && (job->written = tr_alloc(job->count, 1, job->error)))
        memset(job->written, job->all_written, job->count);
    return job->written != NULL;
}

static bool mark(walk *job, hid_t memory, uint8_t is_written)
{
    job->is_unfinished |= !is_written;
    if (!job->written && (uint64_t)H5Sget_select_npoints(memory) == job->count) {
        job->all_written = is_written;
        return true;
    }
    return spell_out(job) &&
           (H5Dfill(&is_written, H5T_NATIVE_UINT8, job->written, H5T_NATIVE_UINT8, memory) >= 0 ||
            tr_h5_fail(job->error));
}

static bool mark_chunk_unwritten(const tr_h5_array *array, const hsize_t *corner, hid_t stored,
                                 hid_t memory, walk *job)
{
    hsize_t count[H5S_MAX_RANK];
    for (int i = 0; i < array->shape.rank; i++)
        count[i] = TR_MIN(array->chunk[i], array->shape.sizes[i] - corner[i]);
    TR_H5_LOCAL chunk = H5Scopy(array->space);
    TR_H5_LOCAL part = H5Sselect_hyperslab(chunk, H5S_SELECT_SET, corner, NULL, count, NULL) < 0
                           ? H5I_INVALID_HID
                           : H5Sselect_project_intersection(stored, memory, chunk);
    return part < 0 ? tr_h5_fail(job->error)
                    : H5Sget_select_npoints(part) == 0 || mark(job, part, false);
}

/* Past the end of a file with a live writer, the library reads zeros. */
static bool check_live_chunk(const tr_h5_array *array, const hsize_t *corner, uint64_t length,
                             tr_error *error)
{
    haddr_t address;
    hsize_t bytes;
    if (H5Dget_chunk_info_by_coord(array->dataset, corner, &(unsigned){0}, &address, &bytes) < 0)
        return tr_h5_fail(error);
    return address + bytes <= length ||
           tr_fail(error, TR_ERROR_INPUT, "the HDF5 file is cut off before the end of a chunk");
}

static bool mark_chunks(const tr_h5_array *array, hid_t stored, hid_t memory, bool has_own_fill,
                        walk *job)
{
    const uint64_t live_length = tr_h5_live_length(array->dataset);
    hsize_t first[H5S_MAX_RANK], last[H5S_MAX_RANK], corner[H5S_MAX_RANK];
    if (H5Sget_select_bounds(stored, first, last) < 0)
        return tr_h5_fail(job->error);
    for (int i = 0; i < array->shape.rank; i++)
        corner[i] = first[i] -= first[i] % array->chunk[i];
    bool holds_any = false;
    for (int axis = 0; axis >= 0;) {
        /* This call fails for a chunk that is not there. */
        hsize_t bytes = 0;
        const bool is_there =
            H5Dget_chunk_storage_size(array->dataset, corner, &bytes) >= 0 && bytes > 0;
        holds_any |= is_there;
        if (is_there ? live_length && !check_live_chunk(array, corner, live_length, job->error)
                     : !has_own_fill && !mark_chunk_unwritten(array, corner, stored, memory, job))
            return false;
        for (axis = array->shape.rank - 1;
             axis >= 0 && (corner[axis] += array->chunk[axis]) > last[axis]; axis--)
            corner[axis] = first[axis];
    }
    return holds_any || mark(job, memory, false);
}

/* A fill value that the writer chose stands for the gaps between the chunks that it wrote. */
static bool mark_stored(const tr_h5_array *array, hid_t stored, hid_t memory, walk *job)
{
    H5D_fill_value_t fill;
    if (H5Pfill_value_defined(array->creation, &fill) < 0)
        return tr_h5_fail(job->error);
    if (array->layout != H5D_CHUNKED)
        return mark(job, memory, H5Dget_storage_size(array->dataset) > 0);
    return mark(job, memory, true) &&
           mark_chunks(array, stored, memory, fill == H5D_FILL_VALUE_USER_DEFINED, job);
}

/* Between a virtual dataset's sources, a number is its fill value and text is left empty. */
static bool fill_gaps(const tr_h5_array *array, hid_t memory, const walk *job)
{
    if (H5Tget_class(job->type) == H5T_STRING)
        return true;
    long double fill = 0; /* room for a number of any type */
    if (H5Pget_fill_value(array->creation, job->type, &fill) < 0)
        fill = 0;
    return H5Dfill(&fill, job->type, job->values, job->type, memory) >= 0 || tr_h5_fail(job->error);
}

/* NOLINTBEGIN(misc-no-recursion): a source may be virtual too, to at most MOST_DEPTH. */
static bool visit(tr_h5_array *array, hid_t stored, hid_t memory, walk *job);

static bool visit_source(const tr_h5_array *array, tr_h5_source *source, hid_t stored, hid_t memory,
                         walk *job)
{
    const tr_h5_mapping *mapping = &source->mapping;
    TR_H5_LOCAL part = H5Sselect_project_intersection(stored, memory, mapping->target);
    if (part < 0)
        return tr_h5_fail(job->error);
    if (H5Sget_select_npoints(part) == 0)
        return true;
    const bool is_open =
        source->array.dataset > 0 ||
        tr_h5_array_open(&source->array,
                         tr_h5_open_in(array->dataset, mapping->file, mapping->path, job->error),
                         job->error);
    TR_H5_LOCAL wanted =
        is_open ? tr_h5_mapping_project(mapping, source->array.space, stored, job->error)
                : H5I_INVALID_HID;
    if (wanted >= 0 && visit(&source->array, wanted, part, job))
        return true;
    tr_h5_array_close(&source->array);
    /* Only the innermost source is named, so that the cause fits in the message. */
    if (strncmp(job->error->message, "the virtual", strlen("the virtual")) == 0)
        return false;
    return tr_h5_explain(job->error, "the virtual dataset's source %s:%s", mapping->file,
                         mapping->path);
}

static bool visit_virtual(tr_h5_array *array, hid_t stored, hid_t memory, walk *job)
{
    hsize_t first[H5S_MAX_RANK], last[H5S_MAX_RANK];
    if (job->depth == MOST_DEPTH)
        return tr_fail(job->error, TR_ERROR_INPUT, "its sources lead round in a circle");
    if (H5Sget_select_bounds(stored, first, last) < 0)
        return tr_h5_fail(job->error);
    if (job->values && !fill_gaps(array, memory, job))
        return false;
    job->depth++;
    for (size_t i = 0; i < array->source_count; i++) {
        tr_h5_source *source = &array->sources[i];
        bool is_near = true;
        for (int axis = 0; is_near && axis < array->shape.rank; axis++)
            is_near = source->first[axis] <= last[axis] && source->last[axis] >= first[axis];
        if (is_near) {
            if (!visit_source(array, source, stored, memory, job))
                return false;
        } else if (source->array.dataset > 0) {
            tr_h5_array_close(&source->array);
        }
    }
    job->depth--;
    return true;
}

/* `stored` selects values of the array, and `memory` their places in the box. */
static bool visit(tr_h5_array *array, hid_t stored, hid_t memory, walk *job)
{
    if (array->layout == H5D_VIRTUAL)
        return visit_virtual(array, stored, memory, job);
    return job->values ? tr_h5_read_filtered(array->dataset, array->chunk_bytes, job->type, memory,
                                             stored, job->values, job->error)
                       : mark_stored(array, stored, memory, job);
}
/* NOLINTEND(misc-no-recursion) */

static bool visit_box(tr_h5_array *array, const tr_h5_box *box, walk *job)
{
    static const hsize_t origin[H5S_MAX_RANK];
    const int rank = array->shape.rank;
    TR_H5_LOCAL stored = H5Scopy(array->space);
    TR_H5_LOCAL memory = H5Screate_simple(rank, box->count, NULL);
    if (rank > 0 &&
        (H5Sselect_hyperslab(stored, H5S_SELECT_SET, box->start, NULL, box->count, NULL) < 0 ||
         H5Sselect_hyperslab(memory, H5S_SELECT_SET, origin, NULL, box->count, NULL) < 0))
        return tr_h5_fail(job->error);
    job->count = (uint64_t)H5Sget_select_npoints(memory);
    return visit(array, stored, memory, job);
}

bool tr_h5_array_read(tr_h5_array *array, const tr_h5_box *box, hid_t type, void *values,
                      tr_error *error)
{
    return visit_box(array, box, &(walk){.type = type, .values = values, .error = error});
}

bool tr_h5_array_find_written(tr_h5_array *array, const tr_h5_box *box, uint8_t **written,
                              bool *is_unfinished, tr_error *error)
{
    walk job = {.error = error};
    const bool ok = visit_box(array, box, &job) && (job.all_written || spell_out(&job));
    *written = ok && job.written && memchr(job.written, 0, job.count) ? job.written : NULL;
    *is_unfinished = job.is_unfinished;
    if (!*written)
        tr_module_free(job.written);
    return ok;
}
