#include "app/widgets/control.h"

#include "app/models/decoded.h"
#include "app/widgets/field.h"

#include <locale.h>

/* The field for a longer list gets all the room in its row. */
#define FEW_NUMBERS 4

/* Any other is called by its own word, with a capital. */
static const struct {
    const char *word, *title;
} titles[] = {
    {"601", N_("Rec. 601")},
    {"709", N_("Rec. 709")},
    {"as", N_("Read as")},
    {"auto", N_("Automatic")},
    {"bayer", N_("Bayer mosaic")},
    {"camera-format", N_("Pixel format")},
    {"camera-gain", N_("Gain")},
    {"camera-rate", N_("Frames a second")},
    {"camera-size", N_("Frame size")},
    {"circle", N_("Image circle")},
    {"curve", N_("Whole curve")},
    {"dark", N_("Dark frame")},
    {"dips", N_("Dark bands")},
    {"file", N_("The file’s own")},
    {"find", N_("Find the edges")},
    {"flat", N_("Flat field")},
    {"fov", N_("Field of view")},
    {"green1", N_("Green 1")},
    {"green2", N_("Green 2")},
    {"height", N_("Heights")},
    {"linear", N_("Decode to linear light")},
    {"map", N_("Normal map")},
    {"minus", N_("Minus an image")},
    {"no-data", N_("No-data value")},
    {"over", N_("Over an image")},
    {"prominence", N_("Least prominence")},
    {"valid", N_("Valid range")},
    {"weights", N_("Luma weights")},
    {"widths", N_("Other widths")},
    {"z", N_("Positions, mm")},
};

typedef struct {
    TrDocument *document;
    const char *measurement;
    const tr_parameter *parameter;
    GtkWidget *control;
    GtkWidget *refusal; /* or NULL */
    GStrv words;        /* of a choice, in the list's order */
    guint usual;        /* an index into those */
} binding;

const char *tr_control_title(const char *word)
{
    for (size_t i = 0; i < TR_COUNT(titles); i++)
        if (g_str_equal(word, titles[i].word))
            return _(titles[i].title);
    g_autofree char *title = tr_sentence(word);
    return g_intern_string(g_strdelimit(title, "-", ' '));
}

static const char *text_of(const binding *self)
{
    const tr_argument *argument =
        tr_document_get_argument(self->document, self->measurement, self->parameter->name);
    return argument ? argument->text : NULL;
}

static bool store(const binding *self, const char *text, tr_error *error)
{
    return tr_document_set(self->document, self->measurement, self->parameter->name, text, error);
}

static bool is_on(const binding *self)
{
    return g_strcmp0(text_of(self), "true") == 0;
}

static void show_switch(gpointer data)
{
    const binding *self = data;
    gtk_switch_set_active(GTK_SWITCH(self->control), is_on(self));
}

/* A control that the document refuses goes back to what is in force. */
static void store_switch(binding *self)
{
    const bool on = gtk_switch_get_active(GTK_SWITCH(self->control));
    if (on != is_on(self) && !store(self, on ? "true" : NULL, NULL))
        show_switch(self);
}

static guint index_of(const binding *self, const char *word)
{
    for (guint i = 0; self->words[i]; i++)
        if (g_strcmp0(self->words[i], word) == 0)
            return i;
    return self->usual;
}

static void show_choice(gpointer data)
{
    const binding *self = data;
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->control), index_of(self, text_of(self)));
}

static void store_choice(binding *self)
{
    const guint index = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->control));
    if (index != GTK_INVALID_LIST_POSITION && index != index_of(self, text_of(self)) &&
        !store(self, index == self->usual ? NULL : self->words[index], NULL))
        show_choice(self);
}

/* A choice with no fixed default gets an entry that stands for leaving it out. */
static GtkWidget *choice_new(binding *self)
{
    const tr_parameter *parameter = self->parameter;
    const bool has_default = parameter->usual || g_str_has_prefix(parameter->value, "auto|");
    g_autofree char *words = g_strconcat(has_default ? "" : "auto|", parameter->value, NULL);
    self->words = g_strsplit(words, "|", -1);
    self->usual = index_of(self, parameter->usual);
    GtkStringList *list = gtk_string_list_new(NULL);
    for (char **word = self->words; *word; word++)
        gtk_string_list_append(list, tr_control_title(*word));
    return gtk_drop_down_new(G_LIST_MODEL(list), NULL);
}

/* Several numbers have spaces between them, since a comma may be the decimal sign. */
static void show_field(gpointer data)
{
    const binding *self = data;
    g_autoptr(GString) text = g_string_new(text_of(self));
    if (self->parameter->kind == TR_PARAMETER_NUMBERS) {
        g_string_replace(text, ",", " ", 0);
        g_string_replace(text, ".", localeconv()->decimal_point, 0);
    }
    tr_field_show(self->control, text->str);
}

static bool store_field(gpointer data, const char *with_points)
{
    const binding *self = data;
    const bool numbers = self->parameter->kind == TR_PARAMETER_NUMBERS;
    g_autofree char *text =
        numbers ? tr_field_list(with_points)
                : g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->control))));
    tr_error error;
    /* In other text, a comma is the decimal sign only if it cannot be taken as it is. */
    if (store(self, text[0] ? text : NULL, &error) ||
        (!numbers && store(self, with_points, &error)))
        return true;
    if (self->refusal) {
        g_autofree char *sentence = tr_sentence(error.message);
        tr_label_printf(self->refusal, "%s", sentence);
        gtk_widget_show(self->refusal);
    }
    return false;
}

/* Help gives a default that depends on the image in brackets, at its end. */
static GtkWidget *field_new(binding *self)
{
    const tr_parameter *parameter = self->parameter;
    GtkWidget *field = tr_field_attach(gtk_entry_new(), store_field, self);
    g_object_set(field, "width-chars", 11, "placeholder-text",
                 parameter->usual                         ? parameter->usual
                 : g_str_has_suffix(parameter->help, ")") ? _("auto")
                                                          : "",
                 NULL);
    return field;
}

static void show_file(gpointer data)
{
    const binding *self = data;
    const char *path = text_of(self);
    g_autofree char *name = path ? tr_display_name(path) : g_strdup(_("Choose…"));
    GtkWidget *choose = gtk_widget_get_first_child(self->control);
    tr_label_printf(gtk_button_get_child(GTK_BUTTON(choose)), "%s", name);
    gtk_widget_set_visible(gtk_widget_get_last_child(self->control), path != NULL);
}

static void clear_file(const binding *self)
{
    store(self, NULL, NULL);
}

static GtkWidget *file_new(binding *self)
{
    const char *title = tr_control_title(self->parameter->name);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                    "max-width-chars", 14, NULL);
    GtkWidget *choose =
        tr_append(box, g_object_new(GTK_TYPE_BUTTON, "child", label, "action-target",
                                    g_variant_new_string(self->parameter->name), "action-name",
                                    "win.choose-file", NULL));
    tr_widget_describe(choose, tr_say(_("Choose: %s"), title).text);
    GtkWidget *clear = tr_append(
        box, tr_icon_button_new("window-close-symbolic", NULL, tr_say(_("Clear: %s"), title).text));
    g_signal_connect_swapped(clear, "clicked", G_CALLBACK(clear_file), self);
    return box;
}

static void free_binding(gpointer data)
{
    binding *self = data;
    g_strfreev(self->words);
    g_free(self);
}

static binding *binding_new(TrDocument *document, const char *measurement, const char *name)
{
    binding *self = g_new(binding, 1);
    *self =
        (binding){document, measurement,
                  .parameter = tr_revision_parameter(tr_document_get(document), measurement, name)};
    switch (self->parameter->kind) {
    case TR_PARAMETER_SWITCH:
        self->control = gtk_switch_new();
        tr_watch(document, "changed", self->control, show_switch, self);
        g_signal_connect_swapped(self->control, "notify::active", G_CALLBACK(store_switch), self);
        break;
    case TR_PARAMETER_CHOICE:
        self->control = choice_new(self);
        tr_watch(document, "changed", self->control, show_choice, self);
        g_signal_connect_swapped(self->control, "notify::selected", G_CALLBACK(store_choice), self);
        break;
    case TR_PARAMETER_PATH:
        self->control = file_new(self);
        tr_watch(document, "changed", self->control, show_file, self);
        break;
    default:
        self->control = field_new(self);
        tr_watch(document, "changed", self->control, show_field, self);
    }
    g_object_set_data_full(G_OBJECT(self->control), "tr-binding", self, free_binding);
    return self;
}

GtkWidget *tr_control_new(TrDocument *document, const char *measurement, const char *name)
{
    return binding_new(document, measurement, name)->control;
}

GtkWidget *tr_control_add(GtkWidget *box, TrDocument *document, const char *measurement,
                          const char *name)
{
    binding *self = binding_new(document, measurement, name);
    GtkWidget *row = tr_panel_add_row(box, tr_control_title(name), self->control);
    g_autofree char *help = tr_sentence(self->parameter->help);
    gtk_widget_set_tooltip_text(row, help);
    gtk_widget_add_css_class(row, "compact");
    if (self->parameter->kind == TR_PARAMETER_NUMBERS && self->parameter->most > FEW_NUMBERS)
        gtk_widget_set_halign(self->control, GTK_ALIGN_FILL);
    if (GTK_IS_ENTRY(self->control)) {
        self->refusal = tr_append(box, tr_paragraph_new("", "caption error"));
        gtk_widget_hide(self->refusal);
        g_signal_connect_object(self->control, "changed", G_CALLBACK(gtk_widget_hide),
                                self->refusal, G_CONNECT_SWAPPED);
    }
    return row;
}
