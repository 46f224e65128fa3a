// Reads a chess position, plays moves on it, and reports the state of the game and the legal moves.
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr std::size_t fen_fields = 6;
constexpr std::size_t longest_game = 300;
constexpr std::size_t most_moves = 15 * 27 + 8; // fifteen queens and a king

// ---- The board

// Squares are numbered a1, a2, ... h8, which is also their alphabetical order.
constexpr int nowhere = -1;
constexpr int square_at(int file, int rank) { return file * 8 + rank; }
constexpr int file_of(int square) { return square / 8; }
constexpr int rank_of(int square) { return square % 8; }

constexpr int square_named(std::string_view name) {
    if (name.size() != 2 || name[0] < 'a' || name[0] > 'h' || name[1] < '1' || name[1] > '8')
        return nowhere;
    return square_at(name[0] - 'a', name[1] - '1');
}

using Squares = std::uint64_t; // a set, with one bit for each square
Squares only(int square) { return Squares{1} << square; }

enum Side { white, black };
Side other(Side side) { return side == white ? black : white; }
int forward(Side side) { return side == white ? 1 : -1; }

// A piece is its FEN letter, and its kind is that letter in lower case.
constexpr char vacant = 0;
using Board = std::array<char, 64>;
Side side_of(char piece) { return piece < 'a' ? white : black; }
char kind_of(char piece) { return piece >= 'A' && piece <= 'Z' ? piece - 'A' + 'a' : piece; }
char piece_of(Side side, char kind) { return side == white ? kind - 'a' + 'A' : kind; }
bool belongs_to(char piece, Side side) { return piece != vacant && side_of(piece) == side; }

struct Step {
    int files, ranks;
};
constexpr std::array<Step, 8> king_steps{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};
constexpr std::array<Step, 8> knight_steps{
    {{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};
char slider_along(Step step) { return step.files == 0 || step.ranks == 0 ? 'r' : 'b'; }

int shifted(int square, Step step) {
    const int file = file_of(square) + step.files;
    const int rank = rank_of(square) + step.ranks;
    return file >= 0 && file < 8 && rank >= 0 && rank < 8 ? square_at(file, rank) : nowhere;
}

bool holds(const Board& board, int square, char piece) { return square != nowhere && board[square] == piece; }

struct Castling {
    char letter;
    Side side;
    int king_from, king_to, rook_from, rook_to;
};
constexpr std::array<Castling, 4> castlings{{
    {'K', white, square_named("e1"), square_named("g1"), square_named("h1"), square_named("f1")},
    {'Q', white, square_named("e1"), square_named("c1"), square_named("a1"), square_named("d1")},
    {'k', black, square_named("e8"), square_named("g8"), square_named("h8"), square_named("f8")},
    {'q', black, square_named("e8"), square_named("c8"), square_named("a8"), square_named("d8")},
}};

struct Position {
    Board board{};
    std::array<int, 2> king{}; // where each side's stands
    Side turn = white;
    std::array<bool, 4> rights{}; // in the order of `castlings`
    int en_passant = nowhere;
    int clock = 0;
    int move_number = 1;
};

struct Move {
    int from, to;
    char promotion;
};

// ---- The rules

bool attacked(const Board& board, int square, Side by) {
    for (const int files : {-1, 1})
        if (holds(board, shifted(square, {files, -forward(by)}), piece_of(by, 'p')))
            return true;
    for (const Step step : knight_steps)
        if (holds(board, shifted(square, step), piece_of(by, 'n')))
            return true;
    for (const Step step : king_steps) {
        int source = shifted(square, step);
        if (holds(board, source, piece_of(by, 'k')))
            return true;
        while (holds(board, source, vacant))
            source = shifted(source, step);
        if (holds(board, source, piece_of(by, 'q')) || holds(board, source, piece_of(by, slider_along(step))))
            return true;
    }
    return false;
}

bool in_check(const Position& position, Side side) {
    return attacked(position.board, position.king[side], other(side));
}

Squares pawn_targets(const Position& position, int from) {
    const Side side = position.turn;
    Squares targets = 0;
    const int ahead = shifted(from, {0, forward(side)});
    if (holds(position.board, ahead, vacant)) {
        targets |= only(ahead);
        const int beyond = shifted(ahead, {0, forward(side)});
        if (rank_of(from) == (side == white ? 1 : 6) && holds(position.board, beyond, vacant))
            targets |= only(beyond);
    }
    for (const int files : {-1, 1}) {
        const int to = shifted(from, {files, forward(side)});
        if (to != nowhere && (belongs_to(position.board[to], other(side)) || to == position.en_passant))
            targets |= only(to);
    }
    return targets;
}

bool path_is_open(const Board& board, const Castling& castling) {
    const Step step{castling.rook_from > castling.king_from ? 1 : -1, 0};
    for (int square = shifted(castling.king_from, step); square != castling.rook_from;
         square = shifted(square, step))
        if (board[square] != vacant)
            return false;
    const Side enemy = other(castling.side);
    return !attacked(board, castling.king_from, enemy) && !attacked(board, castling.rook_to, enemy);
}

Squares castling_targets(const Position& position) {
    Squares targets = 0;
    for (std::size_t i = 0; i < castlings.size(); ++i)
        if (position.rights[i] && castlings[i].side == position.turn &&
            path_is_open(position.board, castlings[i]))
            targets |= only(castlings[i].king_to);
    return targets;
}

// Where the piece on `from` could go if its king's safety did not matter.
Squares targets_of(const Position& position, int from) {
    const char kind = kind_of(position.board[from]);
    if (kind == 'p')
        return pawn_targets(position, from);
    Squares targets = kind == 'k' ? castling_targets(position) : 0;
    const bool slides = kind != 'k' && kind != 'n';
    for (const Step step : kind == 'n' ? knight_steps : king_steps) {
        if (slides && kind != 'q' && kind != slider_along(step))
            continue;
        int to = shifted(from, step);
        for (; slides && holds(position.board, to, vacant); to = shifted(to, step))
            targets |= only(to);
        if (to != nowhere && !belongs_to(position.board[to], position.turn))
            targets |= only(to);
    }
    return targets;
}

void relocate(Board& board, int from, int to) {
    board[to] = board[from];
    board[from] = vacant;
}

// Moves the pieces, and changes nothing else.
void move_pieces(Position& position, Move move) {
    const char kind = kind_of(position.board[move.from]);
    relocate(position.board, move.from, move.to);
    if (kind == 'p' && move.to == position.en_passant)
        position.board[square_at(file_of(move.to), rank_of(move.from))] = vacant;
    if (move.promotion != vacant)
        position.board[move.to] = piece_of(position.turn, move.promotion);
    if (kind == 'k') {
        position.king[position.turn] = move.to;
        for (const Castling& castling : castlings)
            if (move.from == castling.king_from && move.to == castling.king_to)
                relocate(position.board, castling.rook_from, castling.rook_to);
    }
}

bool keeps_king_safe(Position position, Move move) {
    move_pieces(position, move);
    return !in_check(position, position.turn);
}

bool promotes(const Position& position, int from, int to) {
    return kind_of(position.board[from]) == 'p' && (rank_of(to) == 0 || rank_of(to) == 7);
}

bool is_legal(const Position& position, Move move) {
    return belongs_to(position.board[move.from], position.turn) &&
           (targets_of(position, move.from) & only(move.to)) != 0 &&
           promotes(position, move.from, move.to) == (move.promotion != vacant) &&
           keeps_king_safe(position, move);
}

struct MoveList {
    std::array<Move, most_moves> moves;
    std::size_t count = 0;
    void add(Move move) { moves[count++] = move; }
};

MoveList legal_moves(const Position& position) {
    MoveList list;
    for (int from = 0; from < 64; ++from) {
        if (!belongs_to(position.board[from], position.turn))
            continue;
        for (Squares left = targets_of(position, from); left != 0; left &= left - 1) {
            const int to = std::countr_zero(left);
            if (!keeps_king_safe(position, {from, to, vacant}))
                continue;
            if (promotes(position, from, to))
                for (const char kind : {'b', 'n', 'q', 'r'})
                    list.add({from, to, kind});
            else
                list.add({from, to, vacant});
        }
    }
    return list;
}

void drop_idle_en_passant(Position& position) {
    if (position.en_passant == nowhere)
        return;
    for (const int files : {-1, 1}) {
        const int from = shifted(position.en_passant, {files, -forward(position.turn)});
        if (holds(position.board, from, piece_of(position.turn, 'p')) &&
            keeps_king_safe(position, {from, position.en_passant, vacant}))
            return;
    }
    position.en_passant = nowhere;
}

void update_rights(Position& position, Move move) {
    for (std::size_t i = 0; i < castlings.size(); ++i) {
        const Castling& castling = castlings[i];
        if (move.from == castling.king_from || move.from == castling.rook_from ||
            move.to == castling.rook_from)
            position.rights[i] = false;
    }
}

Position played(Position position, Move move) {
    const bool pawn = kind_of(position.board[move.from]) == 'p';
    const bool capture = position.board[move.to] != vacant;
    move_pieces(position, move);
    update_rights(position, move);
    const bool double_step = pawn && rank_of(move.to) - rank_of(move.from) == 2 * forward(position.turn);
    position.en_passant = double_step ? (move.from + move.to) / 2 : nowhere;
    position.clock = pawn || capture ? 0 : position.clock + 1;
    if (position.turn == black)
        ++position.move_number;
    position.turn = other(position.turn);
    drop_idle_en_passant(position);
    return position;
}

// ---- The state of the game

bool insufficient_material(const Board& board) {
    int knights = 0;
    std::array<int, 2> bishops{}; // on dark and on light squares
    for (int square = 0; square < 64; ++square) {
        const char kind = kind_of(board[square]);
        if (kind == 'p' || kind == 'r' || kind == 'q')
            return false;
        if (kind == 'n')
            ++knights;
        if (kind == 'b')
            ++bishops[(file_of(square) + rank_of(square)) % 2];
    }
    if (knights > 0)
        return knights == 1 && bishops[0] + bishops[1] == 0;
    return bishops[0] == 0 || bishops[1] == 0;
}

bool same_position(const Position& a, const Position& b) {
    return a.board == b.board && a.turn == b.turn && a.rights == b.rights && a.en_passant == b.en_passant;
}

int occurrences(const std::vector<Position>& game) {
    int count = 0;
    for (std::size_t i = 0; i < game.size(); ++i)
        if (same_position(game[i], game.back()))
            ++count;
    return count;
}

const char* state_of(const std::vector<Position>& game, std::size_t move_count) {
    const Position& position = game.back();
    const bool check = in_check(position, position.turn);
    if (move_count == 0)
        return check ? "checkmate" : "stalemate";
    if (insufficient_material(position.board))
        return "insufficient material";
    if (position.clock >= 100)
        return "fifty moves";
    if (occurrences(game) >= 3)
        return "threefold repetition";
    return check ? "check" : "in play";
}

// ---- Reading

bool is_one_of(char c, std::string_view letters) { return letters.find(c) != std::string_view::npos; }
bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

// Stops at one word more than an input may have.
std::vector<std::string_view> split_words(std::string_view text) {
    std::vector<std::string_view> words;
    for (std::size_t start = 0; start < text.size() && words.size() <= fen_fields + longest_game;) {
        std::size_t end = start;
        while (end < text.size() && !is_blank(text[end]))
            ++end;
        if (end > start)
            words.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return words;
}

bool read_board(std::string_view text, Position& position) {
    int file = 0;
    int rank = 7;
    bool after_digit = false;
    for (const char c : text) {
        const bool digit = c >= '1' && c <= '8';
        if (c == '/' && file == 8 && rank > 0) {
            file = 0;
            --rank;
        } else if (digit && !after_digit) {
            file += c - '0';
        } else if (is_one_of(c, "KQRBNPkqrbnp") && file < 8) {
            if (kind_of(c) == 'k')
                position.king[side_of(c)] = square_at(file, rank);
            position.board[square_at(file++, rank)] = c;
        } else {
            return false;
        }
        after_digit = digit;
    }
    return file == 8 && rank == 0;
}

bool read_rights(std::string_view text, Position& position) {
    if (text == "-")
        return true;
    for (std::size_t i = 0; i < castlings.size(); ++i) {
        position.rights[i] = text.starts_with(castlings[i].letter);
        if (position.rights[i])
            text.remove_prefix(1);
    }
    return text.empty();
}

bool read_number(std::string_view text, int least, int& number) {
    if (text.size() > 5)
        return false;
    number = 0;
    for (const char c : text) {
        if (c < '0' || c > '9')
            return false;
        number = number * 10 + (c - '0');
    }
    return number >= least;
}

// Returns the first field that is malformed, or null.
const char* read_position(const std::vector<std::string_view>& words, Position& position) {
    if (!read_board(words[0], position))
        return "board";
    if (words[1] != "w" && words[1] != "b")
        return "turn";
    position.turn = words[1] == "w" ? white : black;
    if (!read_rights(words[2], position))
        return "castling";
    position.en_passant = square_named(words[3]);
    if (position.en_passant == nowhere && words[3] != "-")
        return "en passant";
    if (!read_number(words[4], 0, position.clock))
        return "clock";
    if (!read_number(words[5], 1, position.move_number))
        return "move number";
    return nullptr;
}

bool pawn_just_passed(const Position& position, int square) {
    const Side mover = other(position.turn);
    return rank_of(square) == (mover == white ? 2 : 5) && position.board[square] == vacant &&
           holds(position.board, shifted(square, {0, -forward(mover)}), vacant) &&
           holds(position.board, shifted(square, {0, forward(mover)}), piece_of(mover, 'p'));
}

// Returns the first rule that the position breaks, or null.
const char* broken_rule(const Position& position) {
    std::array<int, 2> kings{}, pieces{}, pawns{};
    bool stranded_pawn = false;
    for (int square = 0; square < 64; ++square) {
        const char piece = position.board[square];
        if (piece == vacant)
            continue;
        ++pieces[side_of(piece)];
        if (kind_of(piece) == 'k')
            ++kings[side_of(piece)];
        if (kind_of(piece) == 'p') {
            ++pawns[side_of(piece)];
            stranded_pawn = stranded_pawn || rank_of(square) == 0 || rank_of(square) == 7;
        }
    }
    if (kings[white] != 1 || kings[black] != 1)
        return "kings";
    if (pieces[white] > 16 || pieces[black] > 16 || pawns[white] > 8 || pawns[black] > 8)
        return "pieces";
    if (stranded_pawn)
        return "pawn rank";
    for (std::size_t i = 0; i < castlings.size(); ++i) {
        const Castling& castling = castlings[i];
        const bool at_home = position.king[castling.side] == castling.king_from &&
                             holds(position.board, castling.rook_from, piece_of(castling.side, 'r'));
        if (position.rights[i] && !at_home)
            return "castling right";
    }
    if (position.en_passant != nowhere && !pawn_just_passed(position, position.en_passant))
        return "en passant square";
    return in_check(position, other(position.turn)) ? "check" : nullptr;
}

std::optional<Move> read_move(std::string_view text) {
    if (text.size() != 4 && (text.size() != 5 || !is_one_of(text[4], "bnqr")))
        return std::nullopt;
    const Move move{square_named(text.substr(0, 2)), square_named(text.substr(2, 2)),
                    text.size() == 5 ? text[4] : vacant};
    if (move.from == nowhere || move.to == nowhere)
        return std::nullopt;
    return move;
}

// ---- Writing

void write_square(std::string& out, int square) {
    out += static_cast<char>('a' + file_of(square));
    out += static_cast<char>('1' + rank_of(square));
}

void write_board(std::string& out, const Board& board) {
    for (int rank = 7; rank >= 0; --rank) {
        for (int file = 0; file < 8; ++file) {
            const char piece = board[square_at(file, rank)];
            if (piece != vacant)
                out += piece;
            else if (file > 0 && board[square_at(file - 1, rank)] == vacant)
                ++out.back();
            else
                out += '1';
        }
        if (rank > 0)
            out += '/';
    }
}

void write_position(std::string& out, const Position& position) {
    write_board(out, position.board);
    out += position.turn == white ? " w " : " b ";
    for (std::size_t i = 0; i < castlings.size(); ++i)
        if (position.rights[i])
            out += castlings[i].letter;
    out += out.back() == ' ' ? "- " : " ";
    if (position.en_passant == nowhere)
        out += '-';
    else
        write_square(out, position.en_passant);
    out.append(" ").append(std::to_string(position.clock));
    out.append(" ").append(std::to_string(position.move_number));
}

std::string report(const std::vector<Position>& game) {
    const MoveList list = legal_moves(game.back());
    std::string out = state_of(game, list.count);
    out += "; ";
    write_position(out, game.back());
    out.append("; ").append(std::to_string(list.count)).append(" moves:");
    for (std::size_t i = 0; i < list.count; ++i) {
        out += ' ';
        write_square(out, list.moves[i].from);
        write_square(out, list.moves[i].to);
        if (list.moves[i].promotion != vacant)
            out += list.moves[i].promotion;
    }
    return out;
}

} // namespace

std::string oracle(std::string_view input) {
    const std::vector<std::string_view> words = split_words(input);
    if (words.size() < fen_fields)
        return "error: fields";
    if (words.size() > fen_fields + longest_game)
        return "error: too many moves";
    Position start;
    if (const char* field = read_position(words, start))
        return std::string("error: ") + field;
    if (const char* rule = broken_rule(start))
        return std::string("error: ") + rule;
    drop_idle_en_passant(start);

    std::vector<Position> game{start};
    for (std::size_t i = fen_fields; i < words.size(); ++i) {
        const std::optional<Move> move = read_move(words[i]);
        if (!move)
            return "error: move " + std::to_string(game.size());
        if (!is_legal(game.back(), *move))
            return "illegal move " + std::to_string(game.size());
        game.push_back(played(game.back(), *move));
    }
    return report(game);
}
