from .._generated import routes


def pick(x, mask, limit, shape):
    return routes.pick(x, mask, shape=shape, limit=limit)
