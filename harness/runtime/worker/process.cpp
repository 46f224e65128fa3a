#include "runtime/worker/process.hpp"

#include "runtime/worker/leaks.hpp"
#include "runtime/worker/processes.hpp"
#include "runtime/worker/shadow.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>

namespace pest::worker {

Process process;

namespace {

void* map_shared(std::uintptr_t address, std::size_t size, int protection, int file) {
    const int flags = MAP_SHARED | MAP_NORESERVE | (address != 0 ? MAP_FIXED_NOREPLACE : 0) |
                      (file < 0 ? MAP_ANONYMOUS : 0);
    const long mapped = kernel(SYS_mmap, address, size, protection, flags, file, 0);
    if (mapped < 0)
        give_up("cannot map shared memory", mapped);
    return reinterpret_cast<void*>(mapped);
}

} // namespace

void attach() {
    if (process.exchange != nullptr)
        return;
    process.exchange = static_cast<Exchange*>(map_shared(0, sizeof(Exchange), writable, exchange_descriptor));
    process.settings = process.exchange->settings;
    const Settings& settings = process.settings;
    process.exchange =
        static_cast<Exchange*>(map_shared(0, settings.file_bytes, writable, exchange_descriptor));
    map_shared(address_of(&live()), page_bytes, writable, exchange_descriptor);
    map_shared(address_of(__PEST_PROBE_AREA), __PEST_PROBE_AREA_BYTES, writable, probe_descriptor);
    process.batch = static_cast<char*>(map_shared(0, settings.file_bytes, PROT_READ, batch_descriptor));
    for (const int descriptor : {batch_descriptor, exchange_descriptor, probe_descriptor})
        kernel(SYS_close, descriptor);

    const std::size_t part = round_up(settings.output_bytes + 1, page_bytes) + page_bytes;
    auto* const parts = static_cast<char*>(map_shared(0, page_bytes + 3 * part, writable, -1));
    process.capture = reinterpret_cast<Capture*>(parts);
    process.capture->text = parts + page_bytes;
    process.capture->output = process.capture->text + part;
    process.capture->effects = process.capture->output + part;
    process.stack_top =
        map_pages(stack_address, stack_bytes + page_bytes, writable) + stack_bytes + shallow_stack_bytes;
    start_shadow();
    fill_unset_memory_with(process.checked ? unset_byte : 0);
}

void fill_unset_memory_with(unsigned char byte) { std::memset(live().unset, byte, sizeof live().unset); }

void give_up(const char* what, long error) {
    if (process.exchange != nullptr)
        std::snprintf(process.exchange->failure, sizeof process.exchange->failure, "%s%s%s%s", what,
                      error != 0 ? ": " : "", error != 0 ? strerrordesc_np(static_cast<int>(-error)) : "",
                      error == -ENOMEM ? "; if ulimit -v is set, raise it to 16 GiB" : "");
    kernel(SYS_exit_group, 70);
    __builtin_unreachable();
}

long try_to_map_pages(std::uintptr_t address, std::size_t size, int protection) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address != 0 ? MAP_FIXED_NOREPLACE : 0);
    const long mapped = kernel(SYS_mmap, address, size, protection, flags, -1, 0);
    if (mapped < 0 || address == 0 || static_cast<std::uintptr_t>(mapped) == address)
        return mapped;
    kernel(SYS_munmap, mapped, size); // a kernel that lacks the flag takes the address as a hint
    return -EEXIST;
}

char* map_pages(std::uintptr_t address, std::size_t size, int protection) {
    const long mapped = try_to_map_pages(address, size, protection);
    if (mapped < 0)
        give_up("cannot map memory", mapped);
    return reinterpret_cast<char*>(mapped);
}

void protect_pages(const char* begin, const char* end, int protection) {
    if (const long error = kernel(SYS_mprotect, begin, end - begin, protection))
        give_up("cannot protect memory", error);
}

void end_cell(__pest_result result) {
    if (!process.forked && pest_worker_stack == nullptr)
        give_up("the worker or a probe crashed outside the subject");
    if (!process.forked) {
        abandon_frames(static_cast<char*>(__builtin_frame_address(0)));
        pest_leave(result.__pest_bits, result.__pest_how);
    }
    if (process.exchange->phase == Phase::initialising)
        result = judge::failure(Reason::initialiser);
    if (process.number == 0 && process.probing && __pest_probe_end != nullptr)
        __pest_probe_end();
    end_process(result);
}

void exit_cell(int status) {
    if (process.settings.whole_program && has_leak())
        fail_cell(Reason::leak);
    end_cell({static_cast<unsigned long>(status) & 0xffU, __pest_exited});
}

bool note_effect(const Effect& effect) {
    Capture& capture = *process.capture;
    const std::size_t size = sizeof(Effect::Heading) + effect.name.size() + effect.text.size();
    if (capture.effects_size + size > process.settings.output_bytes + page_bytes)
        return false;
    judge::store_effect(effect, [&](std::string_view part) {
        capture.effects_size += part.copy(capture.effects + capture.effects_size, part.size());
    });
    return true;
}

} // namespace pest::worker

// All that std::string_view needs of the C++ library, which a C subject is not to load.
[[noreturn]] void pest_out_of_range() asm("_ZSt24__throw_out_of_range_fmtPKcz");
void pest_out_of_range() { pest::worker::give_up("the worker went past the end of a text"); }

using namespace pest;
using namespace pest::worker;

#pragma GCC visibility push(default)
extern "C" {

[[noreturn]] void __pest_out_of_steps() { fail_cell(Reason::out_of_steps); }
[[noreturn]] void __pest_endless_loop() { fail_cell(Reason::endless_loop); }

__pest_result __pest_return_text(const char* text, unsigned long size) {
    if (size > process.settings.output_bytes)
        fail_cell(Reason::output_limit);
    if (process.checked)
        check_access(text, size);
    process.cell.returned_text = text;
    if (process.number == 0)
        std::memcpy(process.capture->text, text, size);
    return {size, __pest_text};
}

void __pest_note(const char* name, __pest_result value, const char* text) {
    if (process.number == 0 && !note_effect(judge::effect_of(name, value, text)))
        fail_cell(Reason::output_limit);
}

void __pest_note_test(const char* name, const char* bytes, unsigned long size) {
    if (std::string_view(bytes, size) != process.test)
        __pest_note(name, {size, __pest_text}, bytes);
}
}
#pragma GCC visibility pop
