"""Copies kernel/ascend with faults in it, each switched on by its number. CMake runs it: seed.py OUTPUT."""

import sys
from pathlib import Path
from typing import NamedTuple


class Fault(NamedTuple):
    name: str
    file: str
    right: str
    seeded: str  # ON stands for "this fault is switched on"


FAULTS = [
    Fault(
        "a dropped tail",
        "device/tiles.h",
        "bytes = columns.width * matrix.bytes,",
        "bytes = columns.width * matrix.bytes / (ON && !inward ? 32 : 1) * (ON && !inward ? 32 : 1),",
    ),
    Fault(
        "a missing wait",
        "device/tiles.h",
        "out_.EnQue(raw);\n\n    raw = out_.DeQue<uint8_t>();",
        "if (!ON) out_.EnQue(raw), raw = out_.DeQue<uint8_t>();",
    ),
    Fault(
        "an overlap between cores",
        "device/core.h",
        "(core + 1) * each + Least(core + 1, extra)}",
        "Least(total, (core + 1) * each + Least(core + 1, extra) + ON)}",
    ),
    Fault(
        "an index that is not clamped",
        "device/gather.h",
        "static_cast<uint64_t>(table.count) ? row : 0",
        "static_cast<uint64_t>(table.count) || ON ? row : 0",
    ),
    Fault("a buffer that is not freed", "device/tiles.h", "out_.FreeTensor(raw);", "if (!ON) out_.FreeTensor(raw);"),
    Fault(
        "a comparison of part of a repeat",
        "device/tiles.h",
        "Align(count, kCompareLanes)",
        "ON ? count : Align(count, kCompareLanes)",
    ),
    Fault("a row left out of a sum", "device/vector.h", "{extent.rows - 1,", "{extent.rows - 1 - ON,"),
    Fault(
        "a missing barrier",
        "device/instructions.h",
        "{ AscendC::PipeBarrier<PIPE_V>(); }",
        "{ if (!ON) AscendC::PipeBarrier<PIPE_V>(); }",
    ),
    Fault(
        "a scalar that has not arrived",
        "device/instructions.h",
        "Sync<HardEvent::S_V>();",
        "if (!ON) Sync<HardEvent::S_V>();",
    ),
    Fault("saturation left on", "device/saturation.h", "Exchange(kKeepInfAndNan)", "Exchange(ON ? 0 : kKeepInfAndNan)"),
]


def main(output):
    root = Path(__file__).resolve().parents[3] / "kernel" / "ascend"
    texts = {path.relative_to(root): path.read_text() for path in root.rglob("*") if path.is_file()}
    for number, fault in enumerate(FAULTS, 1):
        text = texts[Path(fault.file)]
        if text.count(fault.right) != 1:
            sys.exit(f"{__file__}: {fault.file} no longer has the line for {fault.name!r}; seed it elsewhere")
        seeded = fault.seeded.replace("ON", f"(model_control.seeded_fault == {number})")
        texts[Path(fault.file)] = '#include "tests/ascend/module/control.h"\n' + text.replace(fault.right, seeded)
    for name, text in texts.items():
        path = Path(output, "kernel", "ascend", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists() or path.read_text() != text:
            path.write_text(text)


if __name__ == "__main__":
    main(sys.argv[1])
