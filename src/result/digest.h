/* The SHA-256 that seals a result. */
#ifndef XB_RESULT_DIGEST_H
#define XB_RESULT_DIGEST_H

#include "base/json.h"
#include "base/sha256.h"

/* The digest of the document without its member "sha256": keys sorted bytewise, no white space, numbers as %.17g. */
xb_status xb_json_digest(const cJSON *document, xb_digest *digest, xb_error *error);

/* As xb_json_print, with the digest as its last member. It refuses a result that is too large to be read back. */
xb_status xb_json_print_sealed(const cJSON *document, char **text, xb_error *error);

#endif
