#include "formats/hdf5/virtual.h"

#include "base/module.h"

#include <limits.h>
#include <stdio.h>

/* A regular selection. */
typedef struct {
    hsize_t start[H5S_MAX_RANK], stride[H5S_MAX_RANK], count[H5S_MAX_RANK], block[H5S_MAX_RANK];
    int endless; /* the axis along which it has no end, or -1 */
} pattern;

typedef struct {
    char file[PATH_MAX], path[PATH_MAX];
    hid_t space;
    tr_h5_mapping_taker take;
    void *context;
    tr_error *error;
} listing;

static pattern pattern_of(hid_t space)
{
    pattern found = {.endless = -1};
    if (space > 0 && H5Sget_select_type(space) == H5S_SEL_HYPERSLABS &&
        H5Sget_regular_hyperslab(space, found.start, found.stride, found.count, found.block) >= 0)
        for (int i = 0; i < H5S_MAX_RANK; i++)
            if (found.count[i] == H5S_UNLIMITED || found.block[i] == H5S_UNLIMITED)
                found.endless = i;
    return found;
}

/* How many places of the endless axis a pattern selects before `end`. */
static hsize_t places_before(const pattern *of, hsize_t end)
{
    const int axis = of->endless;
    const hsize_t length = end - TR_MIN(end, of->start[axis]), stride = TR_MAX(of->stride[axis], 1);
    return of->block[axis] == H5S_UNLIMITED
               ? length
               : length / stride * of->block[axis] + TR_MIN(length % stride, of->block[axis]);
}

/* Selects `places` of the endless axis, from the start of block number `first`. */
static bool select_places(hid_t space, pattern part, hsize_t first, hsize_t places)
{
    const int axis = part.endless;
    const hsize_t block = TR_MAX(part.block[axis], 1);
    part.start[axis] += first * part.stride[axis];
    part.count[axis] = places / block;
    if (H5Sselect_none(space) < 0 ||
        (places >= block && H5Sselect_hyperslab(space, H5S_SELECT_OR, part.start, part.stride,
                                                part.count, part.block) < 0))
        return false;
    part.start[axis] += part.count[axis] * part.stride[axis];
    part.count[axis] = 1;
    part.block[axis] = places % block;
    return places % block == 0 || H5Sselect_hyperslab(space, H5S_SELECT_OR, part.start, part.stride,
                                                      part.count, part.block) >= 0;
}

/* In a source's name, %b stands for the number of the block and %% for a percent sign. */
static char *expand(const char *name, hsize_t block, tr_error *error)
{
    char text[PATH_MAX + 32];
    size_t length = 0;
    for (; *name && length < PATH_MAX; name++)
        if (name[0] == '%' && name[1] && *++name == 'b')
            length += (size_t)snprintf(text + length, sizeof text - length, "%llu",
                                       (unsigned long long)block);
        else
            text[length++] = *name;
    return tr_copy_part(text, length, error);
}

static bool add(const listing *job, hid_t target, hid_t source, hsize_t block)
{
    tr_h5_mapping mapping = {expand(job->file, block, job->error),
                             expand(job->path, block, job->error), H5Scopy(job->space),
                             source > 0 ? H5Scopy(source) : H5I_INVALID_HID};
    /* The selection may have been made when the dataset was smaller. */
    const bool ok =
        mapping.file && mapping.path &&
        (H5Sget_simple_extent_ndims(target) == H5Sget_simple_extent_ndims(job->space) ||
         tr_fail_damaged(job->error, "HDF5", "a virtual dataset is mapped along other axes")) &&
        (H5Sselect_copy(mapping.target, target) >= 0 || tr_h5_fail(job->error)) &&
        job->take(job->context, &mapping, job->error);
    if (!ok)
        tr_h5_mapping_clear(&mapping);
    return ok;
}

static bool add_mappings(const listing *job, hid_t target, hid_t source)
{
    const pattern to = pattern_of(target), from = pattern_of(source);
    if (to.endless < 0)
        return add(job, target, source, 0);
    hsize_t sizes[H5S_MAX_RANK] = {0};
    H5Sget_simple_extent_dims(job->space, sizes, NULL);
    const hsize_t places = places_before(&to, sizes[to.endless]), block = to.block[to.endless];
    if (from.endless >= 0)
        return select_places(target, to, 0, places) && select_places(source, from, 0, places)
                   ? places == 0 || add(job, target, source, 0)
                   : tr_h5_fail(job->error);
    for (hsize_t i = 0; block > 0 && i < places / block; i++)
        if (!(select_places(target, to, i, block) ? add(job, target, source, i)
                                                  : tr_h5_fail(job->error)))
            return false;
    return true;
}

bool tr_h5_list_mappings(hid_t creation, hid_t space, tr_h5_mapping_taker take, void *context,
                         tr_error *error)
{
    listing job = {.space = space, .take = take, .context = context, .error = error};
    size_t count;
    if (H5Pget_virtual_count(creation, &count) < 0)
        return tr_h5_fail(error);
    for (size_t i = 0; i < count; i++) {
        TR_H5_LOCAL target = H5Pget_virtual_vspace(creation, i);
        if (H5Sget_select_type(target) == H5S_SEL_NONE)
            continue;
        TR_H5_LOCAL source = H5Pget_virtual_srcspace(creation, i);
        if (target < 0 || source < 0 ||
            H5Pget_virtual_filename(creation, i, job.file, sizeof job.file - 1) < 0 ||
            H5Pget_virtual_dsetname(creation, i, job.path, sizeof job.path - 1) < 0)
            return tr_h5_fail(error);
        if (H5Sget_select_type(source) == H5S_SEL_ALL)
            tr_h5_close(&source);
        if (!add_mappings(&job, target, source))
            return false;
    }
    return true;
}

void tr_h5_mapping_clear(tr_h5_mapping *mapping)
{
    tr_module_free(mapping->file);
    tr_module_free(mapping->path);
    tr_h5_close(&mapping->target);
    tr_h5_close(&mapping->source);
}

hid_t tr_h5_mapping_project(const tr_h5_mapping *mapping, hid_t source_space, hid_t wanted,
                            tr_error *error)
{
    const hid_t source = mapping->source > 0 ? mapping->source : source_space;
    if (H5Sget_select_npoints(source) != H5Sget_select_npoints(mapping->target) ||
        H5Sget_simple_extent_ndims(source) != H5Sget_simple_extent_ndims(source_space)) {
        tr_error_set(error, TR_ERROR_INPUT, "it does not have the shape that is declared for it");
        return H5I_INVALID_HID;
    }
    TR_H5_LOCAL projected = H5Sselect_project_intersection(mapping->target, source, wanted);
    hid_t selection = projected < 0 ? H5I_INVALID_HID : H5Scopy(source_space);
    if (selection < 0 || H5Sselect_copy(selection, projected) < 0)
        tr_h5_set_error(error);
    else if (H5Sselect_valid(selection) <= 0)
        tr_error_set(error, TR_ERROR_INPUT, "it ends before the part that is declared for it");
    else
        return selection;
    tr_h5_close(&selection);
    return H5I_INVALID_HID;
}
