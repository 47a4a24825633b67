/* SHA-256 as in FIPS 180-4. */
#ifndef XB_BASE_SHA256_H
#define XB_BASE_SHA256_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t state[8];
    uint8_t block[64];
    uint64_t length;
} xb_sha256;

typedef struct {
    char hex[65];
} xb_digest;

xb_sha256 xb_sha256_start(void);
void xb_sha256_add(xb_sha256 *hash, const void *bytes, size_t length);
xb_digest xb_sha256_finish(xb_sha256 *hash);

#endif
