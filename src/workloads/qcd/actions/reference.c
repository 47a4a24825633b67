/* The Dslashes as their formulas read. Nothing here shares indexing or layout with the kernels. */
#include "workloads/qcd/actions/action.h"

#include <string.h>

static const double complex gamma_matrices[4][4][4] = {
    {{0, 0, 0, -I}, {0, 0, -I, 0}, {0, I, 0, 0}, {I, 0, 0, 0}},
    {{0, 0, 0, -1}, {0, 0, 1, 0}, {0, 1, 0, 0}, {-1, 0, 0, 0}},
    {{0, 0, -I, 0}, {0, 0, 0, I}, {I, 0, 0, 0}, {0, -I, 0, 0}},
    {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0}, {0, 0, 0, -1}},
};

/* The neighbour along mu, ahead or behind, the link from it and the staggered phase. Fermions are antiperiodic in t. */
typedef struct {
    int mu, direction;
    uint64_t from;
    xb_su3 link;
    double boundary, eta;
} hop;

/* Hop 2 mu leads forward, and hop 2 mu + 1 backward. */
static hop hop_from(const xb_reference *r, uint64_t site, int number) {
    const uint32_t *extent = r->lattice->extent;
    const int mu = number / 2, direction = number % 2 ? -1 : 1;
    int64_t x[4], rest = (int64_t)site;
    double eta = 1;
    for (int nu = 0; nu < 4; rest /= extent[nu], nu++) {
        x[nu] = rest % extent[nu];
        eta *= nu < mu && x[nu] % 2 == 1 ? -1 : 1;
    }
    const int64_t unwrapped = x[mu] + direction;
    x[mu] = (unwrapped + extent[mu]) % extent[mu];
    const uint64_t from = (uint64_t)(x[0] + extent[0] * (x[1] + extent[1] * (x[2] + extent[2] * x[3])));
    const xb_su3 link =
        direction > 0 ? r->gauge->link(r->gauge, site, mu) : xb_su3_dagger(r->gauge->link(r->gauge, from, mu));
    return (hop){mu, direction, from, link, mu == 3 && x[mu] != unwrapped ? -1 : 1, eta};
}

/* (D f)(n) = sum_mu eta_mu(n) [ U_mu(n) f(n + mu) - U_mu(n - mu)^+ f(n - mu) ] */
void xb_staggered_reference(const xb_reference *r, const xb_vector_field *f, uint64_t site, xb_colour *result) {
    memset(result, 0, sizeof *result * r->vectors);
    for (int number = 0; number < 8; number++) {
        const hop h = hop_from(r, site, number);
        for (unsigned v = 0; v < r->vectors; v++) {
            const xb_colour carried = xb_su3_apply(h.link, f->value(f, h.from, v));
            for (int c = 0; c < 3; c++)
                result[v].c[c] += h.eta * h.direction * h.boundary * carried.c[c];
        }
    }
}

/* (H f)(n) = sum_mu [ (1 - g_mu) U_mu(n) f(n + mu) + (1 + g_mu) U_mu(n - mu)^+ f(n - mu) ], and H^+ has -g for g */
void xb_wilson_reference(const xb_reference *r, const xb_vector_field *f, uint64_t site, xb_colour *result) {
    memset(result, 0, sizeof *result * r->vectors * 4);
    for (int number = 0; number < 8; number++) {
        const hop h = hop_from(r, site, number);
        const double sign = r->is_dagger ? h.direction : -h.direction;
        for (unsigned i = 0; i < 4 * r->vectors; i++) {
            const unsigned column = i % 4;
            const xb_colour carried = xb_su3_apply(h.link, f->value(f, h.from, i));
            for (unsigned row = 0; row < 4; row++) {
                const double complex entry = (row == column) + sign * gamma_matrices[h.mu][row][column];
                for (int c = 0; c < 3 && entry != 0; c++)
                    result[i - column + row].c[c] += h.boundary * entry * carried.c[c];
            }
        }
    }
}
