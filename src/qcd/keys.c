#include "qcd/keys.h"

#include "base/text.h"
#include "gauge_file/reader.h"

#include <string.h>
#include <strings.h>

const xb_choice xb_field_precisions[] = {XB_FP64_CHOICE, XB_FP32_CHOICE, {"half", XB_HALF, NULL}, {0}};
const xb_choice xb_link_choices[] = {{"12", 12, NULL}, {"18", 18, NULL}, {"8", 8, NULL}, {0}};

xb_status xb_parse_gauge(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    static const char *const names[] = {[XB_RANDOM_GAUGE] = "random", [XB_UNIT_GAUGE] = "unit"};
    xb_speller speller = {.typed = text};
    for (value->number = 0; value->number < XB_FILE_GAUGE; value->number++) {
        xb_speller_offer(&speller, names[value->number]);
        if (strcasecmp(text, names[value->number]) == 0)
            return xb_parse_text(key, names[value->number], value, error);
    }
    xb_error cause;
    if (xb_parse_path(key, text, value, &cause) != XB_OK)
        return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' is not random, unit or a file: %.1000s%s", text, cause.message,
                       speller.hint);
    xb_gauge_file file;
    const xb_status status = xb_open_gauge_file(&file, value->text, error);
    memcpy(value->extents, file.header.lattice.extent, sizeof value->extents);
    xb_close_gauge_file(&file);
    return status;
}

void xb_settle_lattice(xb_value *lattice, const uint32_t extents[4]) {
    if (lattice->extents[0] != 0)
        return;
    for (int mu = 0; mu < 4; mu++)
        lattice->extents[mu] = extents[0] ? extents[mu] : 32;
    const xb_lattice settled = xb_lattice_of(lattice);
    xb_print(lattice->text, sizeof lattice->text, "%s", xb_show_lattice(&settled).text);
}

const char *xb_settle_gauge(xb_value *parameters) {
    xb_value *given = &parameters[XB_KEY_LATTICE];
    const xb_value *gauge = &parameters[XB_KEY_GAUGE];
    const bool has_no_extents = gauge->number == XB_FILE_GAUGE && !gauge->extents[0] && !given->extents[0];
    xb_settle_lattice(given, gauge->extents);
    if (has_no_extents) {
        xb_print(given->text, sizeof given->text, "auto");
        return "the gauge file does not give its extents";
    }
    const xb_lattice own = xb_lattice_of(gauge), lattice = xb_lattice_of(given);
    return own.extent[0] && !xb_tiles(&own, &lattice) ? "the gauge file's extents cannot tile the lattice" : NULL;
}

void xb_set_precision(xb_qcd_layout *layout, uint64_t precision) {
    layout->fixed_point = precision == XB_HALF;
    layout->real_size = layout->fixed_point ? sizeof(float) : precision;
}

xb_qcd_layout xb_layout_of(const xb_value *parameters, unsigned spins, const xb_device_info *device) {
    xb_qcd_layout layout = {
        .lattice = xb_lattice_of(&parameters[XB_KEY_LATTICE]),
        .spins = spins,
        .link_reals = (unsigned)parameters[XB_KEY_LINKS].number,
        .vectors = (unsigned)parameters[XB_KEY_VECTORS].number,
        .temporal_gauge = parameters[XB_KEY_TEMPORAL_GAUGE].number != 0,
    };
    xb_set_precision(&layout, parameters[XB_KEY_PRECISION].number % XB_MIXED);
    xb_fit_layout(&layout, device);
    return layout;
}
