/* K on a GPU, where a team of LS work items, RUN apart, holds the spinors of a site. They trade through shared memory,
   so that each has whole columns along the fifth dimension. */
#ifndef XB_QCD_FIFTH_H
#define XB_QCD_FIFTH_H

#include "memory.h"
#include "qcd/mobius.h"

#if REAL_SIZE == 8
typedef double2 fifth_pack;
#else
typedef float4 fifth_pack;
#endif

/* A work item trades six packs at a time, which in fp32 are both chiralities. The packs of a group's sites are side
   by side, so neither trading nor sweeping has bank conflicts. */
#define TRADED_PACKS 6
#define TRADED_CHIRALITIES (TRADED_PACKS * WIDE / 12)
#define FIFTH_SHARED_PACKS (TRADED_PACKS * GROUP_SIZE)
#define FIFTH_SITES (GROUP_SIZE / LS)
#define FIFTH_COLUMNS (12 * FIFTH_SITES)

XB_FUNCTION fifth_pack pack_of(const colour_vector *f, int pack) {
    const int i = pack * WIDE / 2;
    fifth_pack packed;
    packed.x = f[i / 3].colour[i % 3].re, packed.y = f[i / 3].colour[i % 3].im;
#if REAL_SIZE == 4
    packed.z = f[(i + 1) / 3].colour[(i + 1) % 3].re, packed.w = f[(i + 1) / 3].colour[(i + 1) % 3].im;
#endif
    return packed;
}

XB_FUNCTION void unpack_into(colour_vector *f, int pack, fifth_pack packed) {
    const int i = pack * WIDE / 2;
    f[i / 3].colour[i % 3] = complex_of(packed.x, packed.y);
#if REAL_SIZE == 4
    f[(i + 1) / 3].colour[(i + 1) % 3] = complex_of(packed.z, packed.w);
#endif
}

/* Every work item of the group must call it. */
XB_FUNCTION void multiply_by_fifth(colour_vector *f, XB_SHARED_POINTER fifth_pack *traded, const XB_GLOBAL real *terms,
                                   int is_dagger) {
    const unsigned item = xb_item();
    XB_SHARED_POINTER fifth_pack *own =
        traded + (item / RUN % LS * TRADED_PACKS * FIFTH_SITES + item / (RUN * LS) * RUN + item % RUN);
    const real k[FIFTH_REALS] = {terms[0], terms[1], terms[2], terms[3]}; /* so that no load follows a barrier */
    mix_chiralities(f, 1);
    XB_UNROLL
    for (int chirality = 0; chirality < 2; chirality += TRADED_CHIRALITIES) {
        XB_UNROLL
        for (int pack = 0; pack < TRADED_PACKS; pack++)
            own[pack * FIFTH_SITES] = pack_of(f + 2 * chirality, pack);
        xb_barrier();
        XB_UNROLL
        for (unsigned first = 0; first < FIFTH_COLUMNS; first += GROUP_SIZE) {
            if (first + GROUP_SIZE > FIFTH_COLUMNS && first + item >= FIFTH_COLUMNS)
                continue;
            XB_UNROLL
            for (int next = 0; next < TRADED_CHIRALITIES; next++)
                sweep_fifth((XB_SHARED_POINTER real *)traded + (next * FIFTH_COLUMNS + first + item),
                            TRADED_CHIRALITIES * FIFTH_COLUMNS, LS, chirality + next != is_dagger, k);
        }
        xb_barrier();
        XB_UNROLL
        for (int pack = 0; pack < TRADED_PACKS; pack++)
            unpack_into(f + 2 * chirality, pack, own[pack * FIFTH_SITES]);
    }
    mix_chiralities(f, 1);
}

#endif
