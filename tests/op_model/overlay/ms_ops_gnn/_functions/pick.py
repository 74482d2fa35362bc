from .._generated import routes


def pick(x, mask, limit, shape):
    return routes.pick(x, mask, limit=limit, shape=shape)
