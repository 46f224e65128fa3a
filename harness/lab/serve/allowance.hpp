// How much each student's link may ask of the server.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>

namespace pest {

// Each link has a stock of requests that refills at a steady rate. A costly request takes more of it.
class Allowances {
    struct Account {
        double spent = 0;
        std::chrono::steady_clock::time_point refilled;
        int running = 0;
    };

  public:
    // Held by a request's thread while it works. Making one is a Refusal if the link is past its limits.
    class Turn {
      public:
        Turn(Allowances& allowances, const std::string& token);
        ~Turn();
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;

      private:
        std::mutex& mutex_;
        Account* account_ = nullptr;
        double cpu_seconds_before_;
    };

  private:
    std::mutex mutex_;
    std::map<std::string, Account> accounts_;
};

} // namespace pest
