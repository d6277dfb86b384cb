"""Calls stats::var through librsub.so with ctypes alone. usage: host.py LIBRSUB"""

import sys
from ctypes import CDLL, POINTER, byref, c_char_p, c_double, c_size_t, c_void_p

rsub = CDLL(sys.argv[1])
rsub.rsub_last_error.restype = POINTER(c_char_p)  # the message is the error's first field
runtime = c_void_p()


def check(status: int) -> None:
    if status:
        raise RuntimeError(rsub.rsub_last_error(runtime)[0].decode())


def variance(numbers: list[float]) -> float:
    scope, function, argument, result = c_size_t(), c_void_p(), c_void_p(), c_void_p()
    data, length = POINTER(c_double)(), c_size_t()
    check(rsub.rsub_begin_scope(runtime, byref(scope)))
    try:
        array = (c_double * len(numbers))(*numbers)
        check(rsub.rsub_find_function(runtime, b"stats", b"var", byref(function)))
        check(rsub.rsub_new_doubles(runtime, array, c_size_t(len(numbers)), byref(argument)))
        check(rsub.rsub_apply(runtime, function, byref(argument), None, c_size_t(1), byref(result)))
        check(rsub.rsub_doubles(runtime, result, byref(data), byref(length)))
        return float(data[0])
    finally:
        check(rsub.rsub_end_scope(runtime, scope))


check(rsub.rsub_open(byref(runtime)))
print(f"{variance([9.34, 8.50, 7.62, 6.93, 6.60]):g}")
check(rsub.rsub_close(runtime))
