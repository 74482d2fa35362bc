"""Graph-neural-network operators for MindSpore.

Importing the package also makes each operator an ``ms.ops`` function and a ``Tensor`` method. The layers (``nn``),
PyG's ``utils`` and the names of torch_scatter and torch_cluster (``compat``) are imported by name.
"""

from ._startup import _loader

_loader.load()

from ._generated import exports as _exports  # noqa: E402
from ._generated.exports import *  # noqa: E402, F403
from ._settings import get_num_threads, instruction_set, set_num_threads  # noqa: E402
from ._startup import _install  # noqa: E402
from ._startup._ascend import synchronize  # noqa: E402
from ._version import __version__  # noqa: E402

__all__ = ["__version__", "get_num_threads", "instruction_set", "set_num_threads", "synchronize"]
__all__ += _exports.__all__

_install.install()
