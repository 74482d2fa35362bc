from .._enums import SCATTER, SUM
from .._generated import primitives
from .rule import gradient, unread


@gradient("pick", unread("x", "picked", "reshaped"))
def pick(needs, x, mask, limit, shape, caller, out, dout):
    start = dout[2].reshape(x.shape)
    return primitives.segment_reduce(dout[1], out[0], start, SCATTER, 0, None, SUM, False, caller)[0], None
