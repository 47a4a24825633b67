#include "qcd/reference.h"

static uint64_t site_at(const int64_t extent[4], const int64_t x[4]) {
    return (uint64_t)(x[0] + extent[0] * (x[1] + extent[1] * (x[2] + extent[2] * x[3])));
}

/* (D f)(n) = sum_mu eta_mu(n) [ U_mu(n) f(n + mu) - U_mu(n - mu)^+ f(n - mu) ], antiperiodic in t */
void xb_staggered_reference(const xb_lattice *lattice, const xb_gauge_field *gauge, const xb_vector_field *f,
                            uint64_t site, unsigned vectors, xb_colour *result) {
    int64_t extent[4], x[4], rest = (int64_t)site;
    for (int mu = 0; mu < 4; mu++) {
        extent[mu] = lattice->extent[mu];
        x[mu] = rest % extent[mu];
        rest /= extent[mu];
    }
    for (unsigned v = 0; v < vectors; v++)
        result[v] = (xb_colour){{0}};
    double eta = 1;
    for (int mu = 0; mu < 4; mu++) {
        int64_t ahead[4] = {x[0], x[1], x[2], x[3]}, behind[4] = {x[0], x[1], x[2], x[3]};
        ahead[mu] = (x[mu] + 1) % extent[mu];
        behind[mu] = (x[mu] + extent[mu] - 1) % extent[mu];
        const double boundary_ahead = mu == 3 && ahead[mu] == 0 ? -1 : 1;
        const double boundary_behind = mu == 3 && x[mu] == 0 ? -1 : 1;
        const xb_su3 forward = gauge->link(gauge, site, mu);
        const xb_su3 backward = xb_su3_dagger(gauge->link(gauge, site_at(extent, behind), mu));
        for (unsigned v = 0; v < vectors; v++) {
            const xb_colour from_ahead = xb_su3_apply(forward, f->value(f, site_at(extent, ahead), v));
            const xb_colour from_behind = xb_su3_apply(backward, f->value(f, site_at(extent, behind), v));
            for (int c = 0; c < 3; c++)
                result[v].c[c] += eta * (boundary_ahead * from_ahead.c[c] - boundary_behind * from_behind.c[c]);
        }
        if (x[mu] % 2 == 1)
            eta = -eta;
    }
}
