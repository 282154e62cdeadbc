/* The window's command line. */
#pragma once

#include "analysis/options.h"
#include "app/models/session.h"

extern const tr_parameter tr_parameter_keys;

/* Appends a line or two for each option. */
void tr_launch_options_help(tr_text *out);

/* Clear the options' arguments after a failure too. */
bool tr_launch_options_parse(int argc, char **argv, tr_options *options, tr_error *error);

/* Puts them in the document, and starts to read or watch the files. */
void tr_launch_options_apply(const tr_options *options, TrSession *session);
