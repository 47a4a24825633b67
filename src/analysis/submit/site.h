/* The description of a site, which goes with a submitted result. */
#ifndef XB_ANALYSIS_SUBMIT_SITE_H
#define XB_ANALYSIS_SUBMIT_SITE_H

#include "base/json.h"

#include <stdio.h>

void xb_print_site_template(FILE *stream);

/* An object of the keys that have values. `text` is as xb_decode_text gives it, and is overwritten. The caller
   deletes the object, also after a failure. */
xb_status xb_parse_site(const char *name, char *text, cJSON **site, xb_error *error);

#endif
