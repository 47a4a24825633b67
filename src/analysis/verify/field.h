/* A place in a result, so that a message can name it, and what may be expected there. */
#ifndef XB_ANALYSIS_VERIFY_FIELD_H
#define XB_ANALYSIS_VERIFY_FIELD_H

#include "base/json.h"

/* It points to its parent, which must outlive it. */
typedef struct xb_field {
    const cJSON *value; /* NULL if it is absent */
    const struct xb_field *parent;
    const char *key; /* NULL for an element of a list */
    size_t index;
} xb_field;

static inline xb_field xb_member_of(const xb_field *object, const char *key) {
    return (xb_field){xb_json_get(object->value, key), object, key, 0};
}

static inline xb_field xb_first_in(const xb_field *list) {
    return (xb_field){list->value ? list->value->child : NULL, list, NULL, 0};
}

#define XB_FOR_ELEMENTS(element, list)                                                                                 \
    for (xb_field element = xb_first_in(list); (element).value;                                                        \
         (element).value = (element).value->next, (element).index++)

/* Says "cases[2].gflops is 31.5, but " and then the rest. */
void xb_describe_disagreement(const xb_field *field, xb_error *error, const char *format, ...) XB_PRINTF(3);
#define XB_DISAGREE(field, error, ...) (xb_describe_disagreement(field, error, __VA_ARGS__), (xb_status)XB_UNVERIFIED)

/* Fails unless the member has this value, up to rounding; a value that is not finite expects null, or nothing.
   `basis` says where the value comes from, as in "the samples give". */
xb_status xb_expect(const xb_field *object, const char *key, double expected, const char *basis, xb_error *error);

/* The same for a whole tree of values. */
xb_status xb_expect_tree(const xb_field *field, const cJSON *expected, const char *basis, xb_error *error);

#endif
