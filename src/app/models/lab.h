/* What the lab is set to do, and what it has found: its page's state, apart from any widget.
 *
 * Read the fields freely. Signals: changed::choices, changed::report, changed::progress */
#pragma once

#include "app/models/session.h"
#include "lab/chart.h"

G_DECLARE_FINAL_TYPE(TrLab, tr_lab, TR, LAB, TrModel)

typedef struct {
    bool device_off[TR_MAX_DEVICES]; /* indexed as the session's devices */
    bool on_open_image;
    int32_t sample;      /* a tr_sample, or −1 for the experiment's own */
    uint32_t iterations; /* 0 for a time budget */
    uint32_t view;       /* see tr_lab_chart_kind_at() */
} tr_lab_choices;

struct _TrLab {
    TrModel parent;
    TrSession *session;
    tr_lab_choices choices;
    tr_lab_report report;              /* of the chosen experiment */
    tr_lab_size size;                  /* of the image that the report is about; {0} for a sweep */
    const char *note;                  /* what was done to that image, or NULL */
    char verdict[TR_LAB_VERDICT_SIZE]; /* empty until a run has ended */
    size_t headline_length;
    bool complete; /* it ended by itself */

    struct tr_lab_job *job; /* private; NULL unless a run is under way */
};

TrLab *tr_lab_new(TrSession *session);

/* Empties the report. Not while running. */
void tr_lab_set_experiment(TrLab *lab, const tr_lab_experiment *experiment);

/* Pass a changed copy of lab->choices. */
void tr_lab_set_choices(TrLab *lab, tr_lab_choices choices);

tr_lab_chart tr_lab_current_chart(const TrLab *lab);

bool tr_lab_can_start(const TrLab *lab);

/* Runs on a thread of its own. Points arrive on the GTK thread. */
void tr_lab_start(TrLab *lab);

/* The run ends after the launch that it is in, and its points stay. */
void tr_lab_cancel(TrLab *lab);

static inline bool tr_lab_is_running(const TrLab *lab)
{
    return lab->job != NULL;
}

/* From 0 to 1. */
double tr_lab_progress(const TrLab *lab);
