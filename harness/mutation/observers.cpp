#include "mutation/observers.hpp"

#include <set>

namespace pest {

void Observers::check_metamutant() {
    constexpr std::size_t checked_tests = 512;
    constexpr std::size_t blamed_tests = 4;
    if (checked_ || batch_.invalid_count() == batch_.size())
        return;
    checked_ = true;
    for (;;) {
        Observer& observer = (*this)[0];
        observer.watch({.mutants = std::vector<bool>(metamutant_.mutants.size())});
        const auto verdicts =
            observer.observe(0, std::min({checked_tests, batch_.size(), observer.max_tests()}));
        std::set<std::size_t> disturbing;
        for (std::size_t test = 0, failures = 0; test < verdicts.size() && failures < blamed_tests; ++test)
            if (kills(verdicts[test])) {
                ++failures;
                for (const std::size_t location : observer.disturbing_locations(test))
                    if (metamutant_.locations[location].skipped.empty())
                        disturbing.insert(location);
            }
        observer.watch(watch_);
        if (disturbing.empty())
            return;
        stop();
        leave_alone(batch_.module(), metamutant_, {disturbing.begin(), disturbing.end()},
                    "its probes change the program's answer");
    }
}

void Observers::watch(Watch watch) {
    watch_ = std::move(watch);
    for (const auto& observer : observers_)
        if (observer)
            observer->watch(watch_);
}

Observer& Observers::operator[](unsigned job) {
    if (!observers_[job])
        observers_[job] = std::make_unique<Observer>(batch_, metamutant_, watch_);
    return *observers_[job];
}

void Observers::stop() {
    for (auto& observer : observers_)
        observer.reset();
}

} // namespace pest
