#include "app/dialogs/form.h"

#include "app/base/wording.h"
#include "app/widgets/part.h"

struct _TrForm {
    AdwWindow parent;
    TrSession *session;
    tr_form_apply *apply;
    GtkGrid *fields;
    int count;
    GtkWidget *note, *complaint;
};

static void submit(TrForm *self)
{
    tr_revision draft = tr_document_draft(self->session->document);
    tr_error error;
    self->apply(self, self->session, &draft);
    if (tr_document_commit(self->session->document, &draft, TR_EDIT_ONCE, &error)) {
        gtk_window_destroy(GTK_WINDOW(self));
        return;
    }
    g_autofree char *sentence = tr_sentence(error.message);
    tr_label_printf(self->complaint, "%s", sentence);
    gtk_widget_set_visible(self->complaint, TRUE);
}

TrForm *tr_form_new(TrWindow *window, const char *title, const char *note, tr_form_apply *apply)
{
    TrForm *self = g_object_new(tr_form_get_type(), "transient-for", window, "title", title, NULL);
    self->session = window->session;
    self->apply = apply;
    g_object_set(self->note, "label", note, "visible", note != NULL, NULL);
    return self;
}

gpointer tr_form_add(TrForm *form, const char *label, GtkWidget *field)
{
    field = field ? field : g_object_new(GTK_TYPE_ENTRY, "activates-default", TRUE, NULL);
    gtk_widget_set_hexpand(field, TRUE);
    gtk_accessible_update_property(GTK_ACCESSIBLE(field), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
    gtk_grid_attach(form->fields, tr_label_new(label, "dim-label"), 0, form->count, 1, 1);
    gtk_grid_attach(form->fields, field, 1, form->count, 1, 1);
    if (form->count++ == 0)
        gtk_window_set_focus(GTK_WINDOW(form), field);
    return field;
}

gpointer tr_form_field(TrForm *form, int index)
{
    return gtk_grid_get_child_at(form->fields, 1, index);
}

char *tr_form_text(TrForm *form, int index, bool number)
{
    char *text = g_strdup(gtk_editable_get_text(tr_form_field(form, index)));
    return g_strdelimit(g_strstrip(text), number ? "," : "", '.');
}

TR_DEFINE_PART(TrForm, tr_form, ADW_TYPE_WINDOW, "form.ui", TR_CHILD(fields), TR_CHILD(note),
               TR_CHILD(complaint), TR_CALLBACK(submit), TR_KEY(GDK_KEY_Escape, 0, "window.close"))
