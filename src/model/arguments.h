/* The arguments that were given, for any parameters. What was not given has its default. */
#pragma once

#include "model/parameter.h"

/* {0} is empty. It holds a reference to each item. They are sorted by tr_parameter_key(), and those
 * of one key are in the order in which they were given. */
struct tr_arguments {
    uint32_t count;
    tr_argument **items;
};

/* A parameter's list, or else its name. Two operations may each declare a parameter of one name,
 * and an argument for either then serves both. */
const char *tr_parameter_key(const tr_parameter *parameter);

/* Those of one key. The view borrows from `arguments`: do not change or clear it. */
tr_arguments tr_arguments_of(const tr_arguments *arguments, const char *key);

/* The argument for a parameter that is not repeated, or NULL. */
const tr_argument *tr_argument_for(const tr_arguments *arguments, const tr_parameter *parameter);

/* Whether it was given and, if it is a switch, is on. */
bool tr_given(const tr_arguments *arguments, const tr_parameter *parameter);

/* Its first number, or the index of its choice; `otherwise` if it was not given. */
double tr_number(const tr_arguments *arguments, const tr_parameter *parameter, double otherwise);

/* Its text, or NULL. */
const char *tr_string(const tr_arguments *arguments, const tr_parameter *parameter);

/* Adds an argument after those of its key or, if its parameter is not repeated, in their place. It
 * takes the caller's reference over, also on failure. NULL fails with `error` left as it is, so
 * that the call that makes the argument can be written inside this one. */
bool tr_arguments_add(tr_arguments *arguments, tr_argument *argument, tr_error *error);

/* The same from text, and from numbers. */
bool tr_arguments_parse(tr_arguments *arguments, const tr_parameter *parameter, const char *text,
                        tr_error *error);
bool tr_arguments_set(tr_arguments *arguments, const tr_parameter *parameter, const double *numbers,
                      size_t count, tr_error *error);

/* Removes `count` items from an index, and all those of a key. */
void tr_arguments_remove_at(tr_arguments *arguments, uint32_t index, uint32_t count);
void tr_arguments_remove(tr_arguments *arguments, const char *key);

/* Adds all of `others` whose keys `arguments` does not have. Onto {0} that is a copy. */
bool tr_arguments_inherit(tr_arguments *arguments, const tr_arguments *others, tr_error *error);

/* Whether they have the same values and names, and have loaded the very same contents. */
bool tr_arguments_equal(const tr_arguments *a, const tr_arguments *b);

/* Adds to a cache's key what tells the arguments of one key from any others. */
void tr_arguments_identify(const tr_arguments *arguments, const char *key, tr_text *identity);

/* Reads each file that is named and not yet loaded. The error names the file. */
bool tr_arguments_load(tr_arguments *arguments, const tr_arguments *others, tr_error *error);

/* Leaves {0}. */
void tr_arguments_clear(tr_arguments *arguments);
