/* The input fields and coefficients, as functions of an element's number in the whole grid's own numbering. */
#ifndef XB_ICON_INPUTS_H
#define XB_ICON_INPUTS_H

#include <stdint.h>

/* The inputs' numbers enter the formula for their values, so they must not change. */
enum { XB_U = 1, XB_W, XB_A, XB_B, XB_Z, XB_LV, XB_LE, XB_C1, XB_C2, XB_D1, XB_D2, XB_INPUT_END };

/* The slot or the level is 0 where the input has none. */
typedef struct xb_icon_inputs {
    double (*at)(const struct xb_icon_inputs *inputs, unsigned input, uint64_t element, unsigned slot, uint32_t level);
    uint64_t keys[XB_INPUT_END];
} xb_icon_inputs;

/* Inputs that are uniform on [-1, 1). */
xb_icon_inputs xb_random_inputs(uint64_t seed);

/* sin(0.37 element + 0.11 s + input), where s is a field's level or a coefficient's slot. */
xb_icon_inputs xb_formula_inputs(void);

#endif
