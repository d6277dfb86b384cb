! Routines that use the Fortran side of the API, for crossing.c to call.

subroutine root(x)
  implicit none
  double precision, intent(inout) :: x
  if (x < 0) call rexit('a negative number has no root')
  if (x > 1d6) call rwarn('that is large')
  x = sqrt(x)
end subroutine

! Calls back into C, so that an error there has a Fortran frame to cross.
subroutine relay(x)
  implicit none
  double precision, intent(inout) :: x
  call callback(x)
  x = x + 1
end subroutine

subroutine report(n)
  implicit none
  integer, intent(in) :: n(2)
  call intpr('counts', -1, n, 2)
end subroutine

subroutine solve(a, b, info)
  implicit none
  double precision, intent(inout) :: a(2, 2), b(2)
  integer, intent(out) :: info
  call dpofa(a, 2, 2, info)
  if (info == 0) call dposl(a, 2, 2, b)
end subroutine
