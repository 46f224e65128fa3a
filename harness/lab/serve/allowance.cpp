#include "lab/serve/allowance.hpp"

#include "lab/serve/http.hpp"

#include <ctime>
#include <utility>

namespace pest {
namespace {

constexpr double stock_of_requests = 120;
constexpr double requests_a_second = 4;
constexpr double cpu_seconds_a_request = 0.025;
constexpr int most_at_once = 6; // as many as a browser makes

double thread_cpu_seconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

} // namespace

Allowances::Turn::Turn(Allowances& allowances, const std::string& token)
    : mutex_(allowances.mutex_), cpu_seconds_before_(thread_cpu_seconds()) {
    const std::lock_guard lock(mutex_);
    account_ = &allowances.accounts_[token];
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> idle = now - std::exchange(account_->refilled, now);
    account_->spent = std::max(0.0, account_->spent - idle.count() * requests_a_second);
    if (account_->spent + 1 > stock_of_requests || account_->running >= most_at_once)
        throw Refusal(HttpStatus::too_many_requests, "Too many requests. Wait a few seconds, and try again.");
    ++account_->spent;
    ++account_->running;
}

Allowances::Turn::~Turn() {
    const std::lock_guard lock(mutex_);
    account_->spent += (thread_cpu_seconds() - cpu_seconds_before_) / cpu_seconds_a_request;
    --account_->running;
}

} // namespace pest
