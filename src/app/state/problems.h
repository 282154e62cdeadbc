/* What has gone wrong, until it is dismissed. It gathers the session's problems, and those of
 * things that the user may try again. Signal: changed */
#pragma once

#include "app/state/session.h"

typedef enum {
    TR_TOPIC_OTHER,
    TR_TOPIC_MEASURE,
    TR_TOPIC_EXPORT,
    TR_TOPIC_COPY,
    TR_TOPIC_CORRECTION,
    TR_TOPIC_LAB,
} tr_topic;

G_DECLARE_FINAL_TYPE(TrProblems, tr_problems, TR, PROBLEMS, GObject)

/* Made when it is first asked for, and owned by the session. */
TrProblems *tr_problems_of(TrSession *session);

/* As tr_session_report(), until the topic is withdrawn. */
void tr_problem_report(TrSession *session, tr_topic topic, const char *format, ...) TR_PRINTF(3);

/* Call it as each new try begins, so that no failure outlives a success. */
void tr_problem_withdraw(TrSession *session, tr_topic topic);

void tr_problems_dismiss(TrProblems *problems);

/* The latest few, a line each, or "". The caller frees it. */
char *tr_problems_text(const TrProblems *problems);
