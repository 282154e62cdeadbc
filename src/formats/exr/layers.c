#include "formats/exr/layers.h"

#include "base/memory.h"
#include "base/module.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Finding layers compares every pair of channels. */
#define MOST_CHANNELS 16384

bool tr_exr_entries_add(tr_exr_entries *all, const tr_exr_channel *stored, const char *part_name,
                        const char *name, tr_error *error)
{
    if (all->count == MOST_CHANNELS)
        return tr_fail(error, TR_ERROR_INPUT, "it has over %d channels", MOST_CHANNELS);
    const size_t start = part_name[0] ? strlen(part_name) + 1 : 0, size = start + strlen(name) + 1;
    char *full = tr_grow(&all->entries, all->count, sizeof *all->entries, error)
                     ? tr_alloc(size, 1, error)
                     : NULL;
    if (!full)
        return false;
    snprintf(full, size, "%s%s%s", part_name, start ? "/" : "", name);
    const char *dot = strrchr(full + start, '.');
    all->entries[all->count++] =
        (tr_exr_entry){*stored, full, full + start, dot ? dot + 1 : full + start};
    return true;
}

void tr_exr_entries_clear(tr_exr_entries *all)
{
    for (uint32_t i = 0; i < all->count; i++)
        tr_module_free(all->entries[i].name);
    tr_module_free(all->entries);
    *all = (tr_exr_entries){0};
}

/* Nuke spells a layer's channels out. */
static bool is_called(const tr_exr_entry *entry, const char *letters, const char *word)
{
    return strcasecmp(entry->suffix, letters) == 0 || strcasecmp(entry->suffix, word) == 0;
}

static const tr_exr_entry *sibling(const tr_exr_entries *all, const tr_exr_entry *of,
                                   const char *letters, const char *word)
{
    const size_t length = (size_t)(of->suffix - of->name);
    for (const tr_exr_entry *each = all->entries; each < all->entries + all->count; each++)
        if (each->suffix == each->name + length && memcmp(each->name, of->name, length) == 0 &&
            each->stored.part.index == of->stored.part.index && is_called(each, letters, word))
            return each;
    return NULL;
}

/* Whether this is the R of a layer of RGB, or the Y of one without. */
static bool starts_layer(const tr_exr_entries *all, const tr_exr_entry *first, tr_exr_layer *layer)
{
    const bool is_red = is_called(first, "R", "red");
    if (!is_red && strcmp(first->suffix, "Y") != 0)
        return false;
    const tr_exr_entry *green = sibling(all, first, "G", "green");
    const tr_exr_entry *blue = sibling(all, first, "B", "blue");
    const bool has_rgb = green && blue && sibling(all, first, "R", "red");
    /* Beside an X in a layer, Y is a coordinate, as of a normal. */
    if (is_red != has_rgb ||
        (!is_red && first->suffix != first->own && sibling(all, first, "X", "X")))
        return false;
    *layer = (tr_exr_layer){.channels = {first, is_red ? green : sibling(all, first, "RY", "RY"),
                                         is_red ? blue : sibling(all, first, "BY", "BY")}};
    layer->count = layer->channels[1] && layer->channels[2] ? 3 : 1;
    layer->has_chroma = !is_red && layer->count == 3;
    const tr_exr_entry *alpha = sibling(all, first, "A", "alpha");
    if (alpha)
        layer->channels[layer->count++] = alpha;
    snprintf(layer->name, sizeof layer->name, "%.*s",
             (int)TR_MAX(first->suffix - first->name - 1, 0), first->name);
    return true;
}

static bool take_channel(const tr_exr_entry *entry, tr_exr_layer *layer)
{
    *layer = (tr_exr_layer){.channels = {entry}, .count = 1};
    snprintf(layer->name, sizeof layer->name, "%s", entry->name);
    return true;
}

static void add_to_list(char *list, size_t size, const char *name)
{
    const size_t used = strlen(list);
    if (name[0] && used + strlen(name) + sizeof ", , …" <= size)
        snprintf(list + used, size - used, "%s%s", used ? ", " : "", name);
    else if (name[0] && !strstr(list, "…"))
        snprintf(list + used, size - used, ", …");
}

bool tr_exr_choose(const tr_exr_entries *all, const char *wanted, tr_exr_layer *chosen,
                   tr_error *error)
{
    char list[320] = "";
    uint32_t layers = 0;
    for (const tr_exr_entry *each = all->entries; each < all->entries + all->count; each++) {
        if (!starts_layer(all, each, chosen))
            continue;
        if (wanted[0] ? strcmp(chosen->name, wanted) == 0 : each->suffix == each->own)
            return true;
        add_to_list(list, sizeof list, chosen->name);
        layers++;
    }
    if (!wanted[0] && layers == 1)
        return true;
    for (const tr_exr_entry *each = all->entries; each < all->entries + all->count; each++) {
        if (wanted[0] ? strcmp(each->name, wanted) == 0 : all->count == 1)
            return take_channel(each, chosen);
        add_to_list(list, sizeof list, each->name);
    }
    if (wanted[0])
        return tr_fail(error, TR_ERROR_INPUT, "there is no layer or channel '%s'; it has %s",
                       wanted, list);
    return tr_fail(error, TR_ERROR_INPUT,
                   "it has no main image; choose a layer or a channel with --dataset: %s", list);
}
