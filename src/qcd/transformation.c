#include "qcd/transformation.h"

#include "base/interrupt.h"

#include <stdlib.h>

xb_status xb_fix_temporal_gauge(xb_transformation *transformation, xb_error *error) {
    const xb_gauge_field *gauge = &transformation->gauge;
    const uint64_t slice = xb_stride(&transformation->lattice, XB_T), volume = xb_volume(&transformation->lattice);
    xb_su3 *g = transformation->g = malloc(volume * sizeof *g);
    if (!g)
        return XB_OUT_OF_MEMORY(error);
    /* g(n + t) = g(n) U_t(n), reunitarised so that rounding does not grow with t */
    for (uint64_t first = 0; first < volume; first += slice) {
        XB_TRY(xb_check_interrupt(error));
#pragma omp parallel for schedule(static)
        for (uint64_t site = first; site < first + slice; site++)
            g[site] = first == 0
                          ? xb_su3_unit()
                          : xb_reunitarise(xb_su3_product(g[site - slice], gauge->link(gauge, site - slice, XB_T)));
    }
    return XB_OK;
}

static xb_su3 transformed_link(const xb_gauge_field *field, uint64_t site, int mu) {
    const xb_transformation *t = field->context;
    const xb_su3 left = xb_su3_product(t->g[site], t->gauge.link(&t->gauge, site, mu));
    return xb_su3_product(left, xb_su3_dagger(t->g[xb_forward(&t->lattice, site, mu)]));
}

static xb_colour transformed_value(const xb_vector_field *field, uint64_t site, unsigned vector) {
    const xb_transformation *t = field->context;
    return xb_su3_apply(t->g[site], t->vectors.value(&t->vectors, site, vector));
}

xb_gauge_field xb_transformed_gauge(const xb_transformation *transformation) {
    return transformation->g ? (xb_gauge_field){.link = transformed_link, .context = transformation}
                             : transformation->gauge;
}

xb_vector_field xb_transformed_vectors(const xb_transformation *transformation) {
    return transformation->g ? (xb_vector_field){.value = transformed_value, .context = transformation}
                             : transformation->vectors;
}

xb_colour xb_transform_back(const xb_transformation *transformation, uint64_t site, xb_colour value) {
    return transformation->g ? xb_su3_apply(xb_su3_dagger(transformation->g[site]), value) : value;
}
