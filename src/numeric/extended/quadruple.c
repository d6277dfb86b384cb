/* The arithmetic of quadruple.rs. */

void rsub_quadruple_set(long double *x, double y) { *x = y; }
void rsub_quadruple_add(long double *x, const long double *y) { *x += *y; }
void rsub_quadruple_subtract(long double *x, const long double *y) { *x -= *y; }
void rsub_quadruple_multiply(long double *x, double y) { *x *= y; }
void rsub_quadruple_divide(long double *x, double y) { *x /= y; }
double rsub_quadruple_round(const long double *x) { return (double) *x; }
