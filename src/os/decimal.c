/* Decimal digits to a double. R rounds through long double, which Rust lacks, and programs see the last bit. */

#include <stddef.h>
#include <stdint.h>

/* Integers of this many digits are exact in 63 bits, so also in a long double. */
enum { EXACT_DIGITS = 18 };

static long double power_of_ten(int exponent)
{
    static const double exact[EXACT_DIGITS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                                   1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
    if (exponent <= EXACT_DIGITS) return exact[exponent];
    long double power = 1, square = 10;
    for (; exponent > 0; exponent /= 2, square *= square)
        if (exponent % 2) power *= square;
    return power;
}

/* The integer spelt by `text` (digits, and at most one separator, which is skipped) times ten to the `exponent`. */
double rsub_scale_decimal(const unsigned char *text, size_t length, int exponent)
{
    int64_t leading = 0;
    int digits = 0;
    size_t i = 0;
    for (; i < length && digits < EXACT_DIGITS; i++) {
        if (text[i] < '0' || text[i] > '9') continue;
        leading = leading * 10 + (text[i] - '0');
        digits++;
    }
    long double value = leading;
    for (; i < length; i++) {
        if (text[i] < '0' || text[i] > '9') continue;
        value = value * 10 + (text[i] - '0');
        digits++;
    }
    if (leading == 0 && value == 0) return 0;
    /* Near the bottom of the range, part of the division comes first. */
    if (exponent + digits < -300)
        for (; digits > 0; digits--, exponent++) value /= 10;
    return (double)(exponent < 0 ? value / power_of_ten(-exponent) : value * power_of_ten(exponent));
}
