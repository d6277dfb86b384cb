/* Decimal digits to a double. R rounds through long double, which Rust lacks, and programs see the last bit. */

#include <stddef.h>
#include <stdint.h>

/* Integers of this many digits are exact in 63 bits, so also in a long double. */
enum { EXACT_DIGITS = 18 };

static long double power_of_ten(int exponent)
{
    if (exponent <= EXACT_DIGITS) {
        int64_t exact = 1;
        while (exponent-- > 0) exact *= 10;
        return exact;
    }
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
    if (value == 0) return 0;
    /* Near the bottom of the range, part of the division comes first. */
    if (exponent + digits < -300)
        for (; digits > 0; digits--, exponent++) value /= 10;
    return (double)(exponent < 0 ? value / power_of_ten(-exponent) : value * power_of_ten(exponent));
}
