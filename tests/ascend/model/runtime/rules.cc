#include "runtime/rules.h"

// Pages of the vendor's documentation, in the repository hicann/asc-devkit (CANN 9.1). It renames pages
// often, so a path may be that of an earlier commit.
#define API "docs/zh/api/SIMD-API/"
#define BASIC API "基础API/"
#define VECTOR BASIC "Memory矢量计算/"
#define GUIDE "docs/zh/guide/编程指南/"

namespace model {

RuleSource SourceOf(Rule rule) {
  switch (rule) {
    case Rule::kLaunch:
      return {"launch", GUIDE "语言扩展层/SIMD-BuiltIn关键字.md"};
    case Rule::kOnePipe:
      return {"one-pipe", BASIC "资源管理/Pipe和Que框架/"};
    case Rule::kCapacity:
      return {"capacity", "impl/basic_api/utils/kernel_utils_constants.h"};
    case Rule::kBufferCount:
      return {"buffer-count", BASIC "资源管理/TQue/TQue简介.md"};
    case Rule::kQueueDepth:
      return {"queue-depth", BASIC "资源管理/TQue/TQue简介.md"};
    case Rule::kQueuePairing:
      return {"queue-pairing", BASIC "同步控制/核内同步/关键特性说明.md"};
    case Rule::kFlagPairing:
      return {"flag-pairing", BASIC "同步控制/核内同步/SetFlag_WaitFlag_ISASI.md"};
    case Rule::kMissingWait:
      return {"missing-wait", BASIC "同步控制/核内同步/关键特性说明.md"};
    case Rule::kMissingBarrier:
      return {"missing-barrier", BASIC "同步控制/核内同步/PipeBarrier(ISASI).md"};
    case Rule::kAlignment:
      return {"alignment", API "通用说明和约束.md"};
    case Rule::kLocalBounds:
      return {"local-bounds", BASIC "资源管理/TPipe/InitBuffer.md"};
    case Rule::kUndefined:
      return {"undefined", BASIC "资源管理/TQue/AllocTensor.md"};
    case Rule::kCopyRange:
      return {"copy-range", VECTOR "数据搬运/DataCopyPad_UBToGM.md"};
    case Rule::kCopyRoute:
      return {"copy-route", VECTOR "数据搬运/DataCopyPad_UBToGM.md"};
    case Rule::kGlobalBounds:
      return {"global-bounds", VECTOR "数据搬运/DataCopyPad_UBToGM.md"};
    case Rule::kCoreOverlap:
      return {"core-overlap", BASIC "同步控制/核间同步/核间同步能力概述.md"};
    case Rule::kScalarCache:
      return {"scalar-cache", BASIC "数据结构/GlobalTensor/GetValue.md"};
    case Rule::kVectorRange:
      return {"vector-range", VECTOR "基础算术/Max.md"};
    case Rule::kOperandOverlap:
      return {"operand-overlap", API "通用说明和约束.md"};
    case Rule::kCompare:
      return {"compare", VECTOR "比较与选择/Compare.md"};
    case Rule::kCast:
      return {"cast", VECTOR "类型转换/Cast.md"};
    case Rule::kSaturation:
      return {"saturation", BASIC "特殊寄存器访问/SetCtrlSpr(ISASI).md"};
    case Rule::kGather:
      return {"gather", VECTOR "离散与聚合/Gather.md"};
    case Rule::kSort:
      return {"sort", VECTOR "排序组合（ISASI）/MrgSort.md"};
    case Rule::kSimt:
      return {"simt", GUIDE "高级编程/高级AI-Core编程模型/SIMD与SIMT混合编程/核函数与VF函数.md"};
    case Rule::kCount:
      break;
  }
  throw std::logic_error("not a rule");
}

Violation::Violation(Rule rule, const std::string &detail)
    : std::runtime_error(std::string("AscendC model [") + SourceOf(rule).name + "]: " + detail + " (see " +
                         SourceOf(rule).page + ")"),
      rule_(rule) {}

}  // namespace model
