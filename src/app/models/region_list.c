#include "app/models/region_list.h"

#include <gio/gio.h>

struct _TrRegionItem {
    TrModel parent;
    tr_argument *argument;
    tr_region_set *set; /* of that argument alone */
    const tr_region *region;
    const char *name, *outline;
};

const tr_region *tr_region_item_get_region(TrRegionItem *self)
{
    return self->region;
}

const tr_argument *tr_region_item_get_argument(TrRegionItem *self)
{
    return self->argument;
}

static void clear_item(GObject *object)
{
    tr_argument_unref(TR_REGION_ITEM(object)->argument);
    tr_region_set_unref(TR_REGION_ITEM(object)->set);
}

TR_DEFINE_MODEL(
    TrRegionItem, tr_region_item, TR_CLEAR(clear_item),
    TR_PROPERTIES(klass, {"name", G_TYPE_STRING, offsetof(TrRegionItem, name), TR_READ_ONLY},
                  {"outline", G_TYPE_STRING, offsetof(TrRegionItem, outline), TR_READ_ONLY}))

struct _TrRegionList {
    TrModel parent;
    TrDocument *document;
    TrFrame *frame;
    tr_rect bounds;   /* that the items were made for */
    uint64_t corners; /* the id of the argument that their points were laid out by, or 0 */
    GPtrArray *items;
    TrRegionItem *selected;
};

static GType item_type(G_GNUC_UNUSED GListModel *list)
{
    return tr_region_item_get_type();
}

static guint item_count(GListModel *list)
{
    return TR_REGION_LIST(list)->items->len;
}

static gpointer item_at(GListModel *list, guint position)
{
    const GPtrArray *items = TR_REGION_LIST(list)->items;
    return position < items->len ? g_object_ref(items->pdata[position]) : NULL;
}

static void implement_list(GListModelInterface *list)
{
    list->get_item_type = item_type;
    list->get_n_items = item_count;
    list->get_item = item_at;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TrRegionList, tr_region_list, tr_model_get_type(),
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, implement_list))

/* An argument that does not fit the image gives no items. The measurements report why. */
static void add_items(GPtrArray *items, tr_argument *argument, const tr_argument *corners,
                      tr_rect bounds)
{
    tr_error unused;
    /* Arguments are sorted by their keys, so the corners come first. */
    tr_argument *given[] = {(tr_argument *)corners, argument};
    tr_region_set *set =
        tr_region_set_new(&(tr_arguments){corners ? 2 : 1, given + !corners}, bounds, &unused);
    for (uint32_t i = 0; set && i < set->regions->count; i++) {
        TrRegionItem *item = g_object_new(tr_region_item_get_type(), NULL);
        item->argument = tr_argument_ref(argument);
        item->set = tr_region_set_ref(set);
        item->region = &set->regions->items[i];
        item->name = item->region->name;
        item->outline = argument->text;
        g_ptr_array_add(items, item);
    }
    tr_region_set_unref(set);
}

/* Only what is new is laid on the image, so a drag among many regions costs what one does. */
static GPtrArray *make_items(TrRegionList *self, tr_rect bounds)
{
    const GPtrArray *old = self->items;
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    for (guint i = tr_rect_equal(bounds, self->bounds) ? old->len : 0; i-- > 0;)
        g_hash_table_insert(firsts, ((TrRegionItem *)old->pdata[i])->argument, &old->pdata[i]);
    const tr_arguments given = tr_arguments_of(tr_document_get_shared(self->document), TR_REGIONS);
    GPtrArray *items = g_ptr_array_new_with_free_func(g_object_unref);
    const tr_argument *corners = tr_document_get_argument(self->document, NULL, "corners");
    const bool moved = self->corners != (corners ? corners->id : 0);
    self->corners = corners ? corners->id : 0;
    for (uint32_t i = 0; i < given.count; i++) {
        gpointer *kept =
            moved && !given.items[i]->content ? NULL : g_hash_table_lookup(firsts, given.items[i]);
        if (!kept)
            add_items(items, given.items[i], corners, bounds);
        for (; kept && kept < old->pdata + old->len &&
               ((TrRegionItem *)*kept)->argument == given.items[i];
             kept++)
            g_ptr_array_add(items, g_object_ref(*kept));
    }
    return items;
}

/* A grid's name stands for its first cell, and one that has gone for the first region of all. */
static TrRegionItem *find_selected(const TrRegionList *self)
{
    const char *name = tr_document_get(self->document)->selected;
    TrRegionItem *first = self->items->len > 0 ? self->items->pdata[0] : NULL;
    for (guint i = 0; name && i < self->items->len; i++) {
        TrRegionItem *item = self->items->pdata[i];
        if (g_strcmp0(item->name, name) == 0 || g_strcmp0(item->argument->name, name) == 0)
            return item;
    }
    return first && (name || !first->name) ? first : NULL;
}

static void follow(TrRegionList *self)
{
    const tr_image *image = tr_frame_get(self->frame)->image;
    if (!image)
        return;
    g_autoptr(GPtrArray) old = self->items;
    GPtrArray *items = self->items = make_items(self, tr_image_bounds(image));
    const TrRegionItem *was_selected = self->selected;
    self->bounds = tr_image_bounds(image);
    self->selected = find_selected(self);
    const guint most = MIN(old->len, items->len);
    guint start = 0, end = 0;
    while (start < most && old->pdata[start] == items->pdata[start])
        start++;
    while (start + end < most &&
           old->pdata[old->len - 1 - end] == items->pdata[items->len - 1 - end])
        end++;
    const guint removed = old->len - start - end, added = items->len - start - end;
    if (removed || added)
        g_list_model_items_changed(G_LIST_MODEL(self), start, removed, added);
    if (self->selected && self->selected->name)
        tr_document_select_region(self->document, self->selected->name);
    if (removed || added || self->selected != was_selected)
        tr_model_changed(self, NULL);
}

TrRegionItem *tr_region_list_get_selected(TrRegionList *self)
{
    return self->selected;
}

guint tr_region_list_get_count(TrRegionList *self)
{
    return self->items->len;
}

TrRegionItem *tr_region_list_get(TrRegionList *self, guint index)
{
    return self->items->pdata[index];
}

TrRegionList *tr_region_list_new(TrDocument *document, TrFrame *frame)
{
    TrRegionList *self = g_object_new(tr_region_list_get_type(), NULL);
    self->document = document;
    self->frame = frame;
    tr_model_follow(self, document, "changed", follow);
    tr_model_follow(self, frame, "changed", follow);
    return self;
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(TR_REGION_LIST(object)->items);
    G_OBJECT_CLASS(tr_region_list_parent_class)->finalize(object);
}

static void tr_region_list_class_init(TrRegionListClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    TR_PROPERTIES(klass, {"selected", tr_region_item_get_type(), offsetof(TrRegionList, selected),
                          TR_READ_ONLY});
}

static void tr_region_list_init(TrRegionList *self)
{
    self->items = g_ptr_array_new_with_free_func(g_object_unref);
}
