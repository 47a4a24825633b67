#include "measure/benchmark.h"

#include "base/text.h"

#include <strings.h>

#define BENCHMARKS(X)                                                                                                  \
    X(xb_stream_copy)                                                                                                  \
    X(xb_stream_triad)                                                                                                 \
    X(xb_stream_dot)                                                                                                   \
    X(xb_stream_launch)                                                                                                \
    X(xb_staggered_dslash)                                                                                             \
    X(xb_staggered_cg)                                                                                                 \
    X(xb_staggered_update)                                                                                             \
    X(xb_wilson_dslash)                                                                                                \
    X(xb_wilson_cg)                                                                                                    \
    X(xb_hpcg_cg_benchmark)                                                                                            \
    X(xb_hpcg_spmv_benchmark)                                                                                          \
    X(xb_hpcg_symgs_benchmark)                                                                                         \
    X(xb_hpcg_mg_benchmark)                                                                                            \
    X(xb_icon_nabla4)                                                                                                  \
    X(xb_icon_nabla4_vertical)                                                                                         \
    X(xb_icon_interpolate)                                                                                             \
    X(xb_icon_verts2cells)                                                                                             \
    X(xb_icon_chain2)                                                                                                  \
    X(xb_icon_chain3)                                                                                                  \
    X(xb_particles_react)

#define DECLARE(benchmark) extern const xb_benchmark benchmark;
#define LIST(benchmark) &(benchmark),

BENCHMARKS(DECLARE)

const xb_benchmark *const xb_benchmarks[] = {BENCHMARKS(LIST) NULL};

xb_status xb_find_benchmark(const char *name, const xb_benchmark **benchmark, xb_error *error) {
    xb_speller speller = {.typed = name};
    for (size_t i = 0; xb_benchmarks[i]; i++) {
        *benchmark = xb_benchmarks[i];
        if (strcasecmp(name, xb_benchmarks[i]->name) == 0)
            return XB_OK;
        xb_speller_offer(&speller, xb_benchmarks[i]->name);
    }
    xb_speller_offer(&speller, "run");
    return XB_FAIL(error, XB_BAD_INPUT, "unknown benchmark '%.60s'%s", name,
                   speller.hint[0] ? speller.hint : "; `xbench list` shows them");
}
