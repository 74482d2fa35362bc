"""NumPy references for the layers that work edge by edge, written as their papers state them."""

import numpy as np


def linear(p, name, x):
    return x @ p[f"{name}.weight"].T + p.get(f"{name}.bias", 0)


def pooled(messages, targets, count, aggr):
    out = np.zeros((count, *messages.shape[1:]))
    for node in np.unique(targets):
        out[node] = getattr(np, {"add": "sum", "mul": "prod"}.get(aggr, aggr))(messages[targets == node], 0)
    return out


def mlp(p, x):
    hidden = linear(p, "nn.0", x)
    return linear(p, "nn.2", hidden / (hidden**2 + 1))


def gin(p, x_src, x_dst, edges, extra, aggr="add", **_):
    return mlp(p, (1 + p["eps"]) * x_dst + pooled(x_src[edges[0]], edges[1], len(x_dst), aggr))


def gine(p, x_src, x_dst, edges, extra, aggr="add", **_):
    messages = np.maximum(x_src[edges[0]] + (linear(p, "lin", extra) if "lin.weight" in p else extra), 0)
    return mlp(p, (1 + p["eps"]) * x_dst + pooled(messages, edges[1], len(x_dst), aggr))


def edge_conv(p, x_src, x_dst, edges, extra, aggr="max", **_):
    own = x_dst[edges[1]]
    return pooled(mlp(p, np.c_[own, x_src[edges[0]] - own]), edges[1], len(x_dst), aggr)


def rgcn(p, x_src, x_dst, edges, extra, num_relations, aggr="mean", **_):
    weight = np.tensordot(p["comp"], p["weight"], 1) if "comp" in p else p["weight"]
    if weight.ndim == 4:
        blocks = weight.shape[1]
        weight = sum(np.kron(np.diag(np.arange(blocks) == b), weight[:, b]) for b in range(blocks))
    out = np.zeros((len(x_dst), weight.shape[2])) + p.get("bias", 0) + (x_dst @ p["root"] if "root" in p else 0)
    for relation in range(num_relations):
        sources, targets = edges[:, extra == relation]
        out += pooled(x_src[sources], targets, len(x_dst), aggr) @ weight[relation]
    return out


def _with_loops(edges, extra, x_src, x_dst, add_self_loops=True, fill_value="mean", **_):
    if not add_self_loops:
        return edges, extra
    kept, loops = edges[0] != edges[1], np.arange(min(len(x_src), len(x_dst)))
    if extra is not None and isinstance(fill_value, str):
        extra = np.r_[extra[kept], pooled(extra[kept], edges[1, kept], len(x_dst), fill_value)[loops]]
    elif extra is not None:
        extra = np.r_[extra[kept], np.full((len(loops), extra.shape[1]), fill_value)]
    return np.c_[edges[:, kept], np.array([loops, loops])], extra


def _attend(scores, messages, edges, count, concat=True, **_):
    """Returns (out, (edges, weights))."""
    weights = np.exp(scores)
    weights /= pooled(weights, edges[1], count, "sum")[edges[1]]
    out = pooled(weights[..., None] * messages, edges[1], count, "sum")
    return out.reshape(count, out.shape[1] * out.shape[2]) if concat else out.mean(1), (edges, weights)


def _heads(p, name, x, heads=1, **_):
    if x is None:
        return 0
    out = linear(p, name, x)
    return out.reshape(len(x), heads, out.shape[1] // heads)


def _leaky(values, negative_slope=0.2, **_):
    return np.where(values > 0, values, negative_slope * values)


def _finished(p, x_dst, out, attention):
    return out + p.get("bias", 0) + (linear(p, "res", x_dst) if "res.weight" in p else 0), attention


def gat(p, x_src, x_dst, edges, extra, **options):
    edges, extra = _with_loops(edges, extra, x_src, x_dst, **options)
    source, target = _heads(p, "lin", x_src, **options)[edges[0]], _heads(p, "lin", x_dst, **options)[edges[1]]
    by_edge = _heads(p, "lin_edge", extra, **options) * p.get("att_edge", 0)
    scores = _leaky((source * p["att_src"] + target * p["att_dst"] + by_edge).sum(-1), **options)
    return _finished(p, x_dst, *_attend(scores, source, edges, len(x_dst), **options))


def gatv2(p, x_src, x_dst, edges, extra, share_weights=False, **options):
    edges, extra = _with_loops(edges, extra, x_src, x_dst, **options)
    source = _heads(p, "lin_l", x_src, **options)[edges[0]]
    target = _heads(p, "lin_l" if share_weights else "lin_r", x_dst, **options)[edges[1]]
    scores = (_leaky(source + target + _heads(p, "lin_edge", extra, **options), **options) * p["att"]).sum(-1)
    return _finished(p, x_dst, *_attend(scores, source, edges, len(x_dst), **options))


def transformer(p, x_src, x_dst, edges, extra, root_weight=True, **options):
    by_edge, query = _heads(p, "lin_edge", extra, **options), _heads(p, "lin_query", x_dst, **options)[edges[1]]
    key, value = (_heads(p, name, x_src, **options)[edges[0]] + by_edge for name in ("lin_key", "lin_value"))
    out, attention = _attend((query * key).sum(-1) / np.sqrt(key.shape[-1]), value, edges, len(x_dst), **options)
    skip = linear(p, "lin_skip", x_dst) * root_weight
    if "lin_beta.weight" not in p:
        return out + skip, attention
    gate = 1 / (1 + np.exp(-linear(p, "lin_beta", np.c_[out, skip, out - skip])))
    return gate * skip + (1 - gate) * out, attention
