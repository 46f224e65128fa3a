#include "runtime/worker/machine.hpp"

#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>

// An exception that nothing catches finds the end of the stack at pest_enter.
asm(R"(
    .comm pest_worker_stack, 8, 8
    .hidden pest_worker_stack
    .text
    .globl pest_kernel, pest_kernel_return, pest_enter, pest_leave
    .hidden pest_kernel, pest_kernel_return, pest_enter, pest_leave
    .p2align 4
pest_kernel:
    mov %rdi, %rax
    mov %rsi, %rdi
    mov %rdx, %rsi
    mov %rcx, %rdx
    mov %r8, %r10
    mov %r9, %r8
    mov 8(%rsp), %r9
    syscall
pest_kernel_return:
    ret

    .p2align 6
pest_enter:
    .cfi_startproc
    .cfi_undefined rip
    push %rbx
    push %rbp
    push %r12
    push %r13
    push %r14
    push %r15
    mov %rsp, pest_worker_stack(%rip)
    test %rcx, %rcx
    jnz 1f
    lea -8(%rsp), %rcx
1:  mov %rcx, %rsp
    xor %ebx, %ebx
    xor %ebp, %ebp
    xor %r12d, %r12d
    xor %r13d, %r13d
    xor %r14d, %r14d
    xor %r15d, %r15d
    xor %eax, %eax
    call *%rdx
2:  mov pest_worker_stack(%rip), %rsp
    movq $0, pest_worker_stack(%rip)
    pop %r15
    pop %r14
    pop %r13
    pop %r12
    pop %rbp
    pop %rbx
    ret
pest_leave:
    mov %rdi, %rax
    mov %rsi, %rdx
    jmp 2b
    .cfi_endproc
)");

namespace pest::worker {

// Clang's trap is ud1 N(%eax), %eax, where N is the check's place in its list of sanitizer handlers.
Reason Interrupted::reason_of_trap() const {
    constexpr unsigned char ud1[] = {0x67, 0x0f, 0xb9, 0x40};
    if (std::memcmp(instruction(), ud1, sizeof ud1) != 0)
        return Reason::trap;
    switch (instruction()[sizeof ud1]) {
    case 3:
        return Reason::bad_division;
    case 5:
        return Reason::bad_conversion;
    case 11:
        return Reason::no_return;
    case 18:
        return Reason::bad_index;
    case 20:
        return Reason::bad_shift;
    case 22:
        return Reason::null_pointer;
    default:
        return Reason::trap;
    }
}

void divert(const char* name, void* replacement) {
    void* const function = dlsym(RTLD_NEXT, name);
    // jmp *0(%rip), then the address. Every function that is diverted is longer.
    unsigned char jump[14] = {0xff, 0x25};
    std::memcpy(jump + 6, static_cast<const void*>(&replacement), sizeof replacement);
    const auto address = reinterpret_cast<std::uintptr_t>(function);
    const std::uintptr_t page = address & ~(page_bytes - 1);
    const std::size_t size = address + sizeof jump - page;
    if (function == nullptr || kernel(SYS_mprotect, page, size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return;
    std::memcpy(function, jump, sizeof jump);
    kernel(SYS_mprotect, page, size, PROT_READ | PROT_EXEC);
}

} // namespace pest::worker
