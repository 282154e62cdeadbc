#include "formats/exr/headers.h"

#include <openexr.h>

typedef struct {
    const tr_input *input;
    tr_error *error;
    bool failed;
} checking;

static int64_t read_some(exr_const_context_t context, void *data, void *bytes, uint64_t length,
                         uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context;
    (void)report;
    checking *check = data;
    length = offset < check->input->length ? TR_MIN(length, check->input->length - offset) : 0;
    if (length > 0 && !check->failed)
        check->failed = !tr_input_read(check->input, offset, bytes, length, check->error);
    return check->failed ? -1 : (int64_t)length;
}

static int64_t length_of(exr_const_context_t context, void *data)
{
    (void)context;
    const checking *check = data;
    return (int64_t)check->input->length;
}

/* The core reports a bad attribute here, and then goes on as if all were well. */
static void take_fault(exr_const_context_t context, exr_result_t code, const char *message)
{
    void *data = NULL;
    if (!context || exr_get_user_data(context, &data) != EXR_ERR_SUCCESS || !data)
        return;
    checking *check = data;
    if (check->failed)
        return;
    check->failed = true;
    if (code == EXR_ERR_OUT_OF_MEMORY)
        tr_error_set(check->error, TR_ERROR_MEMORY, "out of memory");
    else
        tr_error_set(check->error, TR_ERROR_INPUT, "the OpenEXR header is cut off or damaged: %s",
                     message);
}

bool tr_exr_check_headers(const tr_input *input, tr_error *error)
{
    checking check = {.input = input, .error = error};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = &check;
    setup.read_fn = read_some;
    setup.size_fn = length_of;
    setup.error_handler_fn = take_fault;
    exr_context_t context = NULL;
    const exr_result_t result = exr_start_read(&context, "-", &setup);
    exr_finish(&context);
    return !check.failed && (result == EXR_ERR_SUCCESS ||
                             tr_fail(error, TR_ERROR_INPUT, "the OpenEXR header is not read: %s",
                                     exr_get_default_error_message(result)));
}
