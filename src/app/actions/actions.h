/* Everything that the user can ask for. One row makes the GAction, its keys, its menu item and its
 * lines in the shortcuts window and the manual. */
#pragma once

#include "app/shell/window.h"

#include <glib/gi18n.h>

typedef enum {
    TR_MENU_NONE,
    TR_MENU_OPEN,
    TR_MENU_MEASURE,
    TR_MENU_MAIN,
    TR_MENU_COUNT,
} tr_menu;

/* is_enabled, is_on and chosen are asked again whenever the session changes. */
typedef struct {
    const char *name;  /* without "win." */
    const char *title; /* marked with N_() */
    const char *keys;  /* accelerators, with spaces between */
    tr_menu menu;
    void (*activate)(TrWindow *window);
    bool (*is_enabled)(TrWindow *window); /* NULL for always */
    bool (*is_on)(TrWindow *window);      /* makes it a toggle */

    /* In place of keys and activate: a choice of one name among several. */
    void (*choose)(TrWindow *window, const char *name);
    const char *(*chosen)(TrWindow *window);

    /* With a subject it takes no name, and `choose` and these two are always given that one. */
    const char *subject;
    bool (*has)(TrWindow *window, const char *subject);   /* in place of is_enabled */
    bool (*shows)(TrWindow *window, const char *subject); /* in place of is_on */

    /* In place of activate, for actions that differ only in how far they go, or which way. */
    void (*step)(TrWindow *window, double amount);
    double amount;
    void (*shift)(TrWindow *window, tr_point by);
    tr_point by;

    /* In place of is_on: set with TR_FLAG(). Without activate, the action flips the flag. */
    size_t model;
    const char *flag;
} tr_action;

/* A boolean property of one of the session's models. */
#define TR_FLAG(field, property) .model = offsetof(TrSession, field), .flag = (property)

/* A section of each menu that it has items in, and a heading in the shortcuts window. */
typedef struct {
    const char *title;
    const tr_action *actions;
    size_t count;
    bool lists_tools; /* the canvas tools' keys go under its heading */
} tr_action_group;

extern const tr_action_group tr_actions_open;
extern const tr_action_group tr_actions_keeping;
extern const tr_action_group tr_actions_correct;
extern const tr_action_group tr_actions_frames;
extern const tr_action_group tr_actions_live;
extern const tr_action_group tr_actions_export;
extern const tr_action_group tr_actions_image;
extern const tr_action_group tr_actions_copy;
extern const tr_action_group tr_actions_command;
extern const tr_action_group tr_actions_measure;
extern const tr_action_group tr_actions_shape;
extern const tr_action_group tr_actions_regions, tr_actions_region_files;
extern const tr_action_group tr_actions_cards;
extern const tr_action_group tr_actions_navigate;
extern const tr_action_group tr_actions_plot;
extern const tr_action_group tr_actions_view;
extern const tr_action_group tr_actions_lab;
extern const tr_action_group tr_actions_general;

/* Ends in NULL. */
extern const tr_action_group *const tr_action_groups[];

/* An item for each operation. */
GMenu *tr_measure_menu_new(void);

/* Also fills the menus. */
void tr_actions_install(TrWindow *window);

void tr_show_shortcuts(TrWindow *window);

/* Appends a line for each action, with its title and keys. It needs no display. */
void tr_describe_actions(tr_text *out);

/* Opens the image or the files on the clipboard. */
void tr_window_paste(TrWindow *window);

/* For is_enabled. */
bool tr_window_has_image(TrWindow *window);
bool tr_window_has_profile(TrWindow *window);
bool tr_window_has_rows(TrWindow *window);
