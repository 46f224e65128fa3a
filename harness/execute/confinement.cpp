#include "execute/confinement.hpp"

#include "base/process.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <memory>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <system_error>
#include <unistd.h>

namespace pest {
namespace {

// The worker takes execve, clone, kill and tgkill away before any of the subject's code runs.
constexpr std::string_view harmless_calls =
    "read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2 dup3 pipe "
    "pipe2 "
    "stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat "
    "getdents64 getcwd chdir fchdir ftruncate fsync fdatasync sendfile fadvise64 memfd_create eventfd2 "
    "mmap munmap mremap mprotect madvise msync mincore brk poll ppoll select pselect6 "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack pause "
    "alarm getitimer setitimer timer_create timer_settime timer_gettime timer_delete restart_syscall "
    "nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage getrlimit "
    "setrlimit sysinfo uname getrandom getcpu getpid getppid gettid getpgrp getuid geteuid getgid getegid "
    "getgroups futex set_robust_list set_tid_address rseq arch_prctl prctl seccomp membarrier sched_yield "
    "sched_getaffinity sched_getparam sched_getscheduler wait4 waitid exit exit_group "
    "execve clone kill tgkill";

// Safe only where Landlock says which paths they may touch.
constexpr std::string_view writing_calls =
    "creat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2";

std::string make_filter(bool landlock) {
    const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release);
    seccomp_attr_set(filter.get(), SCMP_FLTATR_CTL_OPTIMIZE, 2); // a tree, which the kernel installs sooner
    const auto add = [&](std::uint32_t action, int call,
                         std::initializer_list<scmp_arg_cmp> conditions = {}) {
        if (const int error =
                seccomp_rule_add_array(filter.get(), action, call, conditions.size(), conditions.begin()))
            throw std::system_error(-error, std::generic_category(), "a seccomp rule");
    };
    for (const std::string_view names : {harmless_calls, landlock ? writing_calls : ""})
        for (const std::string_view name : split_words(names))
            add(SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(std::string(name).c_str()));
    for (const auto [call, flags] : {std::pair(SYS_open, 1U), std::pair(SYS_openat, 2U)}) {
        // Opening for reading with O_TRUNC empties a file, which older Landlock does not see.
        add(SCMP_ACT_ALLOW, call,
            {{flags, SCMP_CMP_MASKED_EQ, O_ACCMODE | O_TRUNC | (landlock ? 0U : O_CREAT), O_RDONLY}});
        for (const unsigned mode : {O_WRONLY, O_RDWR})
            if (landlock)
                add(SCMP_ACT_ALLOW, call, {{flags, SCMP_CMP_MASKED_EQ, O_ACCMODE, mode}});
    }
    for (const unsigned command : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL})
        add(SCMP_ACT_ALLOW, SYS_fcntl, {{1, SCMP_CMP_EQ, command}});
    for (const unsigned command : {TCGETS, FIONREAD})
        add(SCMP_ACT_ALLOW, SYS_ioctl, {{1, SCMP_CMP_EQ, command}});
    add(SCMP_ACT_ALLOW, SYS_prlimit64, {{0, SCMP_CMP_EQ, 0}});
    add(SCMP_ACT_ERRNO(ENOSYS), SYS_clone3); // no filter can read its flags; the library then uses clone

    const Descriptor code = memory_file();
    if (const int error = seccomp_export_bpf(filter.get(), code.get()))
        throw std::system_error(-error, std::generic_category(), "the seccomp filter");
    return contents_of(code);
}

constexpr std::uint64_t changes_to_files = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                                           LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                                           LANDLOCK_ACCESS_FS_MAKE_REG;

void allow_beneath(const Descriptor& ruleset, const fs::path& path, std::uint64_t access) {
    const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
    const landlock_path_beneath_attr rule{access, place.get()};
    if (syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0)
        throw std::system_error(errno, std::generic_category(), "a Landlock rule for " + path.string());
}

} // namespace

Confinement::Confinement(const fs::path& scratch) {
    const landlock_ruleset_attr handled{changes_to_files};
    ruleset_ =
        Descriptor(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
    const bool landlock = ruleset_.get() >= 0;
    if (!landlock && errno != ENOSYS && errno != EOPNOTSUPP && errno != EPERM)
        throw std::system_error(errno, std::generic_category(), "a Landlock ruleset");
    if (landlock && !scratch.empty()) {
        allow_beneath(ruleset_, scratch, changes_to_files);
        allow_beneath(ruleset_, "/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE);
    }
    static const std::string filters[] = {make_filter(false), make_filter(true)};
    filter_ = &filters[landlock ? 1 : 0];
}

int Confinement::apply() const {
    personality(ADDR_NO_RANDOMIZE); // containers may refuse; the subject's own addresses are fixed anyway
    umask(022);
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    // Threads take their stack size from this.
    rlimit stack{};
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = std::min<rlim_t>(stack.rlim_max, 8U << 20U);
    setrlimit(RLIMIT_STACK, &stack);

    const sock_fprog program{static_cast<unsigned short>(filter_->size() / sizeof(sock_filter)),
                             reinterpret_cast<sock_filter*>(const_cast<char*>(filter_->data()))};
    const bool confined =
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        (ruleset_.get() < 0 || syscall(SYS_landlock_restrict_self, ruleset_.get(), 0) == 0) &&
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) == 0;
    return confined ? 0 : errno;
}

} // namespace pest
