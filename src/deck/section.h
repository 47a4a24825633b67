/* One section of a deck: a list of checked values for each key. */
#ifndef XB_DECK_SECTION_H
#define XB_DECK_SECTION_H

#include "deck/settings.h"

typedef struct {
    xb_value *values;
    size_t count;
    unsigned line; /* 0 for a default or an override */
} xb_setting;

/* Where values were written. Zero for a default or an override. */
typedef struct {
    unsigned line;
    const char *folder; /* the deck's folder, with its last slash */
} xb_origin;

typedef struct xb_section xb_section;

/* Gives an empty section for each benchmark from 0 up, and after the last one without a name. */
typedef xb_section xb_benchmark_lister(size_t index);

struct xb_section {
    const char *name;
    const struct xb_benchmark *benchmark; /* NULL for [run] */
    xb_benchmark_lister *benchmarks;      /* only [run] has these, for hints */
    const xb_key *keys;
    char label[128];
    unsigned line;
    /* By the places of the keys. From XB_MAX_KEYS on they are xb_section_run_keys, which stay empty unless set. */
    xb_setting settings[XB_MAX_KEYS + XB_SECTION_RUN_KEYS];
};

static inline const xb_key *xb_section_key(const xb_section *section, size_t key) {
    return key < XB_MAX_KEYS ? &section->keys[key] : &xb_run_keys[xb_section_run_keys[key - XB_MAX_KEYS]];
}

/* What the section itself gives for a key of [run], or NULL. */
const xb_setting *xb_own_run_setting(const xb_section *section, size_t run_key);

/* An empty section for the benchmark of this name. Case is ignored. */
xb_status xb_start_section(xb_benchmark_lister *benchmarks, const char *name, xb_section *section, xb_error *error);

/* The key's place in the table. Case is ignored, and '-' or ' ' may stand for '_'. */
xb_status xb_section_find_key(const xb_section *section, const char *name, size_t *key, xb_error *error);

/* Parses a list of values between commas, each perhaps quoted, and replaces the key's values with it. */
xb_status xb_section_set(xb_section *section, size_t key, const char *list, xb_origin origin, xb_error *error);

xb_status xb_section_fill_defaults(xb_section *section, xb_error *error);
void xb_section_free(xb_section *section);

/* The product of the lists' lengths, saturating. */
uint64_t xb_section_case_count(const xb_section *section);

/* One value for each key. The last key's list turns fastest. */
void xb_section_case(const xb_section *section, uint64_t index, xb_value values[XB_MAX_KEYS]);

#endif
