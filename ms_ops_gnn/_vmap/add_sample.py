from .._generated import primitives
from .axes import batch_at
from .rule import Mapped, batching


@batching("add_sample")
def add_sample(batch: int, src1: Mapped, src2: Mapped, caller: Mapped) -> Mapped:
    return primitives.add_sample(batch_at(src1, 0, batch), batch_at(src2, 0, batch), caller[0]), 0
