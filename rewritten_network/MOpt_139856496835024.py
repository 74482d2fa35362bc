import sys
import mindspore
from mindspore import nn
from mindspore.nn import Cell
from mindspore.ops import functional as F
#
#
sys.path.insert(0, '/tmp/pooling')
import mindspore as ms
from ms_ops_gnn import nn as nn_1
from test_x import M

class MOpt(M, ms.nn.Cell):

    def __init__(self, obj):
        ms.nn.Cell.__init__(self)
        for key, value in obj.__dict__.items():
            setattr(self, key, value)

    def construct(s, x, e, b):
        c_var = s.c(x, e)
        x, e, _, b, _, _ = s.p(c_var, e, None, b)
        global_max_pool_var = nn_1.global_max_pool(x, b, 2)
        h_var = s.h(global_max_pool_var)
        return h_var
#