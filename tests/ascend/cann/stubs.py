"""stubs.py MINDSPORE_FOLDER OUTPUT: writes C for the rest of what MindSpore's Ascend plugin wants from CANN.

Each function is weak, so the stand-in's own definition wins. One that is neither defined nor listed here fails.
"""

import re
import subprocess
import sys
from pathlib import Path

# Calls that set up or tear down what the stand-in does not have, or that describe what it does not need.
IGNORED = re.compile(
    r"acl(nn)?(Init|Finalize)|aclSetCompileopt|aclopSet.*|aclSetTensor.*|aclrtAllocator.*|aclrt(Destroy|Reset).*"
    r"|aclrtSet(DeviceSatMode|ExceptionInfoCallback|Op.*|StreamFailureMode)|aclrtCtxSetSysParamOpt"
    r"|aclrtU(nu)?seStreamResInCurrentThread|aclrtSubscribeReport|acltdt(Destroy|Stop).*|HcclSetConfig|.*HugeMem.*|__gcov.*"
)
LOOKED_UP = {"aclnnInit", "aclnnFinalize", "HcclSetConfig", "ReleaseHugeMem"}
LOOKED_UP |= {"InitHugeMemThreadLocal", "UnInitHugeMemThreadLocal"}
LINKED = re.compile(r"acl|rt[A-Z]|hal[A-Z]|Hccl|Hcom|(Initial|Final)ize$|__gcov|_Z(NK?|T[VI]N)(2ge|4domi|4gert)")
LIBRARIES = [
    "libmindspore_ge_backend.so",
    "plugin/libmindspore_ascend.so.*",
    "plugin/libmindspore_ops_ascend.so",
    "plugin/ascend/lib*res_manager.so",
    "plugin/ascend/libd_collective.so",
    "plugin/ascend/libmindspore_graph_ir.so",
    "plugin/ascend/libhccl_plugin.so",
    "plugin/ascend/ms_kernels_symmetric_memory/shmem/*/lib/*.so",
]

# The plugin builds objects of GE, CANN's graph engine, while it loads and when it looks up a legacy kernel. These
# bodies leave them empty, so that their destructors, which are inline, do nothing. `self` is the object or the result.
GE_BODIES = {
    r"_ZN2ge13StatusFactory8InstanceEv": "static long map[16]; if (!map[3]) map[3] = map[4] = (long)&map[1]; "
    "return (long)map;",
    r"_ZN2ge8OperatorC.*|.*CreateOperator.*": "self[1] = self[2] = 0; return (long)self;",
    r"_ZN2ge\d+(TensorDesc|Shape|Tensor|AscendString|Graph|TensorType)C.*": "self[0] = self[1] = 0; return 0;",
    r".*IsExistOp.*": "return 1;",
    r"_Z.*": "return 0;",
}


def wanted(mindspore):
    libraries = [path for pattern in LIBRARIES for path in (mindspore / "lib").glob(pattern)]
    command = ["nm", "--dynamic", "--undefined-only", *libraries]
    linked = re.findall(r" U (\w+)$", subprocess.check_output(command, text=True), re.MULTILINE)
    headers = (mindspore / "include/mindspore/ccsrc/plugin/ascend/res_manager/symbol_interface").glob("acl*.h")
    declared = re.findall(r"ORIGIN_METHOD\w*\((acl\w+)", "".join(header.read_text() for header in headers))
    return {*filter(LINKED.match, linked), *declared, *LOOKED_UP}


def body(name):
    if IGNORED.fullmatch(name):
        return "return 0;"
    bodies = (text for pattern, text in GE_BODIES.items() if re.fullmatch(pattern, name))
    return next(bodies, f'return stand_in_lacks("{name}");')


if __name__ == "__main__":
    names = sorted(wanted(Path(sys.argv[1])))
    stubs = (f"__attribute__((weak)) long {name}(long *self) {{ {body(name)} }}\n" for name in names)
    Path(sys.argv[2]).write_text("int stand_in_lacks(const char *call);\n" + "".join(stubs))
