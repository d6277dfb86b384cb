! CALL: .Fortran("fill", integer(3), 3L)
subroutine fill(x, n)
    integer :: n, x(*), i
    do i = 1, n + BUG
        x(i) = i ! HERE
    end do
end subroutine

! CALL: .Fortran("first", c(1, 2), 0)
subroutine first(x, y)
    double precision :: x(*), y
    y = x(1 - BUG) ! HERE
end subroutine
