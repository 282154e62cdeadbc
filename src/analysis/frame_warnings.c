#include "analysis/frame_warnings.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789.-+"

struct tr_frame_warning {
    tr_frame_warning *next;
    uint32_t frames, first_frame;
    bool varies;
    char text[]; /* as its first frame gave it */
};

static bool is_alike(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, DIGITS);
        b += strspn(b, DIGITS);
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}

static bool add(tr_frame_warning **link, const char *text, uint32_t frame, tr_error *error)
{
    while (*link && !is_alike((*link)->text, text))
        link = &(*link)->next;
    if (!*link) {
        if (!(*link = tr_alloc(1, sizeof **link + strlen(text) + 1, error)))
            return false;
        memcpy((*link)->text, text, strlen(text) + 1);
        (*link)->first_frame = frame;
    }
    (*link)->frames++;
    (*link)->varies |= strcmp((*link)->text, text) != 0;
    return true;
}

bool tr_frame_warnings_add(tr_frame_warnings *all, const tr_result *frame, uint32_t region_count,
                           tr_error *error)
{
    if (!all->lists && !(all->lists = tr_alloc(region_count + 1, sizeof(void *), error)))
        return false;
    all->region_count = region_count;
    for (size_t i = 0; i < frame->warning_count; i++) {
        const tr_warning *each = &frame->warnings[i];
        const uint32_t list = each->region == TR_ALL_REGIONS ? 0 : each->region + 1;
        if (!add(&all->lists[list], each->text, all->frames, error))
            return false;
    }
    all->frames++;
    return true;
}

void tr_frame_warnings_report(const tr_frame_warnings *all, const char *prefix, tr_result *result)
{
    for (uint32_t list = 0; all->lists && list <= all->region_count; list++)
        for (const tr_frame_warning *each = all->lists[list]; each; each = each->next) {
            const uint32_t region = list == 0 ? TR_ALL_REGIONS : list - 1;
            if (each->frames >= all->frames && !each->varies)
                tr_result_warn_of(result, region, "%s%s", prefix, each->text);
            else
                tr_result_warn_of(result, region, "%sin %u of %u frames, first in number %u: %s",
                                  prefix, TR_MIN(each->frames, all->frames), all->frames,
                                  each->first_frame, each->text);
        }
}

void tr_frame_warnings_clear(tr_frame_warnings *all)
{
    for (uint32_t list = 0; all->lists && list <= all->region_count; list++)
        for (tr_frame_warning *each = all->lists[list], *next; each; each = next) {
            next = each->next;
            free(each);
        }
    free(all->lists);
    *all = (tr_frame_warnings){0};
}
