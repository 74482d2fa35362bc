#include "kernel/pyboost/hooks/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace gnn::pyboost {
namespace {

struct ImportSlot {
  std::string library;
  uintptr_t address;
  bool is_read_only;
};

uintptr_t PageOf(uintptr_t address) { return address - address % sysconf(_SC_PAGESIZE); }

// glibc has already turned the offsets in the dynamic section into addresses.
uintptr_t DynamicEntry(const Elf64_Dyn *entry, int64_t tag) {
  while (entry != nullptr && entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
  return entry != nullptr && entry->d_tag == tag ? entry->d_un.d_val : 0;
}

void FindImportSlots(const dl_phdr_info &library, const char *symbol, std::vector<ImportSlot> &slots) {
  const Elf64_Dyn *dynamic = nullptr;
  uintptr_t locked_begin = 0, locked_end = 0;
  for (const Elf64_Phdr *header = library.dlpi_phdr; header < library.dlpi_phdr + library.dlpi_phnum; ++header) {
    const uintptr_t begin = library.dlpi_addr + header->p_vaddr;
    if (header->p_type == PT_DYNAMIC) dynamic = reinterpret_cast<const Elf64_Dyn *>(begin);
    if (header->p_type == PT_GNU_RELRO) locked_begin = PageOf(begin), locked_end = PageOf(begin + header->p_memsz);
  }
  if (DynamicEntry(dynamic, DT_PLTREL) != DT_RELA || DynamicEntry(dynamic, DT_JMPREL) < library.dlpi_addr) return;
  const auto *const calls = reinterpret_cast<const Elf64_Rela *>(DynamicEntry(dynamic, DT_JMPREL));
  const auto *const symbols = reinterpret_cast<const Elf64_Sym *>(DynamicEntry(dynamic, DT_SYMTAB));
  const auto *const names = reinterpret_cast<const char *>(DynamicEntry(dynamic, DT_STRTAB));
  for (size_t i = 0, count = DynamicEntry(dynamic, DT_PLTRELSZ) / sizeof(*calls); i < count; ++i) {
    if (std::strcmp(names + symbols[ELF64_R_SYM(calls[i].r_info)].st_name, symbol) != 0) continue;
    const uintptr_t address = library.dlpi_addr + calls[i].r_offset;
    slots.push_back({library.dlpi_name, address, locked_begin <= address && address < locked_end});
  }
}

bool Overwrite(const ImportSlot &slot, void *function) {
  void *const page = reinterpret_cast<void *>(PageOf(slot.address));
  if (slot.is_read_only && mprotect(page, 1, PROT_READ | PROT_WRITE) != 0) return false;
  *reinterpret_cast<void **>(slot.address) = function;
  if (slot.is_read_only) mprotect(page, 1, PROT_READ);
  return true;
}

}  // namespace

bool RedirectImports(const char *symbol, void *replacement, void **original) {
  struct Search {
    const char *symbol;
    std::vector<ImportSlot> slots;
  } search{symbol, {}};
  const auto visit = [](dl_phdr_info *library, size_t, void *data) {
    auto &found = *static_cast<Search *>(data);
    if (std::strstr(library->dlpi_name, "mindspore") != nullptr) FindImportSlots(*library, found.symbol, found.slots);
    return 0;
  };
  dl_iterate_phdr(visit, &search);
  if (search.slots.empty()) return false;
  // Not the slot's own value, which under lazy binding is a stub that would overwrite the slot.
  void *const library = dlopen(search.slots[0].library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  *original = library == nullptr ? nullptr : dlsym(library, symbol);
  bool is_done = *original != nullptr;
  for (const ImportSlot &slot : search.slots) is_done = is_done && Overwrite(slot, replacement);
  return is_done;
}

}  // namespace gnn::pyboost
