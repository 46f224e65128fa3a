#include <doctest/doctest.h>

#include "inputs.cpp" // NOLINT(bugprone-suspicious-include)
#include "oracle.cpp" // NOLINT(bugprone-suspicious-include)
#include "testing/random_choices.hpp"

#include <algorithm>
#include <set>

namespace {

// The number of move sequences of a given length.
std::size_t perft(const Position& position, std::size_t depth) {
    const MoveList list = legal_moves(position);
    if (depth == 1)
        return list.count;
    std::size_t total = 0;
    for (std::size_t i = 0; i < list.count; ++i)
        total += perft(played(position, list.moves[i]), depth - 1);
    return total;
}

std::string fen_in(const std::string& answer) {
    const std::size_t start = answer.find("; ") + 2;
    return answer.substr(start, answer.rfind(';') - start);
}

// The same count from answers alone, with the position written and read again at each move.
std::size_t perft_by_text(const std::string& test, std::size_t depth) {
    const std::string answer = oracle(test);
    const auto moves = split_words(std::string_view(answer).substr(answer.find(':') + 1));
    if (depth == 1)
        return moves.size();
    std::size_t total = 0;
    for (const std::string_view move : moves)
        total += perft_by_text(fen_in(answer).append(" ").append(move), depth - 1);
    return total;
}

std::string verdict_on(const std::string& test) {
    const std::string answer = oracle(test);
    return answer.substr(0, answer.find(';'));
}

} // namespace

TEST_CASE("move counts are the published perft counts") {
    const std::vector<std::pair<std::string, std::vector<std::size_t>>> published{
        {"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", {20, 400, 8902, 197281}},
        {"r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", {48, 2039, 97862}},
        {"8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", {14, 191, 2812, 43238, 674624}},
        {"r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", {6, 264, 9467, 422333}},
        {"r2q1rk1/pP1p2pp/Q4n2/bbp1p3/Np6/1B3NBn/pPPP1PPP/R3K2R b KQ - 0 1", {6, 264, 9467, 422333}},
        {"rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", {44, 1486, 62379}},
        {"r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", {46, 2079, 89890}},
    };
    for (const auto& row : published) {
        INFO(row.first);
        Position position;
        REQUIRE(read_position(split_words(row.first), position) == nullptr);
        for (std::size_t depth = 1; depth <= row.second.size(); ++depth)
            CHECK(perft(position, depth) == row.second[depth - 1]);
        CHECK(perft_by_text(row.first, 3) == row.second[2]);
    }
}

TEST_CASE("each state is told from its neighbours") {
    CHECK(verdict_on("R6k/8/7K/8/8/8/8/8 b - - 100 80") == "checkmate");
    CHECK(verdict_on("k7/8/1K6/4B3/8/8/8/8 b - - 0 1") == "stalemate");
    CHECK(verdict_on("k7/8/8/8/8/8/8/B1b4K w - - 0 1") == "insufficient material");
    CHECK(verdict_on("k7/8/8/8/8/8/8/Bb5K w - - 99 1") == "in play");
    CHECK(verdict_on("k7/8/8/8/8/8/8/Bb5K w - - 99 1 h1h2") == "fifty moves");
    const std::string twice = " e1e2 e8e7 e2e1 e7e8 e1e2 e8e7 e2e1 e7e8";
    CHECK(verdict_on("4k3/8/8/8/8/8/8/4K2R w - - 0 1" + twice) == "threefold repetition");
    CHECK(verdict_on("4k3/8/8/8/8/8/8/4K2R w K - 0 1" + twice) == "in play");
    CHECK(verdict_on("4k3/8/8/p7/8/8/8/4K3 w - a6 0 1" + twice) == "threefold repetition");
    CHECK(verdict_on("4k3/8/8/pP6/8/8/8/4K3 w - a6 0 1" + twice) == "in play");
}

TEST_CASE("the model's tests are mostly well-formed, reach every state, and are answered consistently") {
    pest::testing::RandomChoices choose(1);
    constexpr int tests = 20000;
    int reports = 0;
    std::set<std::string> states;
    for (int i = 0; i < tests; ++i) {
        const std::string test = make_test(choose);
        const std::string answer = oracle(test);
        if (answer.find(';') == std::string::npos)
            continue;
        INFO(test);
        ++reports;
        states.insert(answer.substr(0, answer.find(';')));
        const auto moves = split_words(std::string_view(answer).substr(answer.find(':') + 1));
        REQUIRE(std::is_sorted(moves.begin(), moves.end()));
        const std::string fen = fen_in(answer);
        if (split_words(fen).back().size() <= 5) // a longer move number cannot be read back
            REQUIRE(oracle(fen).ends_with(answer.substr(answer.find(';'))));
    }
    CHECK(reports >= tests * 8 / 10);
    CHECK(states.size() == 7);
}
