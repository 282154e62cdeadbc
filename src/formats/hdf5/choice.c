#include "formats/hdf5/choice.h"

#include "formats/hdf5/array.h"
#include "formats/hdf5/metadata.h"

#include <stdio.h>

#define FIRST_PART "data_000001"
#define MOST_LISTED 8
#define MOST_DEFAULTS 16
#define MOST_FILES_DEEP 2
#define LIST_SIZE 340

typedef struct {
    size_t count;
    tr_h5_choice first[MOST_LISTED];
    hid_t datasets[MOST_LISTED]; /* to tell a second link to one of them */
} candidates;

typedef struct {
    candidates signals, images;
    tr_error broken; /* of the first link that leads nowhere */
    const char *path;
    uint32_t depth;
} search;

static tr_h5_path join(const char *group, const char *name)
{
    tr_h5_path path;
    const bool has_slash = group[0] && group[strlen(group) - 1] == '/';
    snprintf(path.text, sizeof path.text, "%.510s%s%.510s", name[0] == '/' ? "" : group,
             name[0] == '/' || has_slash ? "" : "/", name);
    return path;
}

static tr_h5_choice choice_at(const char *path)
{
    tr_h5_choice choice = {0};
    const char *slash = strrchr(path, '/');
    snprintf(choice.group, sizeof choice.group, "%.*s", (int)TR_MAX(slash - path, 1), path);
    snprintf(choice.name, sizeof choice.name, "%.511s", slash + 1);
    return choice;
}

tr_h5_path tr_h5_choice_path(const tr_h5_choice *choice)
{
    tr_h5_path path = join(choice->group, choice->name);
    if (choice->is_series)
        snprintf(path.text, sizeof path.text, "%s", choice->group);
    return path;
}

static bool is_image(hid_t object)
{
    if (H5Iget_type(object) != H5I_DATASET || tr_h5_shape_of(object).rank < 2)
        return false;
    TR_H5_LOCAL type = H5Dget_type(object);
    const H5T_class_t kind = H5Tget_class(type);
    return (kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM) &&
           strcmp(tr_h5_attribute_text(object, "CLASS").text, "PALETTE") != 0;
}

/* Before 2014 the signal was the dataset whose own `signal` is 1. */
static herr_t find_old_signal(hid_t group, const char *name, const H5L_info_t *info, void *context)
{
    (void)info;
    TR_H5_LOCAL field = tr_h5_open_optional(group, name);
    if (tr_h5_attribute_number(field, "signal") != 1)
        return 0;
    tr_h5_text *signal = context;
    snprintf(signal->text, sizeof signal->text, "%s", name);
    return 1;
}

/* A signal that leads nowhere counts as one, so that opening it gives the cause. */
static bool find_signal(hid_t group, const char *path, tr_h5_choice *choice)
{
    tr_h5_text signal = tr_h5_attribute_text(group, "signal");
    const bool is_series = tr_h5_has(group, FIRST_PART) &&
                           (!tr_h5_has(group, signal.text) || strcmp(signal.text, FIRST_PART) == 0);
    if (is_series)
        signal = (tr_h5_text){FIRST_PART};
    else if (!signal.text[0] && tr_h5_is_class(group, "NXdata"))
        H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, find_old_signal, &signal);
    if (!signal.text[0])
        return false;
    *choice = choice_at(join(path, signal.text).text);
    choice->is_series = is_series;
    TR_H5_LOCAL dataset = tr_h5_open_optional(group, signal.text);
    return dataset > 0 ? is_image(dataset) : is_series || tr_h5_is_class(group, "NXdata");
}

static void add(candidates *list, const tr_h5_choice *choice, hid_t dataset)
{
    for (size_t i = 0; i < TR_MIN(list->count, MOST_LISTED); i++)
        if (tr_h5_is_same(list->datasets[i], dataset))
            return;
    if (list->count < MOST_LISTED) {
        list->first[list->count] = *choice;
        list->datasets[list->count] = dataset > 0 && H5Iinc_ref(dataset) > 0 ? dataset : -1;
    }
    list->count++;
}

static void search_group(search *job, hid_t group, const char *path);

static herr_t consider(hid_t root, const char *name, const H5L_info_t *link, void *context)
{
    search *job = context;
    const tr_h5_path path = join(job->path, name);
    tr_error error;
    tr_h5_choice choice = choice_at(path.text);
    TR_H5_LOCAL object = tr_h5_open(root, name, &error);
    if (object < 0 && link->type != H5L_TYPE_SOFT && job->broken.kind == TR_ERROR_NONE) {
        job->broken = error;
        tr_h5_explain(&job->broken, "%s", path.text);
    }
    if (is_image(object))
        add(&job->images, &choice, object);
    if (H5Iget_type(object) != H5I_GROUP)
        return 0;
    if (find_signal(object, path.text, &choice)) {
        TR_H5_LOCAL signal = tr_h5_open_optional(object, choice.name);
        add(&job->signals, &choice, signal);
    }
    if (link->type == H5L_TYPE_EXTERNAL && job->depth < MOST_FILES_DEEP)
        search_group(job, object, path.text);
    return 0;
}

static void search_group(search *job, hid_t group, const char *path)
{
    const char *outer = job->path;
    job->path = path;
    job->depth++;
    if (H5Lvisit(group, H5_INDEX_NAME, H5_ITER_INC, consider, job) < 0)
        tr_h5_set_error(&job->broken);
    job->depth--;
    job->path = outer;
}

static void end_search(search *job)
{
    for (size_t i = 0; i < MOST_LISTED; i++) {
        tr_h5_close(&job->signals.datasets[i]);
        tr_h5_close(&job->images.datasets[i]);
    }
}

static const char *print_list(const candidates *list, char text[LIST_SIZE + 32])
{
    size_t used = 0, shown = 0;
    for (; shown < TR_MIN(list->count, MOST_LISTED); shown++) {
        const tr_h5_path path = tr_h5_choice_path(&list->first[shown]);
        if (shown > 0 && used + 2 + strlen(path.text) >= LIST_SIZE)
            break;
        snprintf(text + used, LIST_SIZE - used, "%s%.300s", shown ? ", " : "", path.text);
        used = strlen(text);
    }
    if (shown < list->count)
        snprintf(text + used, 32, " and %zu more", list->count - shown);
    return text;
}

static bool choose_only(hid_t group, const char *path, tr_h5_choice *choice, tr_error *error)
{
    search job = {0};
    search_group(&job, group, path);
    end_search(&job);
    const candidates *list = job.signals.count > 0 ? &job.signals : &job.images;
    char text[LIST_SIZE + 32];
    if (list->count > 1)
        return tr_fail(error, TR_ERROR_INPUT, "it holds %zu images; choose one with --dataset: %s",
                       list->count, print_list(list, text));
    /* What is missing may be the image that was meant. */
    if (job.signals.count == 0 && job.broken.kind != TR_ERROR_NONE) {
        *error = job.broken;
        if (list->count == 1)
            tr_error_set(error, error->kind, "%s; --dataset %s reads the image that is there",
                         job.broken.message, print_list(list, text));
        return false;
    }
    *choice = list->first[0];
    return list->count == 1 ||
           tr_fail(error, TR_ERROR_INPUT,
                   "%s holds no image: no dataset of real numbers has two or more axes",
                   strcmp(path, "/") == 0 ? "it" : path);
}

/* Follows the `default` attributes from a group to a signal. */
static bool find_default(hid_t file, tr_h5_path path, tr_h5_choice *choice, bool *found,
                         tr_error *error)
{
    for (uint32_t step = 0; step < MOST_DEFAULTS; step++) {
        TR_H5_LOCAL object = tr_h5_open(file, path.text, error);
        if (object < 0)
            return tr_h5_explain(error, "its NeXus default cannot be read");
        *choice = choice_at(path.text);
        *found = is_image(object) ||
                 (H5Iget_type(object) == H5I_GROUP && find_signal(object, path.text, choice));
        const tr_h5_text next = tr_h5_attribute_text(object, "default");
        if (*found || !next.text[0])
            break;
        path = join(path.text, next.text);
    }
    return true;
}

static bool refuse_wanted(hid_t file, tr_error *error)
{
    const tr_error cause = *error;
    search job = {0};
    char text[LIST_SIZE + 32];
    search_group(&job, file, "/");
    end_search(&job);
    return job.images.count > 0 && tr_fail(error, cause.kind, "%s; --dataset takes %s",
                                           cause.message, print_list(&job.images, text));
}

bool tr_h5_choose(hid_t file, const char *wanted, tr_h5_choice *choice, tr_error *error)
{
    tr_h5_path path = join("/", wanted);
    for (size_t end = strlen(path.text); end > 1 && path.text[end - 1] == '/'; end--)
        path.text[end - 1] = '\0';
    TR_H5_LOCAL object = tr_h5_open(file, path.text, error);
    if (object < 0)
        return refuse_wanted(file, error);
    if (H5Iget_type(object) != H5I_GROUP && !is_image(object)) {
        tr_error_set(error, TR_ERROR_INPUT,
                     "%s is no image, which has real numbers along two or more axes", path.text);
        return refuse_wanted(file, error);
    }
    bool found = false;
    return find_default(file, path, choice, &found, error) &&
           (found || choose_only(object, path.text, choice, error));
}
