/* Warnings about keys that a deck sets to no effect. */
#ifndef XB_DECK_WARNINGS_H
#define XB_DECK_WARNINGS_H

#include "deck/deck.h"

#include <stdio.h>

/* Names each key that is not at its default and that another key overrides, with that other key. */
void xb_warn_of_overridden_keys(const xb_deck *deck, FILE *stream);

#endif
