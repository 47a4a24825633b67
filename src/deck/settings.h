/* The keys of a deck's [run] section. */
#ifndef XB_DECK_SETTINGS_H
#define XB_DECK_SETTINGS_H

#include "deck/key.h"

enum {
    XB_RUN_BACKEND,
    XB_RUN_DEVICE,
    XB_RUN_ROUNDS,
    XB_RUN_SAMPLES,
    XB_RUN_WARMUP,
    XB_RUN_SAMPLE_TIME,
    XB_RUN_SEED,
    XB_RUN_CEILING,
    XB_RUN_TUNING,
    XB_RUN_ENERGY,
    XB_RUN_MODE,
    XB_RUN_PROCESS_GRID,
    XB_RUN_SLOW_MARGIN,
    XB_RUN_TRANSPORT,
    XB_RUN_OVERLAP,
};

enum { XB_COUPLED, XB_EACH };
typedef enum { XB_TUNED_OVERLAP, XB_NO_OVERLAP, XB_OVERLAP } xb_overlap;

extern const xb_key xb_run_keys[];

#endif
