#include "workloads/qcd/actions/simd/terms.h"

#include "workloads/qcd/actions/fifth.h"
#include "workloads/qcd/lattice/simd/spinors.h"

#include "qcd/clover.h"
#include "qcd/mobius.h"

XB_FUNCTION void multiply_by_clover(colour_vector *f, uint64_t vectors, const real *term, bool fixed) {
    const uint64_t words = LINK_WORDS_OF(BLOCK_REALS, fixed);
    for (; vectors > 0; vectors--, f += 4) {
        mix_chiralities(f, spread(1));
        for (uint64_t chirality = 0; chirality < 2; chirality++)
            multiply_by_block(f + 2 * chirality, term + chirality * words, fixed);
        mix_chiralities(f, fixed ? term[2 * words] / 2 : spread(0.5F));
    }
}

void XB_PER_BUILD(xb_multiply_by_clover)(colour_vector *f, uint64_t vectors, const real *term, bool fixed) {
    if (REAL_SIZE == 4 && fixed)
        multiply_by_clover(f, vectors, term, true);
    else
        multiply_by_clover(f, vectors, term, false);
}

void XB_PER_BUILD(xb_multiply_by_fifth)(colour_vector *f, int ls, const scalar *k, bool is_dagger) {
    for (int64_t s = 0; s < ls; s++)
        mix_chiralities(f + 4 * s, spread(1));
    for (int column = 0; column < MAX_WORDS; column++)
        sweep_fifth((real *)f + column, MAX_WORDS, ls, column / 12 != is_dagger, k);
    for (int64_t s = 0; s < ls; s++)
        mix_chiralities(f + 4 * s, spread(1));
}

/* kernels/qcd/fifth.cl */
static void fifth_share(const xb_qcd_layout *layout, const xb_fifth_arguments *named, bool updates) {
    const bool fixed = is_fixed(layout);
    const uint64_t ls = layout->fifth_extent;
    const block_range range = own_blocks(layout);
    for (uint64_t i = range.first * layout->vectors; i < range.end * layout->vectors; i++) {
        const scalar *cg =
            updates ? (const scalar *)xb_address(named->scalars) + i % layout->vectors * CG_SCALARS : NULL;
        if (cg && cg[CG_MOVES] == 0)
            continue;
        colour_vector all[XB_MAX_LS * 4], *p = all;
        for (uint64_t spinor = i * ls; spinor < (i + 1) * ls; spinor++, p += 4) {
            load_at(p, xb_address(named->p), spinor, 4, fixed);
            if (!cg)
                continue;
            colour_vector f[4];
            load_at(f, xb_address(named->x), spinor, 4, false);
            add_scaled(f, spread(cg[CG_ALPHA]), p, 4);
            store_at(xb_address(named->x), spinor, f, 4, false);
            load_at(f, xb_address(named->r), spinor, 4, false);
            add_scaled(f, spread(cg[CG_BETA]), p, 4);
            store_at(xb_address(named->p), spinor, f, 4, fixed);
            memcpy(p, f, sizeof f);
        }
        XB_PER_BUILD(xb_multiply_by_fifth)(all, (int)ls, xb_address(named->k), false);
        for (uint64_t s = 0; s < ls; s++)
            store_spinor(xb_address(named->product), i * ls + s, all + 4 * s, 4, fixed, layout->exceeds_cache);
    }
    fence_streaming();
}

XB_HOST_KERNEL(XB_PER_PRECISION(xb_cpu_fifth)) {
#pragma omp parallel if (is_worth_threads(variant))
    fifth_share(variant, XB_NAMED(xb_fifth_arguments, arguments), false);
}

XB_HOST_KERNEL(XB_PER_PRECISION(xb_cpu_update_and_fifth)) {
#pragma omp parallel if (is_worth_threads(variant))
    fifth_share(variant, XB_NAMED(xb_fifth_arguments, arguments), true);
}
