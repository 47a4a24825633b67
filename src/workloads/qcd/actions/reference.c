#include "workloads/qcd/actions/reference.h"

#include <string.h>

static const double complex gamma_matrices[4][4][4] = {
    {{0, 0, 0, -I}, {0, 0, -I, 0}, {0, I, 0, 0}, {I, 0, 0, 0}},
    {{0, 0, 0, -1}, {0, 0, 1, 0}, {0, 1, 0, 0}, {-1, 0, 0, 0}},
    {{0, 0, -I, 0}, {0, 0, 0, I}, {I, 0, 0, 0}, {0, -I, 0, 0}},
    {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0}, {0, 0, 0, -1}},
};

/* The neighbour along mu, ahead or behind, and the link from it. Fermions are antiperiodic in t. */
typedef struct {
    int mu, direction;
    uint64_t from;
    xb_su3 link;
    double boundary;
} hop;

static hop hop_to(const xb_reference *r, const int64_t x[4], uint64_t site, int mu, int direction) {
    const uint32_t *extent = r->lattice->extent;
    int64_t y[4] = {x[0], x[1], x[2], x[3]};
    y[mu] = (x[mu] + direction + extent[mu]) % extent[mu];
    const uint64_t from = (uint64_t)(y[0] + extent[0] * (y[1] + extent[1] * (y[2] + extent[2] * y[3])));
    const xb_su3 link =
        direction > 0 ? r->gauge->link(r->gauge, site, mu) : xb_su3_dagger(r->gauge->link(r->gauge, from, mu));
    return (hop){mu, direction, from, link, mu == 3 && y[mu] != x[mu] + direction ? -1 : 1};
}

/* (D f)(n) = sum_mu eta_mu(n) [ U_mu(n) f(n + mu) - U_mu(n - mu)^+ f(n - mu) ] */
static void add_staggered(const xb_reference *r, const hop *h, double eta, const xb_vector_field *f,
                          xb_colour *result) {
    for (unsigned v = 0; v < r->vectors; v++) {
        const xb_colour carried = xb_su3_apply(h->link, f->value(f, h->from, v));
        for (int c = 0; c < 3; c++)
            result[v].c[c] += eta * h->direction * h->boundary * carried.c[c];
    }
}

/* (H f)(n) = sum_mu [ (1 - g_mu) U_mu(n) f(n + mu) + (1 + g_mu) U_mu(n - mu)^+ f(n - mu) ], and H^+ has -g for g */
static void add_wilson(const xb_reference *r, const hop *h, const xb_vector_field *f, xb_colour *result) {
    const double sign = r->is_adjoint ? h->direction : -h->direction;
    for (unsigned v = 0; v < r->vectors; v++)
        for (unsigned column = 0; column < 4; column++) {
            const xb_colour carried = xb_su3_apply(h->link, f->value(f, h->from, 4 * v + column));
            for (unsigned row = 0; row < 4; row++) {
                const double complex entry = (row == column) + sign * gamma_matrices[h->mu][row][column];
                for (int c = 0; c < 3 && entry != 0; c++)
                    result[4 * v + row].c[c] += h->boundary * entry * carried.c[c];
            }
        }
}

void xb_apply_reference(const xb_reference *reference, const xb_vector_field *f, uint64_t site, xb_colour *result) {
    int64_t x[4], rest = (int64_t)site;
    for (int mu = 0; mu < 4; mu++) {
        x[mu] = rest % reference->lattice->extent[mu];
        rest /= reference->lattice->extent[mu];
    }
    memset(result, 0, sizeof *result * reference->vectors * reference->spins);
    double eta = 1;
    for (int mu = 0; mu < 4; mu++) {
        for (int direction = 1; direction >= -1; direction -= 2) {
            const hop h = hop_to(reference, x, site, mu, direction);
            if (reference->spins == 1)
                add_staggered(reference, &h, eta, f, result);
            else
                add_wilson(reference, &h, f, result);
        }
        if (x[mu] % 2 == 1)
            eta = -eta;
    }
}
