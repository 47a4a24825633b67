/* Finds the same case in several results, or under several backends. */
#ifndef XB_RESULT_MATCHING_H
#define XB_RESULT_MATCHING_H

#include "result/view.h"

typedef struct {
    char text[768];
} xb_case_name;

/* The benchmark, its size and precision, and the other keys that are not at their defaults, but for `left_out`, which
   may be NULL. What leaves a rank's problem the same is left out too: label, process grid, time, transport, a key that
   another overrode, and a file's folder. A file that is among `digests`, which may be NULL, is named by its digest. */
xb_case_name xb_name_case(const xb_case_view *c, const char *left_out, const cJSON *digests);

typedef struct {
    const xb_case_view *view;
    char *name;
    const char *key;       /* cases match by this: the name, with a digest in place of each file, and the ranks */
    bool lacks_digest;     /* then the key has the file's name and the work instead */
    bool has_other_inputs; /* a case of the same name has another key, so the name tells the input too */
    size_t source;         /* the caller's number for the result and backend */
    size_t order, match;   /* its place as listed, and that of the first case that it matches */
    size_t lane;           /* a source's cases with one key have a lane for each transport */
    bool names_transport;  /* the key has several lanes, so the name tells the transport too */
    bool names_ranks;      /* the list's cases differ in mode, ranks or scaling, so the name tells those too */
    size_t repeat;         /* how many cases with this key and lane its source has before it */
} xb_listed_case;

/* As xb_name_case without digests, but with the transport and the ranks if the case names them. */
xb_case_name xb_name_matched_case(const xb_listed_case *c, const char *left_out);

/* Starts zeroed. */
typedef struct {
    xb_listed_case *cases;
    size_t count, room;
} xb_case_list;

/* Sources must be added in rising order. */
xb_status xb_list_cases(xb_case_list *list, const xb_run_view *run, const char *backend, size_t source,
                        xb_error *error);

/* Brings matching cases together, in the order of their first appearance and then of their sources. Only cases of the
   same mode, number of ranks and scaling match. Among those all ceilings match, and a case that a source has twice
   matches the first and the second of another. A case that lacks a digest matches one of the same name and work. Cases
   match whatever their transport, but where a source has several, a case takes one of its own transport if it can. */
void xb_match_cases(xb_case_list *list);

typedef struct {
    const xb_listed_case *first, *end;
} xb_match;

/* The match after `previous`, or the first after a zeroed one. It is empty at the end. */
xb_match xb_next_match(const xb_case_list *list, xb_match previous);

#define XB_FOR_MATCHES(match, list)                                                                                    \
    for (xb_match match = xb_next_match(list, (xb_match){0}); (match).first != (match).end;                            \
         (match) = xb_next_match(list, match))

void xb_free_case_list(xb_case_list *list);

#endif
