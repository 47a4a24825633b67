#include "workloads/qcd/lattice/lattice.h"

/* Far beyond any memory, and small enough that no count of bytes overflows. */
#define MAX_SITES 0x1p48

xb_status xb_parse_lattice(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    if (xb_take_auto(key, text, value))
        return XB_OK;
    xb_key with_example = *key;
    with_example.default_text = "32x32x32x32";
    XB_TRY(xb_parse_extents(&with_example, text, 4, value, error));
    double sites = 1;
    for (int mu = 0; mu < 4; mu++) {
        const uint32_t extent = value->extents[mu];
        if (extent % 2 != 0)
            return XB_FAIL(error, XB_BAD_INPUT, "the extent %u in %s is odd: use %u or %u", extent, value->text,
                           extent - 1, extent + 1);
        sites *= extent;
    }
    return sites <= MAX_SITES ? XB_OK : XB_FAIL(error, XB_BAD_INPUT, "%s has more than 2^48 sites", value->text);
}

xb_string xb_show_lattice(const xb_lattice *lattice) {
    return xb_format("%ux%ux%ux%u", lattice->extent[0], lattice->extent[1], lattice->extent[2], lattice->extent[3]);
}

bool xb_tiles(const xb_lattice *tile, const xb_lattice *lattice) {
    for (int mu = 0; mu < 4; mu++)
        if (lattice->extent[mu] % tile->extent[mu] != 0 || lattice->extent[mu] % 2 != 0)
            return false;
    return true;
}
