from .._enums import SCATTER
from .._generated import native
from .rule import gradient, unread


@gradient("pick", unread("x", "picked", "reshaped"))
def pick(needs, x, mask, limit, shape, caller, out, dout):
    start = dout[2].reshape(x.shape)
    return native.segment_reduce(dout[1], out[0], caller, optional_out=start, layout=SCATTER)[0], None
