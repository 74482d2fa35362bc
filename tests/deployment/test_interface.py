"""What users and exported files depend on. Running this file prints today's interface.txt.

That file may gain lines, and a function in it may gain arguments at the end. Nothing else in it may change.
"""

import inspect
import pkgutil
import re
from pathlib import Path

import mindspore as ms
import yaml

import ms_ops_gnn
import ms_ops_gnn.compat
import ms_ops_gnn.data
import ms_ops_gnn.nn
import ms_ops_gnn.utils
from ms_ops_gnn import _enums

ROOT = Path(__file__).parents[2]
PINNED = Path(__file__).with_name("interface.txt")
PACKAGES = {name: getattr(ms_ops_gnn, name) for name in ("compat", "data", "nn", "utils")}
ENUMS = {name: value for name, value in vars(_enums).items() if name.isupper()}


def signature_of(function):
    parameters = [p.replace(annotation=p.empty) for p in inspect.signature(function).parameters.values()]
    return str(inspect.Signature(parameters))


def describe_module(module):
    for name in sorted(module.__all__):
        value, path = getattr(module, name), f"{module.__name__}.{name}"
        if inspect.isclass(value):
            yield path + signature_of(value.__init__)
            members = inspect.getmembers(value) if module is ms_ops_gnn.data else sorted(vars(value).items())
            for method, function in members:
                if (inspect.isfunction(function) or inspect.ismethod(function)) and not method.startswith("_"):
                    yield f"{path}.{method}{signature_of(function)}"
        else:
            yield path + (signature_of(value) if callable(value) else "")


def describe_spellings():
    ours = {id(getattr(ms_ops_gnn, name)): name for name in ms_ops_gnn.__all__}
    for label, owner in (("ms.ops", ms.ops), ("Tensor", ms.Tensor)):
        for alias in sorted(vars(owner)):
            if id(value := getattr(owner, alias, None)) in ours:
                yield f"{label}.{alias} = {ours[id(value)]}"


def describe_primitives():
    for path in sorted((ROOT / "op_def").glob("*.yaml")):
        (op,) = yaml.safe_load(path.read_text()).values()
        arguments = ", ".join(f"{name}: {arg['dtype']}{'?' * ('default' in arg)}" for name, arg in op["args"].items())
        yield f"{op['class']['name']}({arguments}) -> {', '.join(op['returns'])}"


def describe():
    for module in (ms_ops_gnn, *PACKAGES.values()):
        yield from describe_module(module)
    yield from describe_spellings()
    yield from describe_primitives()
    yield from (f"{name} = {value}" for name, value in ENUMS.items())


def test_every_promise_is_kept():
    assert set(PINNED.read_text().splitlines()) - set(describe()) == set()


def test_everything_public_is_pinned():
    assert set(describe()) - set(PINNED.read_text().splitlines()) == set()


def test_nothing_else_looks_public():
    modules = {module.name for module in pkgutil.iter_modules(ms_ops_gnn.__path__)}
    assert {name for name in modules if not name.startswith("_")} == set(PACKAGES)
    for module in (ms_ops_gnn, *PACKAGES.values()):
        extra = set(PACKAGES) if module is ms_ops_gnn else set()
        assert {name for name in vars(module) if not name.startswith("_")} - extra <= set(module.__all__)


def test_python_and_cpp_agree_on_the_enums():
    header = re.sub("//.*", "", (ROOT / "kernel/common/enums.h").read_text())
    in_cpp = {
        (("Edge" if enum == "EdgeOp" else "") + name).upper(): int(value)
        for enum, body in re.findall(r"enum class (\w+)[^{]*{([^}]*)}", header)
        for name, value in re.findall(r"k(\w+) = (\d+)", body)
    }
    assert in_cpp == {name.replace("_", ""): value for name, value in ENUMS.items()}


if __name__ == "__main__":
    print(*describe(), sep="\n")
