from mindspore import ops


def pick(x, mask, limit, shape, caller):
    positions = ops.nonzero(ops.logical_and(mask, x < limit)).reshape(-1)
    return positions, ops.gather(x, positions, 0), x.reshape(shape)
