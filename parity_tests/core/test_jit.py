import numba

from rparity._core.jit.kernels import _announce_compilation


def test_the_notice_about_compiling_leaves_a_users_generated_function_unchanged():
    _announce_compilation()
    namespace = {}
    exec("def double(x): return 2 * x", namespace)
    assert numba.njit(namespace["double"])(4) == 8
