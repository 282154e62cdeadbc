#include "app/models/recovery.h"

#include "app/models/opening.h"
#include "base/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define ANALYSIS "analysis.transect"
#define OPENED "opened"

/* The analysis's path or "", the images, and the index of the one on screen. Paths are bytes. */
#define OPENED_TYPE "(ayaayu)"
#define OPENED_FORMAT "(^ay^aayu)"

#define DELAY_MS 1000

/* A folder, and the descriptor that holds its lock. {0} is none. */
typedef struct {
    char *path;
    int lock;
} holding;

struct tr_recovery {
    TrSession *session;
    holding own, claimed;
    bool stopped, has_failed;
    guint timer;
};

static char *root_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "transect", "unsaved", NULL);
}

static holding hold(const char *path, int how)
{
    const int lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, how) == 0)
        return (holding){g_strdup(path), lock};
    if (lock >= 0)
        close(lock);
    return (holding){0};
}

static void let_go(holding *held, bool removing)
{
    if (!held->path)
        return;
    g_autoptr(GDir) listing = removing ? g_dir_open(held->path, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        unlinkat(held->lock, name, 0);
    if (removing)
        g_rmdir(held->path);
    close(held->lock);
    g_clear_pointer(&held->path, g_free);
}

static bool make_folder(tr_recovery *self, tr_error *error)
{
    g_autofree char *root = root_path();
    g_autofree char *path = g_build_filename(root, "XXXXXX", NULL);
    if (g_mkdir_with_parents(root, 0700) == 0 && g_mkdtemp(path))
        self->own = hold(path, LOCK_EX);
    return self->own.path || tr_fail(error, TR_ERROR_IO, "%s: %s", root, g_strerror(errno));
}

static GVariant *list_opened(const TrSession *session)
{
    const tr_decoded *frame = tr_frame_get(session->frame);
    const tr_sequence *files = frame->sequence;
    const char *saved = tr_document_get_path(session->document);
    g_autofree char *path = saved ? g_canonicalize_filename(saved, NULL) : g_strdup("");
    const uint32_t count = files && frame->stamp.inode ? files->count : 0;
    g_auto(GStrv) images = g_new0(char *, count + 1);
    for (uint32_t i = 0; i < (count && files->folder ? 1 : count); i++)
        images[i] =
            g_canonicalize_filename(files->folder ? files->folder : files->files[i].path, NULL);
    return g_variant_ref_sink(g_variant_new(OPENED_FORMAT, path, images, frame->file));
}

/* The analysis comes last, since a folder without one is passed over. */
static bool write_copy(tr_recovery *self, tr_error *error)
{
    g_autofree char *list = g_build_filename(self->own.path, OPENED, NULL);
    g_autofree char *path = g_build_filename(self->own.path, ANALYSIS, NULL);
    g_autoptr(GVariant) opened = list_opened(self->session);
    tr_text text = {0};
    const bool done =
        tr_session_print(self->session, path, &text, error) &&
        tr_write_file(list, g_variant_get_data(opened), g_variant_get_size(opened), error) &&
        tr_write_file(path, text.data, text.length, error);
    tr_text_clear(&text);
    return done;
}

static gboolean keep(gpointer data)
{
    tr_recovery *self = data;
    if (tr_model_get_flag(self->session->view, "dragged"))
        return G_SOURCE_CONTINUE;
    tr_error error;
    const bool kept = (self->own.path || make_folder(self, &error)) && write_copy(self, &error);
    if (!kept && !self->has_failed)
        tr_messages_report(self->session->messages, TR_TOPIC_KEEPING,
                           _("Unsaved work would not survive a crash: %s"), error.message);
    self->has_failed = !kept;
    self->timer = 0;
    return G_SOURCE_REMOVE;
}

static void follow(tr_recovery *self)
{
    if (self->stopped || !tr_model_get_flag(self->session->document, "unsaved")) {
        g_clear_handle_id(&self->timer, g_source_remove);
        let_go(&self->own, true);
    } else if (!self->timer) {
        self->timer = g_timeout_add(DELAY_MS, keep, self);
    }
}

static void follow_frame(tr_recovery *self)
{
    if (!tr_frame_get(self->session->frame)->follows)
        follow(self);
}

static void free_recovery(gpointer data)
{
    tr_recovery *self = data;
    g_clear_handle_id(&self->timer, g_source_remove);
    let_go(&self->own, false);
    let_go(&self->claimed, false);
    g_free(self);
}

tr_recovery *tr_recovery_start(TrSession *session)
{
    tr_recovery *self = g_new0(tr_recovery, 1);
    self->session = session;
    g_object_set_data_full(G_OBJECT(session), "tr-recovery", self, free_recovery);
    g_signal_connect_swapped(session->document, "changed", G_CALLBACK(follow), self);
    g_signal_connect_swapped(session->frame, "changed", G_CALLBACK(follow_frame), self);
    return self;
}

void tr_recovery_stop(tr_recovery *self)
{
    self->stopped = true;
    follow(self);
}

/* What cannot be read gives no paths. */
static void read_opened(const char *folder, char **path, GStrv *images, uint32_t *file)
{
    g_autofree char *list = g_build_filename(folder, OPENED, NULL);
    char *bytes = NULL;
    gsize length = 0;
    g_file_get_contents(list, &bytes, &length, NULL);
    g_autoptr(GVariant) opened = g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE(OPENED_TYPE), bytes, length, FALSE, g_free, bytes));
    g_variant_get(opened, OPENED_FORMAT, path, images, file);
    if (!**path)
        g_clear_pointer(path, g_free);
}

static char *describe(const char *folder, gint64 time)
{
    g_autofree char *path = NULL;
    g_auto(GStrv) images = NULL;
    read_opened(folder, &path, &images, NULL);
    g_autofree char *name = path || images[0] ? tr_display_name(path ? path : images[0]) : NULL;
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_local(time);
    g_autofree char *when = g_date_time_format(moment, "%x %X");
    return g_strdup_printf("%s, %s", name ? name : _("an analysis"), when);
}

char *tr_recovery_claim(tr_recovery *self)
{
    g_autofree char *root = root_path();
    g_autoptr(GDir) listing = g_dir_open(root, 0, NULL);
    gint64 newest = G_MININT64;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *folder = g_build_filename(root, name, NULL);
        holding held = hold(folder, LOCK_EX | LOCK_NB);
        GStatBuf status;
        const bool newer =
            held.path && fstatat(held.lock, ANALYSIS, &status, 0) == 0 && status.st_mtime > newest;
        let_go(newer ? &self->claimed : &held, false);
        if (newer) {
            self->claimed = held;
            newest = status.st_mtime;
        }
    }
    return self->claimed.path ? describe(self->claimed.path, newest) : NULL;
}

/* Until now the work stays claimed, so that it is offered again if it cannot be opened. */
static void adopt(gpointer data)
{
    tr_recovery *self = data;
    let_go(&self->own, true);
    self->own = self->claimed;
    self->claimed = (holding){0};
}

void tr_recovery_restore(tr_recovery *self)
{
    g_autofree char *copy = g_build_filename(self->claimed.path, ANALYSIS, NULL);
    tr_opening *opening = tr_opening_new(self->session, (const char *[]){copy, NULL});
    g_free(opening->path);
    g_strfreev(opening->images);
    read_opened(self->claimed.path, &opening->path, &opening->images, &opening->place.file);
    opening->restored = adopt;
    opening->data = self;
    tr_opening_start(opening);
}

void tr_recovery_discard(tr_recovery *self)
{
    let_go(&self->claimed, true);
}

void tr_recovery_leave(tr_recovery *self)
{
    let_go(&self->claimed, false);
}
