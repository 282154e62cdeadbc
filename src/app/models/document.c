#include "app/models/document.h"

#include "app/base/wording.h"
#include "base/atomic_file.h"
#include "sources/stamp.h"

#define MOST_STEPS 100

struct _TrDocument {
    TrModel parent;
    TrMessages *messages;
    GArray *revisions; /* of tr_revision, oldest first */
    guint current;
    tr_edit under_way;
    char *path, *name;
    tr_stamp stamp;
    tr_revision saved;
    tr_crosshair loose;
    uint32_t line_width;
    bool unsaved, can_undo, can_redo;
};

static tr_revision *current(TrDocument *self)
{
    return &g_array_index(self->revisions, tr_revision, self->current);
}

static bool is_as_saved(TrDocument *self)
{
    const tr_revision *now = current(self);
    const tr_shape shape = tr_revision_selection(now).shape,
                   saved = tr_revision_selection(&self->saved).shape;
    return tr_analysis_equal(&self->saved.analysis, &now->analysis) &&
           tr_shape_equal(&shape, &saved);
}

static void set_saved(TrDocument *self, tr_revision saved)
{
    tr_revision_clear(&self->saved);
    self->saved = saved;
}

static void announce(TrDocument *self)
{
    const tr_shape shape = tr_revision_selection(current(self)).shape;
    if (shape.kind == TR_SHAPE_LINE)
        self->line_width = shape.width;
    self->unsaved =
        !is_as_saved(self) && (self->path || !tr_is_only_viewing(&current(self)->analysis));
    self->can_undo = self->current > 0 || self->loose.shown;
    self->can_redo = self->current + 1 < self->revisions->len;
    tr_model_changed(self, NULL);
}

const tr_revision *tr_document_get(TrDocument *self)
{
    return current(self);
}

const tr_arguments *tr_document_get_shared(TrDocument *self)
{
    return &current(self)->analysis.shared;
}

const tr_argument *tr_document_get_argument(TrDocument *self, const char *measurement,
                                            const char *name)
{
    return tr_revision_argument(current(self), measurement, name);
}

double tr_document_get_number(TrDocument *self, const char *measurement, const char *name,
                              double otherwise)
{
    const tr_argument *argument = tr_document_get_argument(self, measurement, name);
    return argument ? argument->numbers[0] : otherwise;
}

tr_revision tr_document_draft(TrDocument *self)
{
    return tr_revision_copy(current(self));
}

static void add_step(TrDocument *self, const tr_revision *revision)
{
    g_array_append_vals(self->revisions, revision, 1);
    if (self->revisions->len > MOST_STEPS + 1)
        g_array_remove_index(self->revisions, 0);
    self->current = self->revisions->len - 1;
}

static bool finish(TrDocument *self, tr_revision *draft, tr_error *error)
{
    tr_error own;
    const bool valid = tr_revision_finish(draft, error ? error : &own);
    if (!valid && !error) {
        g_autofree char *sentence = tr_sentence(own.message);
        tr_messages_report(self->messages, TR_TOPIC_OTHER, "%s", sentence);
    }
    return valid;
}

bool tr_document_commit(TrDocument *self, tr_revision *draft, tr_edit edit, tr_error *error)
{
    const bool valid = finish(self, draft, error);
    const bool same = tr_revision_equal(draft, current(self));
    if (!valid || (same && g_strcmp0(draft->selected, current(self)->selected) == 0)) {
        tr_revision_clear(draft);
        return valid;
    }
    const bool amends = same || edit == TR_EDIT_AMEND;
    if (edit == TR_EDIT_AMEND && is_as_saved(self))
        set_saved(self, tr_revision_copy(draft));
    if (!amends)
        g_array_set_size(self->revisions, self->current + 1);
    if (amends || (edit != TR_EDIT_ONCE && edit == self->under_way)) {
        tr_revision_clear(current(self));
        *current(self) = *draft;
    } else {
        add_step(self, draft);
        self->under_way = edit;
    }
    announce(self);
    return true;
}

bool tr_document_set(TrDocument *self, const char *measurement, const char *name, const char *text,
                     tr_error *error)
{
    tr_revision draft = tr_document_draft(self);
    tr_revision_set(&draft, measurement, name, text);
    return tr_document_commit(self, &draft, TR_EDIT_ONCE, error);
}

void tr_document_end_edit(TrDocument *self)
{
    self->under_way = TR_EDIT_ONCE;
}

bool tr_document_can_undo(TrDocument *self)
{
    return self->can_undo;
}

bool tr_document_can_redo(TrDocument *self)
{
    return self->can_redo;
}

static void go_to(TrDocument *self, guint index)
{
    self->current = index;
    self->loose = (tr_crosshair){0};
    tr_document_end_edit(self);
    announce(self);
}

void tr_document_undo(TrDocument *self)
{
    go_to(self, self->current - (self->current > 0 && !self->loose.shown));
}

void tr_document_redo(TrDocument *self)
{
    go_to(self, self->current + self->can_redo);
}

void tr_document_forget_history(TrDocument *self)
{
    g_array_set_size(self->revisions, self->current + 1);
    g_array_remove_range(self->revisions, 0, self->current);
    go_to(self, 0);
}

static void note_saved(TrDocument *self, const char *path)
{
    tr_take_string(&self->name, path ? g_filename_display_basename(path) : NULL);
    tr_take_string(&self->path, g_strdup(path));
    self->stamp = path ? tr_stamp_of(self->path) : (tr_stamp){0};
    set_saved(self, tr_revision_copy(current(self)));
}

bool tr_document_replace(TrDocument *self, tr_revision *draft, const char *path)
{
    if (!finish(self, draft, NULL)) {
        tr_revision_clear(draft);
        return false;
    }
    g_array_set_size(self->revisions, 0);
    add_step(self, draft);
    note_saved(self, path);
    go_to(self, 0);
    return true;
}

const char *tr_document_get_path(TrDocument *self)
{
    return self->path;
}

bool tr_document_file_has_changed(TrDocument *self)
{
    return self->path && tr_holds_data(self->path) &&
           !tr_stamp_equal(self->stamp, tr_stamp_of(self->path));
}

void tr_document_mark_saved(TrDocument *self, const char *path)
{
    note_saved(self, path);
    announce(self);
}

void tr_document_mark_unsaved(TrDocument *self)
{
    set_saved(self, tr_revision_of(&(tr_analysis){0}));
    announce(self);
}

tr_selection tr_document_get_selection(TrDocument *self)
{
    return self->loose.shown ? (tr_selection){.crosshair = self->loose}
                             : tr_revision_selection(current(self));
}

void tr_document_select(TrDocument *self, tr_selection selection, tr_edit edit)
{
    const tr_selection before = tr_document_get_selection(self);
    const bool was_loose = self->loose.shown;
    const bool loose = selection.crosshair.shown && !selection.crosshair.frozen;
    self->loose = loose ? selection.crosshair : (tr_crosshair){0};
    if (!loose) {
        tr_revision draft = tr_document_draft(self);
        tr_revision_select(&draft, &selection);
        tr_document_commit(self, &draft, edit, NULL);
    }
    if ((loose || was_loose) && !tr_selection_equal(&before, &selection))
        announce(self);
}

void tr_document_drop_loose_crosshair(TrDocument *self)
{
    if (self->loose.shown)
        go_to(self, self->current);
}

void tr_document_select_region(TrDocument *self, const char *name)
{
    if (g_strcmp0(name, current(self)->selected) == 0)
        return;
    tr_take_string(&current(self)->selected, g_strdup(name));
    announce(self);
}

uint32_t tr_document_get_line_width(TrDocument *self)
{
    return self->line_width;
}

TrDocument *tr_document_new(TrMessages *messages)
{
    TrDocument *self = g_object_new(tr_document_get_type(), NULL);
    const tr_revision empty = tr_revision_of(&(tr_analysis){0});
    self->line_width = 1;
    self->revisions = g_array_new(FALSE, FALSE, sizeof(tr_revision));
    g_array_set_clear_func(self->revisions, (GDestroyNotify)tr_revision_clear);
    add_step(self, &empty);
    note_saved(self, NULL);
    self->messages = messages;
    return self;
}

static void clear(GObject *object)
{
    TrDocument *self = TR_DOCUMENT(object);
    g_array_unref(self->revisions);
    tr_revision_clear(&self->saved);
    g_free(self->path);
    g_free(self->name);
}

TR_DEFINE_MODEL(
    TrDocument, tr_document, TR_CLEAR(clear),
    TR_PROPERTIES(klass, {"name", G_TYPE_STRING, offsetof(TrDocument, name), TR_READ_ONLY},
                  {"unsaved", G_TYPE_BOOLEAN, offsetof(TrDocument, unsaved), TR_READ_ONLY},
                  {"can-undo", G_TYPE_BOOLEAN, offsetof(TrDocument, can_undo), TR_READ_ONLY},
                  {"can-redo", G_TYPE_BOOLEAN, offsetof(TrDocument, can_redo), TR_READ_ONLY}))
