#include "qcd/lattice.h"

/* Far beyond any memory, and small enough that no count of bytes overflows. */
#define MOST_SITES 0x1p48

xb_status xb_parse_lattice(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    XB_TRY(xb_parse_extents(key, text, 4, value, error));
    double sites = 1;
    for (int mu = 0; mu < 4; mu++) {
        const uint32_t extent = value->extents[mu];
        if (extent % 2 != 0)
            return XB_FAIL(error, XB_BAD_INPUT, "the extent %u in %s is odd: use %u or %u", extent, value->text,
                           extent - 1, extent + 1);
        sites *= extent;
    }
    return sites <= MOST_SITES ? XB_OK : XB_FAIL(error, XB_BAD_INPUT, "%s has more than 2^48 sites", value->text);
}
