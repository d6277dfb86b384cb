#include <R.h>
#include <rsub_test.h>

void F77_NAME(horner)(double *a, int *n, double *x, double *value);

RSUB_TEST(horner_evaluates_a_polynomial)
{
    double a[] = {1, 0, 2}, x = 10, value;
    int n = 3, none = 0;
    F77_CALL(horner)(a, &n, &x, &value);
    RSUB_ASSERT_NEAR(value, 102, 1e-12);
    RSUB_ASSERT_ERROR(F77_CALL(horner)(a, &none, &x, &value), "needs a coefficient");
}

RSUB_TEST(running_mean_is_registered)
{
    RSUB_ASSERT_IDENTICAL(RSUB_R(".Call('running_mean', c(1, 2, 4), 2L)"), RSUB_DOUBLES(1.5, 3));
}
