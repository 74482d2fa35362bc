"""The enum arguments of the primitives, as in kernel/common/enums.h. Exported MindIR stores these numbers."""

# Layout
CSR = 0
COO = 1
SCATTER = 2
PADDED_SCATTER = 3

# Reduce
SUM = 0
MEAN = 1
MUL = 2
MIN = 3
MAX = 4

# Statistic
SOFTMAX = 0
LOG_SOFTMAX = 1
LOGSUMEXP = 2
STD = 3
STD_BIASED = 4
PROD_OTHERS = 5

# EdgeOp
EDGE_DOT = 0
EDGE_ADD = 1
EDGE_SUB = 2
EDGE_MUL = 3
EDGE_LEAKY_ADD = 4
EDGE_LEAKY_SLOPE = 5

# Side
ROW = 0
COLUMN = 1
EDGE = 2
SHARED = 3

# FloatType
FLOAT32 = 0
FLOAT16 = 1
BFLOAT16 = 2
FLOAT64 = 3
