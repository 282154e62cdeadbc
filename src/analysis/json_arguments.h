/* Arguments as JSON, for a saved analysis and for the account of a run. */
#pragma once

#include "model/arguments.h"

/* Appends a key's name as a member's, with _ for -, and the colon. */
void tr_json_key(tr_text *out, const char *key);

/* Appends an argument's value. `path` takes the place of a file's path, unless it is NULL. */
void tr_json_value(tr_text *out, const tr_argument *argument, const char *path);

/* The same for an item of a repeated parameter. One of a list is an object, with its name. */
void tr_json_item(tr_text *out, const tr_argument *argument, const char *path);

/* Appends what stands for a parameter that was not given: its default, or null. */
void tr_json_default(tr_text *out, const tr_parameter *parameter);

/* Whether JSON holds a parameter's numbers in an array. */
bool tr_is_json_array(const tr_parameter *parameter);
