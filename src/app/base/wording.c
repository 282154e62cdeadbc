#include "app/base/wording.h"

#include "render/shown_columns.h"

#include "model/luminance.h"

#include <glib/gi18n.h>
#include <math.h>

#define DASH "–"
#define LEAST_GROUPED_DIGITS 7

tr_words tr_say(const char *format, ...)
{
    tr_words words;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    const char *end;
    g_utf8_validate(words.text, -1, &end);
    words.text[end - words.text] = '\0';
    return words;
}

/* With a narrow space, which no locale reads as a decimal sign. */
static tr_words grouped(tr_words whole)
{
    const size_t sign = whole.text[0] == '-', length = strlen(whole.text);
    if (length - sign < LEAST_GROUPED_DIGITS)
        return whole;
    g_autoptr(GString) text = g_string_new(whole.text);
    for (size_t at = length; at > sign + 3; at -= 3)
        g_string_insert(text, (gssize)at - 3, "\u202f");
    return tr_say("%s", text->str);
}

tr_words tr_say_value(double value)
{
    if (isnan(value))
        return tr_say(DASH);
    const bool whole = value == floor(value) || fabs(value) >= 999999.95;
    return whole && fabs(value) < 0x1p53 ? grouped(tr_say("%.0f", value)) : tr_say("%.7g", value);
}

tr_words tr_say_exactly(tr_cell cell)
{
    if (cell.kind == TR_CELL_INTEGER)
        return grouped(tr_say("%" G_GINT64_FORMAT, cell.integer));
    if (cell.kind == TR_CELL_UNSIGNED)
        return grouped(tr_say("%" G_GUINT64_FORMAT, cell.unsigned_integer));
    return tr_say_value(tr_cell_number(cell));
}

tr_words tr_say_cell(const tr_result *result, const char *column)
{
    const int32_t index = result ? tr_table_find(&result->table, column) : -1;
    return tr_say_exactly(index < 0 ? tr_cell_empty()
                                    : tr_table_cell(&result->table, 0, (uint32_t)index));
}

static tr_words say_briefly(tr_cell cell, int digits)
{
    if (cell.kind == TR_CELL_TEXT)
        return tr_say("%s", cell.text);
    if (cell.kind == TR_CELL_BOOLEAN)
        return tr_say("%s", cell.boolean ? _("yes") : _("no"));
    if (cell.kind != TR_CELL_REAL)
        return tr_say_exactly(cell);
    return fabs(cell.real) >= pow(10, digits - 1) ? tr_say_value(round(cell.real))
                                                  : tr_say("%.*g", digits, cell.real);
}

tr_words tr_say_fixed(double value, int decimals, const char *unit)
{
    if (isnan(value))
        return tr_say(DASH);
    const bool rounds_to_zero = fabs(value) < 0.5 * pow(10, -decimals);
    return tr_say("%.*f%s", decimals, rounds_to_zero ? 0 : value, unit);
}

tr_words tr_say_with_error(tr_cell cell, double error, int digits)
{
    const int most_decimals = 4;
    const double value = tr_cell_number(cell);
    if (isnan(value) || !(error > 0))
        return say_briefly(cell, digits);
    const double decimals = fmax(1 - floor(log10(error)), 0);
    if (decimals > most_decimals || fabs(value) >= 1e10)
        return tr_say("%.*g ± %.1g", digits, value, error);
    return tr_say("%.*f ± %.*f", (int)decimals, value, (int)decimals, error);
}

tr_words tr_say_rounded(double value, const char *unit)
{
    const double size = fabs(value);
    return tr_say_fixed(value, size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2, unit);
}

tr_words tr_say_duration(double milliseconds)
{
    if (milliseconds >= 999.5)
        return tr_say_rounded(milliseconds / 1000, " s");
    if (milliseconds >= 0.9995)
        return tr_say_rounded(milliseconds, " ms");
    return tr_say_rounded(milliseconds > 0 ? milliseconds * 1000 : NAN, " µs");
}

const char *tr_say_device_kind(tr_device_kind kind)
{
    static const char *const names[] = {[TR_DEVICE_GPU] = N_("GPU"),
                                        [TR_DEVICE_CPU] = N_("CPU"),
                                        [TR_DEVICE_OTHER] = N_("Other"),
                                        [TR_DEVICE_HOST] = N_("Host")};
    return _(names[kind]);
}

tr_words tr_say_device(const tr_device_list *devices, uint32_t index)
{
    const tr_device_info *device = &devices->devices[index];
    uint32_t alike = 0;
    for (uint32_t i = 0; i < devices->count; i++)
        alike += devices->devices[i].kind == device->kind;
    const char *kind = tr_say_device_kind(device->kind);
    return alike == 1 ? tr_say("%s", kind)
                      : tr_say("%s %s", kind, device->id + strcspn(device->id, "0123456789"));
}

char *tr_sentence(const char *cause)
{
    GString *text = g_string_new(cause);
    text->str[0] = g_ascii_toupper(text->str[0]);
    g_string_replace(text, " %", "\u00a0%", 0);
    return g_string_free(text, FALSE);
}

char *tr_say_warnings(const tr_result *result)
{
    GString *text = g_string_new("");
    for (size_t i = 0; i < result->warning_count; i++) {
        tr_text warning = {0};
        tr_result_print_warning(result, i, &warning);
        g_autofree char *sentence = tr_sentence(warning.data ? warning.data : "");
        g_string_append_printf(text, "%s%s", i ? "\n" : "", sentence);
        tr_text_clear(&warning);
    }
    return g_string_free(text, FALSE);
}

void tr_warning_digest_add(tr_warning_digest *digest, const char *place, const char *warning)
{
    if (!digest->kinds) {
        digest->kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        digest->text = g_string_new("");
    }
    GString *kind = g_string_new("");
    for (const char *each = warning; *each; each++)
        if (!g_ascii_isdigit(*each))
            g_string_append_c(kind, *each);
    if (g_hash_table_add(digest->kinds, g_string_free(kind, FALSE)))
        g_string_append_printf(digest->text, "%s%s: %s", digest->text->len ? "\n" : "", place,
                               warning);
    else
        digest->repeats++;
}

char *tr_warning_digest_finish(tr_warning_digest *digest)
{
    if (!digest->kinds)
        return NULL;
    if (digest->repeats > 0)
        g_string_append_printf(
            digest->text,
            ngettext(" (and %u more like this)", " (and %u more like these)", digest->repeats),
            digest->repeats);
    g_hash_table_unref(digest->kinds);
    char *text = g_string_free(digest->text, FALSE);
    *digest = (tr_warning_digest){0};
    return text;
}

const char *tr_say_unit(const tr_scale *scale)
{
    return tr_shown_unit(scale);
}

tr_words tr_say_value_unit(const char *unit, bool is_estimate)
{
    return tr_say(is_estimate ? _("%s, estimated") : "%s", tr_unit_for_reading(unit));
}

tr_words tr_say_in(tr_words value, const char *unit)
{
    return tr_say("%s%s%s", value.text, unit[0] ? " " : "", tr_unit_for_reading(unit));
}
