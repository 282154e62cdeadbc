/* Each table and plot on screen, to a file. */
#include "app/actions/actions.h"
#include "app/dialogs/save.h"
#include "app/plots/figure.h"

TR_MEASUREMENT_EXPORT(normal, TR_NORMAL, N_("Export Average Normal"))

static bool write_columns(TrWindow *window, const char *path, tr_text *out, tr_error *error)
{
    return tr_save_plotted(window, TR_AXIS_COLUMNS, tr_save_style(window, path), out, error);
}

static bool write_rows(TrWindow *window, const char *path, tr_text *out, tr_error *error)
{
    return tr_save_plotted(window, TR_AXIS_ROWS, tr_save_style(window, path), out, error);
}

static bool write_timing(TrWindow *window, const char *path, tr_text *out, tr_error *error)
{
    const TrSession *session = window->session;
    const tr_decoded *frame = tr_frame_get(session->frame);
    tr_table table = {0};
    const bool made = tr_history_table(tr_speed_get_history(session->speed),
                                       tr_device_choice_get_list(session->devices), &table, error);
    if (made) {
        tr_exporter exporter = {.out = out, .style = tr_save_style(window, path)};
        tr_exporter_add_table(&exporter, &table,
                              (tr_origin){frame->path, frame->frame, frame->position});
        tr_exporter_finish(&exporter);
    }
    tr_table_clear(&table);
    return made && tr_text_ok(out, error);
}

static bool write_plot(TrWindow *window, const char *path, tr_text *out, tr_error *error)
{
    return tr_figure_write(window->session->plots, TR_AXIS_COLUMNS, path, out, error);
}

static bool write_row_plot(TrWindow *window, const char *path, tr_text *out, tr_error *error)
{
    return tr_figure_write(window->session->plots, TR_AXIS_ROWS, path, out, error);
}

static void export_columns(TrWindow *window)
{
    static const tr_saveable what[] = {
        [TR_SHAPE_REGION] = {N_("Export Column Profile"), "-columns.csv", write_columns},
        [TR_SHAPE_LINE] = {N_("Export Line Profile"), "-line.csv", write_columns},
        [TR_SHAPE_RADIAL] = {N_("Export Radial Profile"), "-radial.csv", write_columns},
    };
    tr_save_as(window, &what[tr_plots_shape(window->session->plots)]);
}

static void export_rows(TrWindow *window)
{
    static const tr_saveable what = {N_("Export Row Profile"), "-rows.csv", write_rows};
    tr_save_as(window, &what);
}

static void export_plot(TrWindow *window)
{
    static const tr_saveable what = {N_("Export Plot as SVG, PDF or PNG"), "-plot.svg", write_plot};
    tr_save_as(window, &what);
}

static void export_row_plot(TrWindow *window)
{
    static const tr_saveable what = {N_("Export Row Plot as SVG, PDF or PNG"), "-row-plot.svg",
                                     write_row_plot};
    tr_save_as(window, &what);
}

static void export_timing(TrWindow *window)
{
    static const tr_saveable what = {N_("Export Timing History"), "-timing.csv", write_timing};
    tr_save_as(window, &what);
}

static const tr_action actions[] = {
    {"export", N_("Export Column Profile…"), "<Control>e", TR_MENU_EXPORT,
     .activate = export_columns, .is_enabled = tr_window_has_profile},
    {"export-rows", N_("Export Row Profile…"), "<Control><Shift>e", TR_MENU_EXPORT,
     .activate = export_rows, .is_enabled = tr_window_has_rows},
    {"export-plot", N_("Export Plot…"), "<Control>p", TR_MENU_EXPORT, .activate = export_plot,
     .is_enabled = tr_window_has_profile},
    {"export-row-plot", N_("Export Row Plot…"), "<Control><Shift>p", TR_MENU_EXPORT,
     .activate = export_row_plot, .is_enabled = tr_window_has_rows},
    {"export-normal", N_("Export Average Normal…"), "<Control><Shift>n", TR_MENU_EXPORT,
     .activate = export_normal, .is_enabled = has_normal},
    {"export-timing", N_("Export Timing History…"), "<Control><Shift>t", TR_MENU_EXPORT,
     .activate = export_timing, .is_enabled = tr_window_has_profile},
};

const tr_action_group tr_actions_export = {N_("Export"), actions, .count = TR_COUNT(actions)};
