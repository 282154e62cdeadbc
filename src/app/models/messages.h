/* What the user is told: problems, which stay until they are dismissed, and passing toasts. The
 * texts need not be valid UTF-8, and are never markup.
 *
 * Property: problems (the latest few, a line each).
 * Signals: toast (const char *text); export-problem (const char *text), for each of that topic */
#pragma once

#include "app/base/model.h"
#include "base/error.h"

typedef enum {
    TR_TOPIC_OTHER,
    TR_TOPIC_MEASURE,
    TR_TOPIC_EXPORT,
    TR_TOPIC_COPY,
    TR_TOPIC_NAMED_FILES,
    TR_TOPIC_READING_AGAIN,
    TR_TOPIC_KEEPING,
    TR_TOPIC_LAB,
} tr_topic;

G_DECLARE_FINAL_TYPE(TrMessages, tr_messages, TR, MESSAGES, TrModel)

void tr_messages_report(TrMessages *self, tr_topic topic, const char *format, ...) TR_PRINTF(3);

/* Call it as each new try begins, so that no failure outlives a success. */
void tr_messages_withdraw(TrMessages *self, tr_topic topic);

void tr_messages_dismiss(TrMessages *self);

void tr_messages_toast(TrMessages *self, const char *format, ...) TR_PRINTF(2);

/* Says how an export ended. `error` is NULL if the file was written. */
void tr_messages_exported(TrMessages *self, const char *path, const tr_error *error);
