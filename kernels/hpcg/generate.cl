/* One level of the matrix, with a work item for each row. */
#include "prelude.h"

#include "hpcg/rows.h"

XB_KERNEL hpcg_generate(XB_OUT(double) values, XB_OUT(unsigned) columns, XB_OUT(double) diagonal, XB_OUT(double) b,
                        XB_OUT(unsigned) partners, xb_hpcg_level level, double scale) {
    const unsigned index = xb_group() * GROUP_SIZE + xb_item();
    if (index < COLOURS * level.colour_rows)
        generate_row(values, columns, diagonal, b, partners, &level, index / level.colour_rows,
                     index % level.colour_rows, scale);
}
