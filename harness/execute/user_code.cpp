#include "execute/user_code.hpp"

#include "compile/compiler.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <list>
#include <mutex>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

namespace pest {
namespace {

// By role. The innermost call is to blame, and a strategy calls a model, never the other way round.
constexpr std::array<const char*, 2> user_roles{": the input model ", ": the strategy "};
constexpr std::array<double, 2> user_call_seconds{3, 60};
constexpr double user_blocked_factor = 10;
constexpr long user_growth_kilobytes = 2L << 20U;

[[noreturn]] void blame_user_code(const std::string& file, std::size_t role, const char* what,
                                  const char* detail = "") {
    static std::atomic_flag blamed;
    while (blamed.test_and_set())
        pause();
    for (const char* part : {"pest: ", file.c_str(), user_roles[role], what, detail, "\n"})
        std::ignore = write(STDERR_FILENO, part, std::strlen(part));
    _exit(2);
}

struct UserCall {
    std::atomic<const std::string*> file = nullptr; // null between calls
    std::atomic<std::uint64_t> number = 0;

    // The watchdog's own: when it first saw this call.
    std::uint64_t seen = 0;
    int ticks = 0;
    double cpu_seconds = 0;
    long kilobytes = 0;
};

struct WatchedThread {
    std::array<UserCall, 2> calls;
    clockid_t clock{};
    std::vector<char> signal_stack = std::vector<char>(1U << 16U); // for a model that overflows its own

    WatchedThread();
    ~WatchedThread();
};

// Never destroyed: the watchdog and the handlers outlive main.
struct UserCodeWatch {
    std::mutex mutex;
    std::list<WatchedThread*> threads;
    std::list<std::string> names;
    std::array<struct sigaction, NSIG> earlier_handlers{};
};
UserCodeWatch& user_code_watch() {
    static auto* const watch = new UserCodeWatch;
    return *watch;
}

thread_local WatchedThread* this_watched_thread = nullptr;

WatchedThread::WatchedThread() {
    pthread_getcpuclockid(pthread_self(), &clock);
    const stack_t stack{signal_stack.data(), 0, signal_stack.size()};
    sigaltstack(&stack, nullptr);
    const std::lock_guard lock(user_code_watch().mutex);
    user_code_watch().threads.push_back(this);
}

WatchedThread::~WatchedThread() {
    for (std::size_t role = 0; role < calls.size(); ++role)
        if (const std::string* file = calls[role].file)
            blame_user_code(*file, role, "called exit");
    this_watched_thread = nullptr;
    const stack_t none{nullptr, SS_DISABLE, 0};
    sigaltstack(&none, nullptr);
    const std::lock_guard lock(user_code_watch().mutex);
    user_code_watch().threads.remove(this);
}

void on_crash_in_user_code(int signal) {
    for (std::size_t role = 0; this_watched_thread != nullptr && role < user_roles.size(); ++role)
        if (const std::string* file = this_watched_thread->calls[role].file)
            blame_user_code(*file, role, "crashed: ", sigdescr_np(signal));
    sigaction(signal, &user_code_watch().earlier_handlers[signal], nullptr);
    raise(signal);
}

void check_user_call(UserCall& call, std::size_t role, clockid_t clock, double tick_seconds) {
    const std::string* file = call.file;
    if (file == nullptr)
        return;
    timespec time{};
    clock_gettime(clock, &time);
    const double cpu_seconds = static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    if (const std::uint64_t number = call.number; number != call.seen) {
        call.seen = number;
        call.ticks = 0;
        call.cpu_seconds = cpu_seconds;
        call.kilobytes = usage.ru_maxrss;
    }
    if (cpu_seconds - call.cpu_seconds > user_call_seconds[role] ||
        ++call.ticks * tick_seconds > user_blocked_factor * user_call_seconds[role])
        blame_user_code(*file, role, "does not return; look for an endless loop");
    if (usage.ru_maxrss - call.kilobytes > user_growth_kilobytes)
        blame_user_code(*file, role, "took over 2 GiB in one call; look for an endless loop");
}

void start_watching_user_code() {
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
        struct sigaction action{};
        action.sa_handler = on_crash_in_user_code;
        action.sa_flags = SA_ONSTACK;
        sigaction(signal, &action, &user_code_watch().earlier_handlers[signal]);
    }
    std::thread([] {
        constexpr std::chrono::duration<double> tick(0.1);
        while (true) {
            std::this_thread::sleep_for(tick);
            const std::lock_guard lock(user_code_watch().mutex);
            for (WatchedThread* thread : user_code_watch().threads)
                for (std::size_t role = 0; role < thread->calls.size(); ++role)
                    check_user_call(thread->calls[role], role, thread->clock, tick.count());
        }
    }).detach();
}

} // namespace

UserCode::UserCode(const SourceFile& file, Role role) : role_(role) {
    static std::once_flag started;
    std::call_once(started, start_watching_user_code);
    {
        const std::lock_guard lock(user_code_watch().mutex);
        name_ = &user_code_watch().names.emplace_back(file.path.string());
    }
    const fs::path library = compile_library(file);
    const Call initialisers(*this);
    library_ = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library_ == nullptr) {
        const std::string_view why = dlerror();
        fail("{}: cannot be loaded: {}", name(),
             why.substr(why.starts_with(library.string()) ? library.string().size() + 2 : 0));
    }
}

void* UserCode::symbol(const char* name) const { return dlsym(library_, name); }

UserCode::Call::Call(const UserCode& code) : role_(code.role_) {
    if (this_watched_thread == nullptr) {
        thread_local WatchedThread thread;
        this_watched_thread = &thread;
    }
    UserCall& call = this_watched_thread->calls[static_cast<std::size_t>(role_)];
    call.number.store(call.number.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    call.file.store(code.name_, std::memory_order_release);
}

UserCode::Call::~Call() {
    this_watched_thread->calls[static_cast<std::size_t>(role_)].file.store(nullptr,
                                                                           std::memory_order_release);
}

} // namespace pest
