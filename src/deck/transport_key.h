/* The key `transport`, of [run] and of the benchmarks with halos. */
#ifndef XB_DECK_TRANSPORT_KEY_H
#define XB_DECK_TRANSPORT_KEY_H

#include "base/transports.h"
#include "deck/key.h"

/* In the order of xb_transport_kind. */
extern const xb_choice xb_transport_choices[];

xb_parser xb_parse_transport;

#define XB_TRANSPORT_KEY_WITH(help, takes_no_list)                                                                     \
    { "transport", "auto", help, xb_parse_transport, .choices = xb_transport_choices, .single = (takes_no_list) }
#define XB_TRANSPORT_KEY XB_TRANSPORT_KEY_WITH("how halos and sums travel; auto is that of [run]", false)

#endif
