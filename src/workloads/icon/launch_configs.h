/* The launch configurations among which an ICON kernel is tuned. */
#ifndef XB_ICON_LAUNCH_CONFIGS_H
#define XB_ICON_LAUNCH_CONFIGS_H

#include "workloads/icon/variant.h"

typedef struct {
    unsigned group_size, resident_groups;
    uint64_t groups_for_tile;
    bool fits; /* in the shared memory that every GPU has */
    char name[64];
} xb_icon_launch_config;

/* Fills in the variant's tile and team for a configuration from 0 up, the preferred first. False after the last.
   The number of unstructured patches is left to the caller. */
bool xb_configure_variant(xb_icon_variant *variant, size_t real_size, bool on_host, size_t number,
                          xb_icon_launch_config *config);

#endif
