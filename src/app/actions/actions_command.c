/* The transect-cli lines that give the tables on screen, to the clipboard. */
#include "app/actions/actions.h"

#include "app/beside.h"
#include "base/atomic_file.h"
#include "cli/command_line.h"

/* So that the line runs from any folder. ".." stays, since it may follow a link. */
static char *absolute(const char *path)
{
    if (!path || g_path_is_absolute(path))
        return g_strdup(path);
    g_autofree char *folder = g_get_current_dir();
    return g_build_filename(folder, path, NULL);
}

/* NULL if the plain name finds this program's own twin. */
static char *program_path(void)
{
    g_autofree char *twin = tr_beside_program("transect-cli");
    g_autofree char *found = g_find_program_in_path("transect-cli");
    return twin && found && tr_same_file(twin, found) ? NULL : g_steal_pointer(&twin);
}

/* A result's request has every default filled in; these two would only be clutter. */
static tr_request plain_request(const TrSession *session, const tr_result *result)
{
    const tr_image *image = session->document.image;
    const tr_scale *own = &image->info.scale;
    tr_request request = result->request;
    if (tr_rect_equal(request.region, tr_image_bounds(image)))
        request.region = (tr_rect){0};
    if (request.scale.x == own->x && g_str_equal(request.scale.unit, own->unit) &&
        request.scale.y == own->y)
        request.scale = (tr_scale){0};
    return request;
}

static void append_line(const TrWindow *window, const tr_result *result, tr_text *out)
{
    const tr_document *document = &window->session->document;
    const tr_correction *correction = result->request.correction;
    g_autofree char *program = program_path();
    g_autofree char *path = absolute(document->path);
    g_autofree char *dark = correction ? absolute(correction->dark.name) : NULL;
    g_autofree char *flat = correction ? absolute(correction->flat.name) : NULL;
    const tr_options options = {
        .request = plain_request(window->session, result),
        .load = document->options,
        .dark = dark,
        .flat = flat,
        .frame = document->frame,
        .frame_given = document->frame_count > 1,
        .style = window->style,
        .format_given = true,
        .operands = &path,
        .operand_count = 1,
    };
    if (out->length > 0)
        tr_text_append_char(out, '\n');
    tr_command_line(program, &options, out);
}

/* Why no command could read what is on screen, or NULL. */
static const char *obstacle(const tr_document *document)
{
    if (g_str_equal(document->path, "-") || document->stamp.inode == 0)
        return _("this image did not come from a file");
    const tr_stamp now = tr_stamp_of(document->path);
    if (!tr_stamp_equal(now, document->stamp))
        return now.inode ? _("the file has changed since it was read") : _("the file is gone");
    return NULL;
}

/* Any of `results` may be NULL. */
static void copy_commands(TrWindow *window, const tr_result *const *results, size_t count)
{
    const char *why = obstacle(&window->session->document);
    if (why) {
        tr_session_report(window->session, _("No command gives these numbers: %s"), why);
        return;
    }
    tr_text text = {0};
    tr_error error;
    uint32_t lines = 0;
    for (size_t i = 0; i < count; i++)
        if (results[i]) {
            append_line(window, results[i], &text);
            lines++;
        }
    if (tr_text_ok(&text, &error)) {
        gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window)), text.data);
        tr_window_toast(window, ngettext("Copied %u command", "Copied %u commands", lines), lines);
    } else {
        tr_session_report(window->session, _("Could not copy: %s"), error.message);
    }
    tr_text_clear(&text);
}

static void copy_command(TrWindow *window)
{
    const tr_result *result = tr_session_profile(window->session, TR_AXIS_COLUMNS);
    copy_commands(window, &result, 1);
}

static void copy_rows_command(TrWindow *window)
{
    const tr_result *result = tr_session_profile(window->session, TR_AXIS_ROWS);
    copy_commands(window, &result, 1);
}

static void copy_all_commands(TrWindow *window)
{
    const TrSession *session = window->session;
    const tr_result *results[2 + TR_MEASURE_COUNT] = {tr_session_profile(session, TR_AXIS_COLUMNS),
                                                      tr_session_profile(session, TR_AXIS_ROWS)};
    for (size_t i = 0; i < TR_MEASURE_COUNT; i++) {
        const tr_result *result = session->measurements[i].result;
        if (result && result->request.op != TR_OP_PROFILE)
            results[2 + i] = result;
    }
    copy_commands(window, results, TR_COUNT(results));
}

static bool has_rows(TrWindow *window)
{
    return tr_session_profile(window->session, TR_AXIS_ROWS) != NULL;
}

static const tr_action actions[] = {
    {"copy-command", N_("Copy as Command"), "<Control><Alt>c", TR_MENU_EXPORT,
     .activate = copy_command, .is_enabled = tr_window_has_profile},
    {"copy-rows-command", N_("Copy Row Profile as Command"), "<Control><Alt><Shift>c",
     TR_MENU_EXPORT, .activate = copy_rows_command, .is_enabled = has_rows},
    {"copy-all-commands", N_("Copy Everything as Commands"), "<Control><Alt>i", TR_MENU_EXPORT,
     .activate = copy_all_commands, .is_enabled = tr_window_has_profile},
};

const tr_action_group tr_actions_command = {N_("Command Line"), actions,
                                            .count = TR_COUNT(actions)};
