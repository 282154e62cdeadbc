#include "analysis/command_line.h"

#include <string.h>

/* Such bytes would not survive a clipboard, so the shell's printf makes them. */
static void append_stray_byte(tr_text *out, char byte)
{
    tr_text_printf(out, "'\"$(printf '\\%03o')\"'", (unsigned char)byte);
}
/* Appends one word, quoted so that a shell takes it exactly as it is. */
static void quote(tr_text *out, const char *word)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@";
    if (word[0] && word[strspn(word, harmless)] == '\0') {
        tr_text_append(out, word);
        return;
    }
    tr_text_append_char(out, '\'');
    for (size_t length; *word; word += TR_MAX(length, 1)) {
        length = tr_utf8_length(word);
        if (length == 0 || *word == '\177' || ((unsigned char)*word < ' ' && *word != '\n'))
            append_stray_byte(out, *word);
        else if (*word == '\'')
            tr_text_append(out, "'\\''");
        else
            tr_text_append_bytes(out, word, length);
    }
    tr_text_append_char(out, '\'');
}

static void add_word(tr_text *out, const char *option, const char *word)
{
    tr_text_printf(out, " --%s ", option);
    quote(out, word);
}

static void add_argument(tr_text *out, const tr_argument *argument)
{
    const tr_parameter *parameter = argument->parameter;
    if (parameter->kind == TR_PARAMETER_SWITCH) {
        if (argument->numbers[0] != 0)
            tr_text_printf(out, " --%s", parameter->name);
    } else if (argument->name && parameter->takes_name) {
        add_word(out, parameter->name, argument->name);
        tr_text_append_char(out, '=');
        quote(out, argument->text);
    } else {
        add_word(out, parameter->name, argument->text);
        if (argument->name)
            add_word(out, parameter->name_option, argument->name);
    }
}

void tr_command_line(const char *program, const tr_measurement *measurement, const char *device,
                     const char *const *files, uint32_t file_count, tr_text *out)
{
    quote(out, program ? program : "transect-cli");
    tr_text_printf(out, " %s", measurement->operation->name);
    const tr_syntax syntax = tr_command_syntax(measurement->operation);
    const char *key = NULL;
    while ((key = tr_syntax_next_key(&syntax, key))) {
        const tr_arguments own = tr_arguments_of(&measurement->arguments, key);
        for (uint32_t i = 0; i < own.count; i++)
            add_argument(out, own.items[i]);
    }
    /* Float sums differ between devices in their last digits. */
    if (!tr_device_is_auto(device))
        add_word(out, "device", device);
    bool like_an_option = false;
    for (uint32_t i = 0; i < file_count; i++)
        like_an_option = like_an_option || files[i][0] == '-';
    tr_text_append(out, like_an_option ? " --" : "");
    for (uint32_t i = 0; i < file_count; i++) {
        tr_text_append_char(out, ' ');
        quote(out, files[i]);
    }
}
