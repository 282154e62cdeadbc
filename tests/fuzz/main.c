/* One libFuzzer target for every parser. The start of an input chooses the parser, and FUZZ_FORMAT
 * keeps a run to one of them. */
#include "fuzz.h"

#define REJECT_INPUT (-1)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    const char *name, *start;
    bool is_signature; /* the start is the format's own, and not only a mark for this table */
    fuzz_target *run;
} parser;

/* Anything else is an image. Each name is also that of a folder of seeds. */
static const parser parsers[] = {
    {"analysis", "{", true, fuzz_analysis},
    {"roi", "Iout", true, fuzz_region_file},
    {"zip", "PK\3\4", true, fuzz_region_file},
    {"outline", "roi=", false, fuzz_outline},
    {"options", "args\n", false, fuzz_options},
    {"chunk", "CHUNK", false, fuzz_chunk},
    {"hdf5-recipe", "HDF5\n", false, fuzz_hdf5_recipe},
    {"camera", "CAMERA", false, fuzz_camera_frame},
    {"columns", "COLUMNS", false, fuzz_named_columns},
    {"pin", "PIN", false, fuzz_pin},
    {"log", "LOG", false, fuzz_log},
    {"output", "OUTPUT", false, fuzz_old_output},
};

static parser parser_of(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i < TR_COUNT(parsers); i++)
        if (size >= strlen(parsers[i].start) &&
            memcmp(data, parsers[i].start, strlen(parsers[i].start)) == 0)
            return parsers[i];
    return (parser){image_format_of(data, size), "", true, fuzz_image};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const parser chosen = parser_of(data, size);
    const char *wanted = getenv("FUZZ_FORMAT");
    if (wanted && strcmp(chosen.name, wanted) != 0)
        return REJECT_INPUT;
    const size_t mark = chosen.is_signature ? 0 : strlen(chosen.start);
    uint8_t *copy = calloc(size - mark + 1, 1);
    require(copy != NULL, "there is memory for the input");
    memcpy(copy, data + mark, size - mark);
    chosen.run(copy, size - mark);
    free(copy);
    return 0;
}
