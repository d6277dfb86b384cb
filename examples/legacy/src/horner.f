C     The value at X of the polynomial with coefficients A(1..N),
C     highest power first.
      SUBROUTINE HORNER(A, N, X, VALUE)
      INTEGER N, I
      DOUBLE PRECISION A(N), X, VALUE
      IF (N .LT. 1) CALL REXIT('a polynomial needs a coefficient')
      VALUE = A(1)
      DO 10 I = 2, N
         VALUE = VALUE * X + A(I)
   10 CONTINUE
      END
