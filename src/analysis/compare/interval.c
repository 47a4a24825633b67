#include "analysis/compare/interval.h"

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

/* P(|t| < sqrt(n) tan(angle)) for Student's t with n degrees of freedom, which is a finite series in cos(angle). */
static double student_mass(double angle, unsigned n) {
    double sum = 0, term = n % 2 ? cos(angle) : 1;
    for (unsigned power = n % 2; power + 2 <= n; power += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (power + 1) / (power + 2);
    }
    return n % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double xb_student_point(double freedom, double risk) {
    const unsigned n = (unsigned)fmin(fmax(freedom + 1e-9, 1), 200);
    double low = 0, high = M_PI_2;
    for (int i = 0; i < 50; i++)
        *(student_mass((low + high) / 2, n) < 1 - risk ? &low : &high) = (low + high) / 2;
    return sqrt(n) * tan(high);
}

xb_contrast xb_contrast_launches(const xb_speeds *a, const xb_speeds *b, double risk) {
    const double free_a = (double)a->launches - 1, free_b = (double)b->launches - 1, ratio = b->mean - a->mean;
    double variance, freedom;
    if (free_a > 0 && free_b > 0) {
        const double of_a = a->squares / free_a / (free_a + 1), of_b = b->squares / free_b / (free_b + 1);
        variance = of_a + of_b;
        freedom = variance * variance / (of_a * of_a / free_a + of_b * of_b / free_b);
    } else {
        freedom = free_a + free_b;
        variance = (a->squares + b->squares) / freedom * (1 + 1 / (freedom + 1));
    }
    const double reach = xb_student_point(freedom, risk) * sqrt(variance);
    return (xb_contrast){ratio, ratio - reach, ratio + reach};
}

xb_contrast xb_contrast_rounds(const xb_speeds *a, const xb_speeds *b, double allowance) {
    const double ratio = b->mean - a->mean;
    const double down = hypot(b->mean - b->low, a->high - a->mean), up = hypot(b->high - b->mean, a->mean - a->low);
    return (xb_contrast){ratio, ratio - down - log(allowance), ratio + up + log(allowance)};
}

xb_verdict xb_judge(xb_contrast contrast, double margin) {
    const double bound = log1p(margin);
    if (contrast.low > bound)
        return XB_FASTER;
    if (contrast.high < -bound)
        return XB_SLOWER;
    return contrast.low >= -bound && contrast.high <= bound ? XB_EQUIVALENT : XB_INCONCLUSIVE;
}
