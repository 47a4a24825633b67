/* The deck keys that the Dslash and CG benchmarks share, which come first in their tables. */
#ifndef XB_QCD_BENCHMARKS_KEYS_H
#define XB_QCD_BENCHMARKS_KEYS_H

#include "deck/transport_key.h"
#include "harness/benchmark.h"
#include "workloads/qcd/actions/action.h"

enum {
    XB_KEY_LATTICE,
    XB_KEY_PRECISION,
    XB_KEY_LINKS,
    XB_KEY_VECTORS,
    XB_KEY_TEMPORAL_GAUGE,
    XB_KEY_GAUGE,
    XB_KEY_SOURCE,
    XB_KEY_GRID,
    XB_KEY_PARTITION,
    XB_KEY_TRANSPORT,
    XB_SHARED_KEYS
};

/* A precision's number is the bytes of a stored number, plus XB_MIXED if the solution is in fp64 nonetheless. */
enum { XB_HALF = 2, XB_MIXED = 16 };
enum { XB_RANDOM_GAUGE, XB_UNIT_GAUGE, XB_FILE_GAUGE };
enum { XB_RANDOM_SOURCE, XB_FORMULA_SOURCE, XB_POINT_SOURCE };

extern const xb_choice xb_field_precisions[], xb_link_choices[];

/* The value has a file's extents, if the file does. */
xb_parser xb_parse_gauge;

/* The value's number has a bit for each direction. */
xb_parser xb_parse_partition;

#define XB_LATTICE_KEY(help_for_auto)                                                                                  \
    {                                                                                                                  \
        "lattice", "auto", "even extents in x, y, z and t, such as 32^4 or 48^3x96; auto is " help_for_auto,           \
            xb_parse_lattice, .min = 2, .max = 65536                                                                   \
    }

#define XB_SHARED_QCD_KEYS                                                                                             \
    [XB_KEY_LATTICE] = XB_LATTICE_KEY("a rank's share of the gauge file, or else 32^4"),                               \
    [XB_KEY_GRID] = XB_PROCESS_GRID_KEY(4, "1x1x2x2"),                                                                 \
    [XB_KEY_PARTITION] = {"partition", "none",                                                                         \
                          "letters of xyzt: directions that go through the halo even where one rank spans them",       \
                          .parse = xb_parse_partition},                                                                \
    [XB_KEY_TRANSPORT] = XB_TRANSPORT_KEY,                                                                             \
    [XB_KEY_LINKS] = {"links", "12", "reals stored for a link, from which the rest is rebuilt", xb_parse_choice,       \
                      .choices = xb_link_choices},                                                                     \
    [XB_KEY_VECTORS] = {"vectors",      "1",      "right-hand sides that share each link",                             \
                        xb_parse_count, .min = 1, .max = XB_MAX_VECTORS},                                              \
    [XB_KEY_TEMPORAL_GAUGE] = {"temporal_gauge", "off",                                                                \
                               "make the links along t 1, but for the last slice, and do not load them",               \
                               xb_parse_choice, .choices = xb_switch_choices},                                         \
    [XB_KEY_GAUGE] = {"gauge", "random",                                                                               \
                      "random, unit, or a NERSC, ILDG, SciDAC, MILC or openQCD file, which tiles a larger lattice",    \
                      xb_parse_gauge, .names_files = true}

/* Replaces `auto` with these extents, or with 32^4 if they are zeros. */
void xb_settle_lattice(xb_value *lattice, const uint32_t extents[4]);

/* Settles the lattice and the process grid, and says why the gauge file cannot serve them, or gives NULL. */
const char *xb_settle_gauge(xb_value *parameters);

/* What a settled lattice's number says is wrong with it. */
enum { XB_LACKS_EXTENTS = 1, XB_CANNOT_BE_SHARED };

/* As a benchmark's shape. */
xb_size_shape xb_lattice_shape(const xb_value *parameters);

xb_subvolume xb_own_part(const xb_value *parameters);

/* `precision` is without XB_MIXED. */
void xb_set_precision(xb_qcd_layout *layout, uint64_t precision);

/* The layout is fitted to the device. In mixed precision it is that of the iterations. */
xb_qcd_layout xb_layout_of(const xb_value *parameters, const xb_action *action, const xb_device_info *device);

#endif
