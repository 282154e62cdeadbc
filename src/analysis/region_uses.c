#include "analysis/region_uses.h"

#include "analysis/limits.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const tr_argument *old, *now;
    tr_region_set *before, *after; /* of those alone; the second may be NULL */
} change;

static bool is_one_of(const tr_argument *argument, const char *const *names)
{
    while (*names && strcmp(*names, argument->parameter->name) != 0)
        names++;
    return *names != NULL;
}

static bool is_edit_of_peaks(const tr_argument *argument)
{
    return argument->name && is_one_of(argument, (const char *[]){"add-peak", "remove-peak", NULL});
}

/* The region's name starts the argument's text, or is its name. This is 0 if it names none. */
static size_t name_length(const tr_argument *argument)
{
    if (argument->parameter == &tr_parameter_limit)
        return tr_limit_of(argument).roi_length;
    if (is_edit_of_peaks(argument))
        return strlen(argument->name);
    return is_one_of(argument,
                     (const char *[]){"background", "reference", "task", "only-roi", NULL})
               ? strlen(argument->text)
               : 0;
}

static bool has_region(const tr_region_set *set, const char *name)
{
    tr_error unused;
    return set && tr_region_set_find(set, name, &unused);
}

/* A cell or a point keeps what follows its group's name. `*place` becomes NULL if it has gone. */
static bool carry(const change *edit, const char *name, tr_argument **place, tr_error *error)
{
    tr_argument *use = *place, *made = NULL;
    tr_text text = {0};
    if (edit->after && edit->old->name && edit->now->name)
        tr_text_printf(&text, "%s%s", edit->now->name, name + strlen(edit->old->name));
    bool done = tr_text_ok(&text, error);
    if (done && text.length > 0 && has_region(edit->after, text.data)) {
        const bool peaks = is_edit_of_peaks(use);
        tr_text_append(&text, peaks ? "" : use->text + strlen(name));
        done = tr_text_ok(&text, error) &&
               (made = tr_argument_parse(use->parameter, peaks ? use->text : text.data,
                                         peaks ? text.data : NULL, error));
    }
    tr_text_clear(&text);
    if (done) {
        tr_argument_unref(use);
        *place = made;
    }
    return done;
}

static bool follow(const change *edit, tr_arguments *arguments, tr_error *error)
{
    bool done = true;
    for (uint32_t i = arguments->count; done && i-- > 0;) {
        const tr_argument *use = arguments->items[i];
        char *name =
            tr_copy_part(is_edit_of_peaks(use) ? use->name : use->text, name_length(use), error);
        done = name &&
               (!has_region(edit->before, name) || carry(edit, name, &arguments->items[i], error));
        if (!arguments->items[i])
            tr_arguments_remove_at(arguments, i, 1);
        free(name);
    }
    return done;
}

static tr_region_set *regions_of(const tr_argument *argument, tr_rect bounds, tr_error *error)
{
    tr_argument *only = (tr_argument *)argument;
    return tr_region_set_new(&(tr_arguments){1, &only}, bounds, error);
}

bool tr_follow_region(tr_analysis *analysis, const tr_argument *old, const tr_argument *now,
                      tr_rect bounds, tr_error *error)
{
    if (old->parameter == &tr_parameter_region)
        return true;
    /* An outline's names are the same on any image, and the smallest is the quickest to lay on. */
    const tr_rect pixel = {0, 0, 1, 1};
    change edit = {old, now, regions_of(old, old->content ? bounds : pixel, error), NULL};
    bool done = edit.before && (!now || (edit.after = regions_of(now, pixel, error)));
    for (uint32_t i = 0; done && i < analysis->count; i++) {
        tr_arguments *arguments = &analysis->measurements[i].arguments;
        if (tr_arguments_of(arguments, TR_REGIONS).count == 0)
            done = follow(&edit, arguments, error);
    }
    tr_region_set_unref(edit.before);
    tr_region_set_unref(edit.after);
    return done;
}
