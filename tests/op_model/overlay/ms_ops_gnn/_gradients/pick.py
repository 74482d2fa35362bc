from .._enums import SCATTER, SUM
from .._generated import routes
from .rule import gradient


@gradient("pick", unread=("x", "picked", "reshaped"))
def pick(needs, x, mask, limit, shape, caller, out, dout):
    start = dout[2].reshape(x.shape)
    return routes.segment_reduce(caller, dout[1], out[0], start, layout=SCATTER, reduce=SUM)[0], None
