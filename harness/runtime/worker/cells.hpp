// The loop over a request's cells, and their verdicts. An Isolation offers:
//   __pest_result run(Entry entry, std::string_view input)   from a pristine state; null is main
//   bool sweep()   whether the cells since the last sweep left no stray write for a later one to find
#pragma once

#include "runtime/worker/process.hpp"

#include <algorithm>
#include <cstring>
#include <pest/control.hpp>

namespace pest::worker {

inline Reply reply_of(const Outcome& outcome, const char* text, const char* output) {
    const std::uint8_t ending =
        outcome.ending == __pest_exited ? std::uint8_t{__pest_natural} : outcome.ending;
    const bool whole = ending == __pest_natural || ending == __pest_negative;
    return {whole ? static_cast<std::int64_t>(outcome.bits) : 0,
            is_number(ending) ? static_cast<double>(number_of(outcome.bits, ending)) : 0,
            {text, outcome.text_size()},
            {output, outcome.output_size}};
}

inline bool same_answer(const Outcome& oracle, const Outcome& own) {
    if (own.output_size != oracle.output_size)
        return false;
    if (own.ending != oracle.ending || own.bits != oracle.bits) {
        const Settings& settings = process.settings;
        if ((own.ending != __pest_real && oracle.ending != __pest_real) || !is_number(own.ending) ||
            !is_number(oracle.ending) ||
            !numbers_agree(number_of(oracle.bits, oracle.ending), number_of(own.bits, own.ending),
                           settings.absolute_tolerance, settings.relative_tolerance))
            return false;
    }
    const char* const bytes = process.batch->replies + oracle.bytes_at;
    const std::size_t text = oracle.text_size();
    return (text == 0 || std::memcmp(bytes, process.capture->text, text) == 0) &&
           (own.output_size == 0 ||
            std::memcmp(bytes + text + 1, process.capture->output, own.output_size) == 0);
}

// Appends the text and the output to the exchange, where later runs leave them alone.
inline void keep_bytes(Outcome& outcome) {
    ExchangeFile& exchange = *process.exchange;
    const std::size_t text = outcome.text_size();
    if (text + outcome.output_size == 0)
        return;
    if (exchange.replies_size + text + outcome.output_size >= sizeof exchange.replies)
        give_up("the answers to one batch of tests take more than 4 GiB");
    outcome.bytes_at = exchange.replies_size;
    char* const bytes = exchange.replies + outcome.bytes_at;
    std::memcpy(bytes, process.capture->text, text);
    bytes[text] = '\0';
    std::memcpy(bytes + text + 1, process.capture->output, outcome.output_size);
    exchange.replies_size += text + 1 + outcome.output_size;
}

template <class Isolation> class CellLoop {
  public:
    explicit CellLoop(Isolation& isolation) : isolation_(isolation) {}

    [[noreturn]] void serve() {
        for (char signal = 0; kernel(SYS_read, socket_descriptor, &signal, 1) == 1;) {
            process.exchange->phase = Phase::testing;
            request_ = process.exchange->request;
            killed_ = no_kill;
            for (std::uint32_t first = 0; first < request_.count; first += window)
                run_window(first, std::min(window, request_.count - first));
            kernel(SYS_write, socket_descriptor, &signal, 1);
        }
        kernel(SYS_exit_group, 0);
        __builtin_unreachable();
    }

  private:
    static constexpr std::uint32_t window = 256;
    static constexpr std::uint64_t no_kill = UINT64_MAX;

    // Looking for stray writes after each cell would cost more than a small cell does. So verdicts are held
    // back for a window, and if it had such a write it is run again with a sweep after every cell.
    void run_window(std::uint32_t first, std::uint32_t count) {
        Verdict verdicts[window];
        const std::uint64_t killed = killed_;
        const std::uint64_t replies_size = process.exchange->replies_size;
        for (const bool careful : {false, true}) {
            std::memcpy(verdicts, process.exchange->verdicts + first, count);
            for (std::uint32_t index = 0; index < count; ++index) {
                verdicts[index] = settle(first + index, verdicts[index]);
                if (careful)
                    isolation_.sweep();
            }
            if (isolation_.sweep() || count == 1)
                break;
            killed_ = killed;
            process.exchange->replies_size = replies_size;
        }
        std::memcpy(process.exchange->verdicts + first, verdicts, count);
    }

    [[gnu::always_inline]] Verdict settle(std::uint32_t index, Verdict verdict) {
        const Cell cell =
            request_.listed ? process.exchange->cells[index] : Cell{request_.first_test + index};
        if (request_.stop_at_first_kill && killed_ == cell.active)
            return process.batch->tests[cell.test].oracle.valid ? Verdict::skipped : Verdict::invalid;
        if (verdict == Isolation::wanted) {
            live().cell = {cell.active, index, cell.argument, cell.test};
            verdict = run_cell(process.batch->tests[cell.test], index);
        }
        killed_ = kills(verdict) && verdict != deferred ? cell.active : no_kill;
        return verdict;
    }

    [[gnu::always_inline]] Verdict run_cell(const TestRecord& test, std::uint32_t index) {
        if (!test.oracle.valid && !(request_.as_oracle && test.oracle.ending != __pest_refused))
            return Verdict::invalid;
        const auto budget = static_cast<std::int64_t>(request_.budget(test.oracle));
        live().steps_left = budget;
        __pest_result result = isolation_.run(process.settings.whole_program ? nullptr : __pest_call,
                                              {process.batch->inputs + test.input_at, test.input_size});
        // A leaf function's step is not checked where it is taken.
        if (live().steps_left < 0 && result.__pest_how != __pest_deferred &&
            (result.__pest_how != __pest_crashed || result.__pest_bits != 0)) [[unlikely]]
            result = {0, __pest_hung};
        // The commonest cell, spared the general case.
        if (result.__pest_how <= __pest_real && result.__pest_how == test.oracle.ending &&
            result.__pest_bits == test.oracle.bits &&
            (process.capture->output_size | test.oracle.output_size) == 0 && !request_.keep_outcomes)
            return Verdict::pass;
        return judge(test, index, result, static_cast<std::uint64_t>(budget - live().steps_left));
    }

    [[gnu::noinline]] Verdict judge(const TestRecord& test, std::uint32_t index, __pest_result result,
                                    std::uint64_t steps) {
        Outcome own{.bits = result.__pest_bits,
                    .steps = steps,
                    .output_size = static_cast<std::uint32_t>(process.capture->output_size),
                    .ending = static_cast<std::uint8_t>(result.__pest_how)};
        if (own.ending == __pest_deferred)
            return defer();
        if (request_.keep_outcomes) {
            keep_bytes(own);
            process.exchange->outcomes[index] = own;
        }
        if (own.ending == __pest_hung && own.bits == by_clock) {
            process.exchange->any_blocked = true;
            return blocked;
        }
        if (!answered(own.ending, process.settings.whole_program))
            return failure_of(own.ending);
        // verify has accepted the oracle's answer, and so accepts any that is the same to the bit.
        if (__pest_verify != nullptr && (request_.as_oracle || own.ending != test.oracle.ending ||
                                         own.bits != test.oracle.bits || !same_answer(test.oracle, own)))
            return verify(test, own);
        return request_.as_oracle || same_answer(test.oracle, own) ? Verdict::pass : Verdict::wrong;
    }

    static Verdict defer() {
        process.exchange->any_deferred = true;
        return deferred;
    }

    // From a pristine state, so that no damage done by the subject can sway it.
    [[gnu::noinline]] Verdict verify(const TestRecord& test, Outcome own) {
        ExchangeFile& exchange = *process.exchange;
        const std::uint64_t replies_size = exchange.replies_size;
        if (!request_.keep_outcomes)
            keep_bytes(own);
        const auto reply_in = [](const char* replies, const Outcome& outcome) {
            const char* const bytes = replies + outcome.bytes_at;
            return reply_of(outcome, outcome.text_size() == 0 ? "" : bytes, bytes + outcome.text_size() + 1);
        };
        const char* written = process.batch->inputs + test.input_at + test.input_size;
        const Reply subject = reply_in(exchange.replies, own);
        const Reply replies[] = {{.text = take_sized(written)},
                                 request_.as_oracle ? subject : reply_in(process.batch->replies, test.oracle),
                                 subject};
        live().cell.active = 0;
        live().cell.argument = 0;
        live().steps_left = static_cast<std::int64_t>(process.settings.oracle_steps);
        exchange.phase = Phase::verifying;
        const __pest_result result =
            isolation_.run(__pest_verify, {reinterpret_cast<const char*>(replies), sizeof replies});
        exchange.phase = Phase::testing;
        exchange.replies_size = replies_size;
        if (result.__pest_how == __pest_deferred)
            return defer();
        return result.__pest_how == __pest_natural && result.__pest_bits != 0 ? Verdict::pass
                                                                              : Verdict::wrong;
    }

    Isolation& isolation_;
    Request request_;
    std::uint64_t killed_ = no_kill; // the Cell::active whose cells are being skipped
};

} // namespace pest::worker
