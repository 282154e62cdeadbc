/* What we make of an HDF5 file's groups, datasets and attributes. Changing a file's bytes would
 * test only the library, so an input is a recipe from which a sound file is written. Its lines are:
 *
 *   group PATH                                 link PATH TARGET
 *   data PATH TYPE SHAPE VALUE…                virtual PATH TYPE SHAPE SOURCE…
 *   chunks PATH TYPE SHAPE CHUNK WRITTEN       scales PATH SCALE…
 *   attribute PATH TYPE SHAPE NAME VALUE…      choose PATH
 *
 * A shape is such as 2x3, or - for a single value. A line that the library refuses is left out. */
#include "fuzz.h"

#include <hdf5.h>

#define LOCAL __attribute__((cleanup(release))) hid_t

enum {
    MOST_WORDS = 16,
    MOST_RANK = 7,
    MOST_VALUES = 512,
    TEXT_BYTES = 300,
};

typedef struct {
    int rank;
    hsize_t sides[MOST_RANK];
} shape;

static void release(const hid_t *id)
{
    if (*id > 0)
        H5Idec_ref(*id);
}

static shape shape_of(const char *word)
{
    shape made = {0};
    for (char *end; made.rank < MOST_RANK && *word >= '0' && *word <= '9'; word = end + !!*end)
        made.sides[made.rank++] = strtoull(word, &end, 10) % MOST_VALUES;
    return made;
}

static hid_t space_of(shape of)
{
    hsize_t count = 1;
    for (int axis = 0; axis < of.rank; axis++)
        count *= of.sides[axis];
    return count <= MOST_VALUES ? H5Screate_simple(of.rank, of.sides, NULL) : H5I_INVALID_HID;
}

/* As in NumPy, with capitals for big-endian; s is text of a fixed length, and S of any. */
static hid_t type_of(const char *word)
{
    const struct {
        const char *name;
        hid_t type;
    } numbers[] = {{"u1", H5T_STD_U8LE},   {"i1", H5T_STD_I8LE},  {"u2", H5T_STD_U16LE},
                   {"I2", H5T_STD_I16BE},  {"u4", H5T_STD_U32LE}, {"i4", H5T_STD_I32LE},
                   {"u8", H5T_STD_U64LE},  {"i8", H5T_STD_I64LE}, {"f4", H5T_IEEE_F32LE},
                   {"F8", H5T_IEEE_F64BE}, {"b1", H5T_STD_B8LE}};
    for (size_t i = 0; i < TR_COUNT(numbers); i++)
        if (strcmp(word, numbers[i].name) == 0)
            return H5Tcopy(numbers[i].type);
    const hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, word[0] == 'S' ? H5T_VARIABLE : TEXT_BYTES);
    return text;
}

static size_t count_words(char *const *words)
{
    size_t count = 0;
    while (words[count][0])
        count++;
    return count;
}

/* The words are repeated to fill a dataset or an attribute. */
static void write_values(hid_t object, hid_t type, char *const *words)
{
    static union {
        double numbers[MOST_VALUES];
        const char *texts[MOST_VALUES];
        char fixed[MOST_VALUES][TEXT_BYTES];
    } values;
    const size_t count = count_words(words);
    const bool is_text = H5Tget_class(type) == H5T_STRING, varies = H5Tis_variable_str(type) > 0;
    if (count == 0)
        return;
    for (size_t i = 0; i < MOST_VALUES; i++)
        if (!is_text)
            values.numbers[i] = strtod(words[i % count], NULL);
        else if (varies)
            values.texts[i] = words[i % count];
        else
            strncpy(values.fixed[i], words[i % count], TEXT_BYTES - 1);
    const hid_t held = is_text ? type : H5T_NATIVE_DOUBLE;
    if (H5Iget_type(object) == H5I_ATTR)
        H5Awrite(object, held, &values);
    else
        H5Dwrite(object, held, H5S_ALL, H5S_ALL, H5P_DEFAULT, &values);
}

/* Only the corner of this shape is written. */
static void write_corner(hid_t dataset, hid_t space, shape corner)
{
    static const uint8_t zeros[MOST_VALUES];
    LOCAL held = space_of(corner);
    if (held >= 0 && corner.rank == H5Sget_simple_extent_ndims(space) &&
        H5Sselect_hyperslab(space, H5S_SELECT_SET, (shape){0}.sides, NULL, corner.sides, NULL) >= 0)
        H5Dwrite(dataset, H5T_NATIVE_UINT8, held, space, H5P_DEFAULT, zeros);
}

/* Each source fills one place along the first axis. */
static void map_sources(hid_t creation, shape whole, char *const *sources)
{
    shape part = whole, start = {0};
    part.sides[0] = 1;
    LOCAL target = space_of(whole), source = space_of(part);
    for (; (*sources)[0] && start.sides[0] < whole.sides[0]; sources++, start.sides[0]++)
        if (H5Sselect_hyperslab(target, H5S_SELECT_SET, start.sides, NULL, part.sides, NULL) >= 0)
            H5Pset_virtual(creation, target, ".", *sources, source);
}

static void add_dataset(hid_t file, char *const *words)
{
    const shape whole = shape_of(words[3]), chunk = shape_of(words[4]);
    LOCAL type = type_of(words[2]), space = space_of(whole);
    LOCAL creation = H5Pcreate(H5P_DATASET_CREATE);
    const char kind = words[0][0];
    if (kind == 'c' && H5Pset_chunk(creation, chunk.rank, chunk.sides) >= 0)
        H5Pset_deflate(creation, 1);
    if (kind == 'v')
        map_sources(creation, whole, words + 4);
    LOCAL dataset = H5Dcreate2(file, words[1], type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    if (kind == 'c')
        write_corner(dataset, space, shape_of(words[5]));
    if (kind == 'd')
        write_values(dataset, type, words + 4);
}

static hid_t new_attribute(hid_t file, const char *owner, const char *name, hid_t type, shape of)
{
    LOCAL space = space_of(of), object = H5Oopen(file, owner, H5P_DEFAULT);
    return H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
}

static void add_attribute(hid_t file, char *const *words)
{
    LOCAL type = type_of(words[2]);
    LOCAL attribute = new_attribute(file, words[1], words[4], type, shape_of(words[3]));
    write_values(attribute, type, words + 5);
}

static void add_scales(hid_t file, char *const *words)
{
    hobj_ref_t scales[MOST_WORDS];
    hvl_t lists[MOST_WORDS];
    const size_t count = count_words(words + 2);
    for (size_t i = 0; i < count; i++)
        lists[i] =
            (hvl_t){H5Rcreate(&scales[i], file, words[2 + i], H5R_OBJECT, -1) >= 0, &scales[i]};
    LOCAL type = H5Tvlen_create(H5T_STD_REF_OBJ);
    LOCAL attribute = new_attribute(file, words[1], "DIMENSION_LIST", type, (shape){1, {count}});
    H5Awrite(attribute, type, lists);
}

static void follow_line(hid_t file, char *line, tr_load_options *options)
{
    static char none[] = "";
    char *words[MOST_WORDS + 1], *rest = NULL;
    for (size_t i = 0; i <= MOST_WORDS; i++)
        if (i == MOST_WORDS || !(words[i] = strtok_r(i == 0 ? line : NULL, " ", &rest)))
            words[i] = none;
    if (strcmp(words[0], "group") == 0)
        H5Gclose(H5Gcreate2(file, words[1], H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    else if (strcmp(words[0], "link") == 0)
        H5Lcreate_soft(words[2], file, words[1], H5P_DEFAULT, H5P_DEFAULT);
    else if (strcmp(words[0], "attribute") == 0)
        add_attribute(file, words);
    else if (strcmp(words[0], "scales") == 0)
        add_scales(file, words);
    else if (strcmp(words[0], "choose") == 0)
        snprintf(options->dataset, sizeof options->dataset, "%s", words[1]);
    else
        add_dataset(file, words);
}

void fuzz_hdf5_recipe(uint8_t *data, size_t size)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    tr_load_options options = {.as_stored = size % 8 == 0};
    LOCAL access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, 1 << 16, false);
    LOCAL file = H5Fcreate("recipe", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    char *rest = NULL;
    for (char *line = strtok_r((char *)data, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        follow_line(file, line, &options);
    const ssize_t length =
        H5Fflush(file, H5F_SCOPE_LOCAL) < 0 ? -1 : H5Fget_file_image(file, NULL, 0);
    require(length > 0, "the recipe gives a file");
    uint8_t *image = malloc((size_t)length);
    require(image && H5Fget_file_image(file, image, (size_t)length) == length, "it can be copied");
    read_image_file(image, (size_t)length, &options);
    require(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL & ~H5F_OBJ_DATATYPE) == 1,
            "the reader closes all that it opened");
    free(image);
}
