/* Decimal digits to a double. R rounds through long double, which Rust lacks, and programs see the last bit. */

#include <stddef.h>

/* The integer spelt by `text` (digits, and at most one separator, which is skipped) times ten to the `exponent`. */
double rsub_scale_decimal(const unsigned char *text, size_t length, int exponent)
{
    long double value = 0, scale = 1, square = 10;
    int digits = 0;
    for (size_t i = 0; i < length; i++) {
        if (text[i] < '0' || text[i] > '9') continue;
        value = value * 10 + (text[i] - '0');
        digits++;
    }
    if (value == 0) return 0;
    /* Near the bottom of the range, part of the division comes first. */
    if (exponent + digits < -300)
        for (; digits > 0; digits--, exponent++) value /= 10;
    for (int rest = exponent < 0 ? -exponent : exponent; rest > 0; rest /= 2, square *= square)
        if (rest % 2) scale *= square;
    return (double)(exponent < 0 ? value / scale : value * scale);
}
