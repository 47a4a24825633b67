#include "compare/interval.h"

#include <math.h>

const char *const xb_verdict_names[XB_VERDICTS] = {"equivalent", "faster", "inconclusive", "not comparable", "slower"};

void xb_add_launch(xb_speeds *speeds, double median, double low, double high) {
    const double step = median - speeds->mean;
    speeds->launches++;
    speeds->mean += step / (double)speeds->launches;
    speeds->squares += step * (median - speeds->mean);
    if (speeds->launches == 1 || isnan(low) || low < speeds->low)
        speeds->low = low;
    if (speeds->launches == 1 || isnan(high) || high > speeds->high)
        speeds->high = high;
}

/* The 97.5% point of Student's t, with the degrees of freedom rounded down. From 6 on a series is good to 0.1%. */
static double student_point(double freedom) {
    static const double first[] = {12.706, 4.303, 3.182, 2.776, 2.571};
    const double n = fmax(floor(freedom + 1e-9), 1);
    return n <= 5 ? first[(size_t)n - 1] : 1.95996 + 2.37227 / n + 2.8225 / (n * n) + 2.556 / (n * n * n);
}

xb_contrast xb_contrast_launches(const xb_speeds *a, const xb_speeds *b) {
    const double free_a = (double)a->launches - 1, free_b = (double)b->launches - 1, ratio = b->mean - a->mean;
    const double of_a = a->squares / free_a / (free_a + 1), of_b = b->squares / free_b / (free_b + 1),
                 variance = of_a + of_b;
    const double reach =
        student_point(variance * variance / (of_a * of_a / free_a + of_b * of_b / free_b)) * sqrt(variance);
    return (xb_contrast){ratio, ratio - reach, ratio + reach};
}

xb_contrast xb_contrast_rounds(const xb_speeds *a, const xb_speeds *b, double allowance) {
    return (xb_contrast){b->mean - a->mean, b->low - a->high - log(allowance), b->high - a->low + log(allowance)};
}

xb_verdict xb_judge(xb_contrast contrast, double margin) {
    const double bound = log1p(margin);
    if (contrast.low > bound)
        return XB_FASTER;
    if (contrast.high < -bound)
        return XB_SLOWER;
    return contrast.low >= -bound && contrast.high <= bound ? XB_EQUIVALENT : XB_INCONCLUSIVE;
}
