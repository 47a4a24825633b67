/* Commas and points that could be read in two ways. */
#ifndef XB_DECK_SEPARATORS_H
#define XB_DECK_SEPARATORS_H

#include "deck/key.h"

/* Refuses a list of numbers in which a comma could also group thousands or be a decimal comma. */
xb_status xb_refuse_ambiguous_commas(const xb_key *key, const char *list, xb_error *error);

/* Whether the text begins with a number such as 1,048,576, whose groups this separator joins. */
bool xb_groups_thousands(const char *text, char separator);

#endif
