from .._generated import routes


def pick(x, mask, limit, shape):
    return routes.pick("pick", x, mask, limit, shape)
