"""The multi-layer perceptron."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from typing import Any

from mindspore import Tensor, nn, ops

from ms_ops_gnn._tensors import _stock
from ms_ops_gnn._tensors._dtypes import restored, working
from ms_ops_gnn.nn import _networks
from ms_ops_gnn.nn._activations import plain_name, to_activation
from ms_ops_gnn.nn._arguments import check_mask, to_size
from ms_ops_gnn.nn._batch_norm import BatchNorm
from ms_ops_gnn.nn._dropout import dropout, to_chance
from ms_ops_gnn.nn._layer import check_features
from ms_ops_gnn.nn._linear_layer import Linear


class _Dropout(nn.Cell):
    def __init__(self, p: Any) -> None:
        super().__init__()
        self.p = to_chance("MLP", p)

    def construct(self, x: Tensor) -> Tensor:
        return dropout("MLP", x, self.p) if self.training else x


def _widths(channel_list: Any, first: Any, hidden: Any, last: Any, num_layers: Any) -> list[int]:
    if isinstance(channel_list, numbers.Integral) and first is None:
        channel_list, first = None, channel_list
    if channel_list is None:
        count = to_size("MLP", "num_layers", num_layers) - 1
        middle = [to_size("MLP", "hidden_channels", hidden)] * count if count else []
        return [to_size("MLP", "in_channels", first), *middle, to_size("MLP", "out_channels", last)]
    if (first, hidden, last, num_layers) != (None,) * 4:
        raise ValueError("MLP: give channel_list, or in_channels, hidden_channels, out_channels and num_layers")
    if not isinstance(channel_list, (list, tuple)) or len(channel_list) < 2:
        raise ValueError(f"MLP: channel_list must be a list of at least two sizes, not {channel_list!r}")
    return [to_size("MLP", f"channel_list[{i}]", width) for i, width in enumerate(channel_list)]


def _for_each_layer(name: str, values: Any, count: int) -> list[Any]:
    if not isinstance(values, (list, tuple)):
        return [values] * count
    if len(values) != count:
        raise ValueError(f"MLP: {name} has {len(values)} entries, but there are {count} layers")
    return list(values)


def _norm_maker(norm: Any) -> Any:
    if isinstance(norm, str) and plain_name(norm) in ("batch", "batchnorm", "batchnorm1d"):
        return BatchNorm
    if isinstance(norm, nn.Cell) or not callable(norm):
        raise ValueError(
            f"MLP: norm must be 'batch_norm', None or a function that makes a Cell, not {norm!r}. "
            "To normalise each row, write norm=lambda width: ms.nn.LayerNorm([width])"
        )
    return norm


class MLP(_networks.Chain):
    """Linear maps, each followed by a norm, an activation and dropout. Called as `mlp(x, mask=None)`.

    A batch norm counts only the rows where `mask` is True. GINConv, GINEConv and EdgeConv pass their own.

    Args:
        channel_list: The features of the input, and of each layer's output.
        dropout: The chance of dropping a feature, or one for each layer.
        act: A name such as "relu" or "leaky_relu", a Cell, a function or None.
        norm: "batch_norm", None, or a function that makes a Cell for a number of features.
        plain_last: Whether the last layer is a linear map alone.
        in_channels, hidden_channels, out_channels, num_layers: Instead of `channel_list`.
        act_first: Whether the activation comes before the norm.
        act_kwargs, norm_kwargs: Further arguments of those two.
        bias: Whether the maps have one, or a bool for each.
    """

    def __init__(
        self,
        channel_list: Sequence[int] | int | None = None,
        dropout: float | Sequence[float] = 0.0,
        act: Any = "relu",
        norm: Any = "batch_norm",
        plain_last: bool = True,
        *,
        in_channels: int | None = None,
        hidden_channels: int | None = None,
        out_channels: int | None = None,
        num_layers: int | None = None,
        act_first: bool = False,
        act_kwargs: dict[str, Any] | None = None,
        norm_kwargs: dict[str, Any] | None = None,
        bias: bool | Sequence[bool] = True,
    ) -> None:
        super().__init__()
        widths = self.channel_list = _widths(channel_list, in_channels, hidden_channels, out_channels, num_layers)
        self.in_channels, self.out_channels, self.num_layers = widths[0], widths[-1], len(widths) - 1
        full = self.num_layers - bool(plain_last)
        chances = _for_each_layer("dropout", dropout, self.num_layers if isinstance(dropout, Sequence) else full)
        biases = _for_each_layer("bias", bias, self.num_layers)
        self.act = None if act is None else to_activation("MLP", "act", act, act_kwargs)
        self.lins = nn.CellList([Linear(*layer) for layer in zip(widths, widths[1:], biases)])
        norms = [] if norm is None else [_norm_maker(norm)(n, **norm_kwargs or {}) for n in widths[1 : full + 1]]
        self.norms, self._dropouts = nn.CellList(norms), nn.CellList([_Dropout(p) for p in chances])
        steps: list[tuple[str, int | None]] = []
        for i in range(self.num_layers):
            middle = [("norms", i)] * (i < len(norms)) + [("act", None)] * (i < full and act is not None)
            steps += [("lins", i), *(middle[::-1] if act_first else middle)]
            steps += [("_dropouts", i)] * (i < len(chances) and chances[i] > 0)
        self._steps, self._probe = tuple(steps), _networks.ChainProbe(self)
        self._takes_batches = not any(isinstance(each, BatchNorm) for each in norms)

    def reset_parameters(self) -> None:
        """Gives the maps and the norms new initial values."""
        for cell in (*self.lins, *self.norms):
            _networks.reset_network("MLP", cell)

    def construct(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        check_features("MLP", x, self.in_channels, self._takes_batches, False)
        rows = x if x.ndim == 2 else ops.reshape(working(x), (x.size // self.in_channels, self.in_channels))
        count = rows.shape[0]
        if mask is not None:
            check_mask("MLP", "mask", mask, count, "rows")
        out = _networks.run_network("MLP", self, self._probe.plan, _networks.at_least_one(rows), mask, count)
        out = _stock.narrow(out, 0, count) if _networks.may_be_empty(rows) else out
        return out if x.ndim == 2 else restored(ops.reshape(out, x.shape[:-1] + (self.out_channels,)), x.dtype)
