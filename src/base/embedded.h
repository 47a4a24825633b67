/* Kernel sources, decks and the result's schema, compiled into the executable by setup/embed. */
#ifndef XB_BASE_EMBEDDED_H
#define XB_BASE_EMBEDDED_H

#include <string.h>

typedef struct {
    const char *name, *text;
} xb_embedded_file;

/* Each table ends with a null name. */
extern const xb_embedded_file xb_kernel_files[], xb_deck_files[], xb_schema_files[];

static inline const xb_embedded_file *xb_find_embedded(const xb_embedded_file *table, const char *name) {
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

#endif
