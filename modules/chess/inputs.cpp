// Sets pieces on a board so that the waiting side is not in check, then moves them as their kind allows.
// The model does not know all the rules: some of its moves are illegal.
#include <pest/inputs.hpp>

#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

namespace model {
namespace {

using pest::Choices;

// Cells run in FEN's order, from a8 to h1, so White's pawns move towards lower rows.
struct Game {
    std::array<char, 64> cells{};
    bool white_moves = true;
    int waiting_king = -1;
    std::string rights;
    int passed = -1;
};

bool is_white(char piece) { return piece < 'a'; }
char coloured(char kind, bool white) { return white ? kind - 32 : kind; }
char kind(char piece) { return piece | 32; }
int sign(int n) { return (n > 0) - (n < 0); }
std::string name(int cell) { return {static_cast<char>('a' + cell % 8), static_cast<char>('8' - cell / 8)}; }

bool aims_at(const Game& game, char piece, int from, int to) {
    const int across = to % 8 - from % 8;
    const int down = to / 8 - from / 8;
    if (kind(piece) == 'p')
        return std::abs(across) == 1 && down == (is_white(piece) ? -1 : 1);
    if (kind(piece) == 'n')
        return std::abs(across * down) == 2;
    if (kind(piece) == 'k')
        return std::abs(across) <= 1 && std::abs(down) <= 1;
    const bool straight = across * down == 0 && kind(piece) != 'b';
    const bool diagonal = std::abs(across) == std::abs(down) && kind(piece) != 'r';
    if (!straight && !diagonal)
        return false;
    const int stride = sign(down) * 8 + sign(across);
    for (int cell = from + stride; cell != to; cell += stride)
        if (game.cells[cell] != 0)
            return false;
    return true;
}

// Declines a piece that would spoil the position.
bool put(Game& game, char piece, int cell) {
    const bool mover = is_white(piece) == game.white_moves;
    const bool pawns_path =
        game.passed >= 0 && (cell == game.passed || cell == game.passed + (game.white_moves ? -8 : 8));
    if (game.cells[cell] != 0 || pawns_path || (kind(piece) == 'p' && (cell < 8 || cell >= 56)) ||
        (mover && aims_at(game, piece, cell, game.waiting_king)))
        return false;
    game.cells[cell] = piece;
    return true;
}

void put_kings(Choices& choose, Game& game) {
    const bool castles = choose.one_in(3);
    for (const bool white : {!game.white_moves, game.white_moves}) {
        int cell = castles && !choose.one_in(4) ? (white ? 60 : 4) : choose.integer(0, 63);
        while (!put(game, coloured('k', white), cell))
            cell = (cell + 19) % 64;
        if (white != game.white_moves)
            game.waiting_king = cell;
    }
    for (const char right : {'K', 'Q', 'k', 'q'}) {
        const int row = is_white(right) ? 56 : 0;
        if (game.cells[row + 4] == coloured('k', is_white(right)) && !choose.one_in(3) &&
            put(game, coloured('r', is_white(right)), row + (kind(right) == 'k' ? 7 : 0)) &&
            !choose.one_in(6))
            game.rights += right;
    }
}

void put_passed_pawn(Choices& choose, Game& game) {
    const int file = choose.integer(0, 7);
    const int pawn = (game.white_moves ? 24 : 32) + file;
    const int back = game.white_moves ? -8 : 8;
    if (game.cells[pawn + back] != 0 || game.cells[pawn + 2 * back] != 0 ||
        !put(game, coloured('p', !game.white_moves), pawn))
        return;
    game.passed = pawn + back;
    for (const int side : {-1, 1})
        if (file + side >= 0 && file + side < 8 && choose.one_in(2))
            put(game, coloured('p', game.white_moves), pawn + side);
}

void put_pieces(Choices& choose, Game& game) {
    const std::string_view kinds =
        choose.pick<std::string_view>({"pppnbrq", "pppnbrq", "pppnbrq", "p", "nb", "rq"});
    const int most = choose.pick({2, 4, 6, 10, 24});
    for (int left = choose.integer(0, most); left > 0; --left) {
        const char piece = kinds[choose.index(kinds.size())];
        const bool white = !choose.one_in(2);
        put(game, coloured(piece, white), choose.integer(0, 63));
    }
}

std::string board_field(const Game& game) {
    std::string text;
    for (int cell = 0; cell < 64; ++cell) {
        if (cell > 0 && cell % 8 == 0)
            text += '/';
        if (game.cells[cell] != 0)
            text += game.cells[cell];
        else if (cell % 8 > 0 && game.cells[cell - 1] == 0)
            ++text.back();
        else
            text += '1';
    }
    return text;
}

bool may_go(const Game& game, int from, int to) {
    const char piece = game.cells[from];
    const char victim = game.cells[to];
    if (victim != 0 && is_white(victim) == is_white(piece))
        return false;
    if (kind(piece) == 'k' && from == (is_white(piece) ? 60 : 4) && std::abs(to - from) == 2)
        return game.rights.find(coloured(to > from ? 'k' : 'q', is_white(piece))) != std::string::npos;
    if (kind(piece) != 'p' || victim != 0 || to == game.passed)
        return aims_at(game, piece, from, to);
    const int ahead = is_white(piece) ? -8 : 8;
    return to == from + ahead || (to == from + 2 * ahead && from / 8 == (is_white(piece) ? 6 : 1));
}

struct Hop {
    int from, to;
};

template <class Wanted> int pick_cell(Choices& choose, Wanted wanted) {
    std::array<int, 64> cells{};
    std::size_t count = 0;
    for (int cell = 0; cell < 64; ++cell)
        if (wanted(cell))
            cells[count++] = cell;
    return count == 0 ? -1 : cells[choose.index(count)];
}

// For a piece that cannot move, `to` is negative.
Hop pick_hop(Choices& choose, const Game& game) {
    const int from = pick_cell(choose, [&](int cell) {
        return game.cells[cell] != 0 && is_white(game.cells[cell]) == game.white_moves;
    });
    return {from, from < 0 ? -1 : pick_cell(choose, [&](int to) { return may_go(game, from, to); })};
}

void play(Choices& choose, Game& game, Hop hop, std::string& text) {
    char piece = game.cells[hop.from];
    text.append(" ").append(name(hop.from)).append(name(hop.to));
    const bool pawn = kind(piece) == 'p';
    if (pawn && (hop.to < 8 || hop.to >= 56)) {
        text += choose.pick({'q', 'r', 'b', 'n'});
        piece = coloured(text.back(), game.white_moves);
    }
    game.passed = pawn && std::abs(hop.to - hop.from) == 16 ? (hop.from + hop.to) / 2 : -1;
    game.cells[hop.from] = 0;
    game.cells[hop.to] = piece;
    game.white_moves = !game.white_moves;
}

bool exposes_king(Game game, Hop hop) {
    game.cells[hop.to] = game.cells[hop.from];
    game.cells[hop.from] = 0;
    const std::size_t king = std::string_view(game.cells.data(), 64).find(coloured('k', game.white_moves));
    for (int cell = 0; cell < 64 && king < 64; ++cell) {
        const char piece = game.cells[cell];
        if (piece != 0 && is_white(piece) != game.white_moves && aims_at(game, piece, cell, king))
            return true;
    }
    return false;
}

// Plays a few moves. Sometimes both sides then take their last move back and make it again.
void add_moves(Choices& choose, Game& game, std::string& text) {
    std::array<Hop, 2> last{};
    const int count = choose.one_in(32) ? choose.integer(3, 16) : choose.pick({0, 0, 0, 1, 1, 2, 2});
    for (int i = 0; i < count; ++i) {
        Hop& hop = last[i % 2];
        hop = pick_hop(choose, game);
        for (int retries = 2; retries > 0 && (hop.to < 0 || exposes_king(game, hop)); --retries)
            hop = pick_hop(choose, game);
        if (hop.to < 0)
            return;
        play(choose, game, hop, text);
    }
    if (count < 2 || !choose.one_in(4))
        return;
    const int more = choose.one_in(64) ? choose.integer(2, 310) : choose.integer(2, 10);
    for (int i = count; i < count + more; ++i) {
        Hop& hop = last[i % 2];
        hop = {hop.to, hop.from};
        if (game.cells[hop.from] == 0 || !may_go(game, hop.from, hop.to))
            return;
        play(choose, game, hop, text);
    }
}

int counter(Choices& choose) { return choose.one_in(32) ? choose.integer(0, 99999) : choose.integer(0, 60); }

void damage(Choices& choose, std::string& text) {
    constexpr std::string_view letters = "1089/ -wKkQqPprae\t\r\n";
    const std::size_t at = choose.integer(0, static_cast<int>(text.size()) - 1);
    const std::size_t removed = choose.pick<std::size_t>({1, 1, 0, 0, text.size()});
    const std::size_t added = choose.pick<std::size_t>({1, 1, 0});
    text.replace(at, removed, added, letters[choose.index(letters.size())]);
}

} // namespace
} // namespace model

std::string make_test(pest::Choices& choose) {
    model::Game game;
    game.white_moves = !choose.one_in(2);
    model::put_kings(choose, game);
    if (choose.one_in(6))
        model::put_passed_pawn(choose, game);
    model::put_pieces(choose, game);

    std::string text = model::board_field(game);
    text.append(game.white_moves ? " w " : " b ").append(game.rights.empty() ? "-" : game.rights);
    if (choose.one_in(64))
        game.passed = choose.integer(0, 63);
    text.append(" ").append(game.passed < 0 ? "-" : model::name(game.passed));
    const int clock = choose.one_in(8) ? choose.integer(90, 110) : model::counter(choose);
    const int number = 1 + model::counter(choose);
    text.append(" ").append(std::to_string(clock)).append(" ").append(std::to_string(number));
    model::add_moves(choose, game, text);
    if (choose.one_in(16))
        model::damage(choose, text);
    return text;
}
