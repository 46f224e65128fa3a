// Keeps the stock and the books of a warehouse under a script of commands.
// Bulk, Fresh and Kit derive from Item, and Chilled from Fresh.
#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr std::size_t longest_script = 200;
constexpr std::size_t most_items = 8;

using Money = std::int64_t; // in cents

// Why a command cannot be carried out, or null if it was.
using Refusal = const char*;
constexpr Refusal done = nullptr;

struct Books {
    Money spent = 0;
    Money sold = 0, lost = 0, revenue = 0;
};

int lesser(int a, int b) { return a < b ? a : b; }

void write(std::string& out, const char* label, Money number) {
    out.append(label).append(std::to_string(number));
}

class Item;

// What `new` says about an item. Each kind reads the terms that concern it.
struct Terms {
    Money price = 0;
    int size = 0; // of a pack in units, or of a life in days
    int hours = 0;
    Item *first_part = nullptr, *second_part = nullptr;
};

// A plain item, and the base of every other kind.
class Item {
  public:
    explicit Item(Books& books) : books_(books) {}
    virtual ~Item() = default;

    // The second half of construction: a constructor could not ask the derived class for its capacity.
    virtual void open(const Terms& terms) {
        price_ = terms.price;
        capacity_ = shelf_limit();
    }

    int free_units() const { return held_ - reserved_; }
    int room() const { return capacity_ - held_; }
    Money value() const { return value_; }

    virtual Refusal receive(int units, Money cost) {
        if (!tradable(units))
            return "odd lot";
        if (units > room())
            return "full";
        books_.spent += units * cost;
        put(units, units * cost);
        return done;
    }

    Refusal reserve(int units) {
        if (const Refusal refusal = check_order(units, free_units()))
            return refusal;
        reserved_ += units;
        return done;
    }

    Refusal release(int units) {
        if (const Refusal refusal = check_order(units, reserved_))
            return refusal;
        reserved_ -= units;
        return done;
    }

    Refusal sell(int units, std::string& out) {
        if (const Refusal refusal = check_order(units, free_units()))
            return refusal;
        const Money bill = quote(units);
        books_.sold += take(units);
        books_.revenue += bill;
        write(out, "bill ", bill);
        return done;
    }

    Refusal collect(int units, std::string& out) {
        if (const Refusal refusal = release(units))
            return refusal;
        return sell(units, out);
    }

    Refusal scrap(int units) {
        if (units > held_)
            return "short";
        write_off(units);
        return done;
    }

    // Every unit enters by put() and leaves by take(), which returns the value that left.
    virtual void put(int units, Money worth) {
        held_ += units;
        value_ += worth;
    }

    virtual Money take(int units) {
        const Money share = (2 * value_ * units + held_) / (2 * held_);
        held_ -= units;
        value_ -= share;
        return share;
    }

    virtual void age(int /*days*/) {}
    virtual void warm(int /*hours*/) {}

    virtual void describe(std::string& out) const {
        out += kind();
        write(out, " ", held_);
        write(out, "/", capacity_);
        write(out, " reserved ", reserved_);
        write(out, " value ", value_);
    }

  protected:
    virtual const char* kind() const { return "plain"; }
    virtual int shelf_limit() const { return 100; }
    virtual bool tradable(int /*units*/) const { return true; }
    virtual Money quote(int units) const { return units * price_; }

    void write_off(int units) {
        if (units > 0)
            books_.lost += take(units);
        reserved_ = lesser(reserved_, held_);
    }

    // Changes a term on which the capacity depends, unless the stock would no longer fit.
    Refusal resize(int& term, int wanted) {
        const int before = term;
        term = wanted;
        if (held_ > shelf_limit()) {
            term = before;
            return "full";
        }
        capacity_ = shelf_limit();
        return done;
    }

    Money price_ = 0;
    int held_ = 0;
    int reserved_ = 0;

  private:
    Refusal check_order(int units, int at_hand) const {
        if (!tradable(units))
            return "odd lot";
        return units > at_hand ? "short" : done;
    }

    Books& books_;
    int capacity_ = 0;
    Money value_ = 0;
};

// Goods that are traded in packs.
class Bulk : public Item {
  public:
    using Item::Item;

    void open(const Terms& terms) override {
        pack_ = terms.size;
        Item::open(terms);
    }

    Refusal repack(int pack) {
        if (reserved_ % pack != 0)
            return "odd lot";
        return resize(pack_, pack);
    }

    void describe(std::string& out) const override {
        Item::describe(out);
        write(out, " pack ", pack_);
    }

  protected:
    const char* kind() const override { return "bulk"; }
    int shelf_limit() const override { return 12 * pack_; }
    bool tradable(int units) const override { return units % pack_ == 0; }

    Money quote(int units) const override {
        const Money full = Item::quote(units);
        return units >= 5 * pack_ ? full - full / 10 : full;
    }

  private:
    int pack_ = 1;
};

// Goods that keep for some days.
class Fresh : public Item {
  public:
    using Item::Item;

    void open(const Terms& terms) override {
        life_ = terms.size;
        Item::open(terms);
    }

    void put(int units, Money worth) override {
        Item::put(units, worth);
        add_lot({units, life_});
    }

    Money take(int units) override {
        int left = units;
        while (left > 0 && left >= lots_.front().units) {
            left -= lots_.front().units;
            lots_.erase(lots_.begin());
        }
        if (left > 0)
            lots_.front().units -= left;
        return Item::take(units);
    }

    void age(int days) override {
        int expired = 0;
        for (Lot& lot : lots_) {
            lot.days_left -= days;
            if (lot.days_left <= 0)
                expired += lot.units;
        }
        write_off(expired);
    }

    Refusal relabel(int life) {
        if (const Refusal refusal = resize(life_, life))
            return refusal;
        std::vector<Lot> before;
        before.swap(lots_);
        for (const Lot& lot : before)
            add_lot({lot.units, lesser(lot.days_left, life)});
        return done;
    }

    void describe(std::string& out) const override {
        Item::describe(out);
        for (const Lot& lot : lots_) {
            write(out, " ", lot.units);
            write(out, "x", lot.days_left);
        }
    }

  protected:
    const char* kind() const override { return "fresh"; }
    int shelf_limit() const override { return lesser(20 * life_, Item::shelf_limit()); }

    Money quote(int units) const override {
        const Lot& oldest = lots_.front();
        const int reduced = oldest.days_left == 1 ? lesser(units, oldest.units) : 0;
        return Item::quote(units - reduced) + reduced * ((price_ + 1) / 2);
    }

  private:
    struct Lot {
        int units, days_left;
    };

    void add_lot(Lot lot) {
        if (!lots_.empty() && lots_.back().days_left == lot.days_left)
            lots_.back().units += lot.units;
        else
            lots_.push_back(lot);
    }

    int life_ = 1;
    std::vector<Lot> lots_; // fewest days left first; their units add up to held_
};

// Fresh goods that must also stay cold.
class Chilled : public Fresh {
  public:
    using Fresh::Fresh;

    void open(const Terms& terms) override {
        tolerance_ = terms.hours;
        Fresh::open(terms);
    }

    Money take(int units) override {
        const Money share = Fresh::take(units);
        if (held_ == 0)
            warmth_ = 0;
        return share;
    }

    void age(int days) override {
        Fresh::age(days);
        warmth_ -= lesser(days, warmth_);
    }

    void warm(int hours) override {
        if (held_ > 0)
            warmth_ += hours;
        if (warmth_ >= tolerance_)
            write_off(held_);
    }

    void describe(std::string& out) const override {
        Fresh::describe(out);
        write(out, " warmth ", warmth_);
    }

  protected:
    const char* kind() const override { return "chilled"; }
    int shelf_limit() const override { return Fresh::shelf_limit() / 2; }

    Money quote(int units) const override {
        const int boxes = (units + 11) / 12;
        return Fresh::quote(units) + boxes * 150;
    }

  private:
    int tolerance_ = 1;
    int warmth_ = 0;
};

// Goods that are made from two other items.
class Kit : public Item {
  public:
    using Item::Item;

    void open(const Terms& terms) override {
        first_ = terms.first_part;
        second_ = terms.second_part;
        Item::open(terms);
    }

    Refusal receive(int /*units*/, Money /*cost*/) override { return "wrong kind"; }

    Refusal assemble(int units) {
        if (units > room())
            return "full";
        const int needed = share_of_each_part(units);
        if (needed > first_->free_units() || needed > second_->free_units())
            return "short";
        const Money worth = first_->take(units);
        put(units, worth + second_->take(units));
        return done;
    }

    Refusal split(int units) {
        if (units > free_units())
            return "short";
        const int returned = share_of_each_part(units);
        if (returned > first_->room() || returned > second_->room())
            return "full";
        const Money worth = take(units);
        first_->put(units, worth - worth / 2);
        second_->put(units, worth / 2);
        return done;
    }

  protected:
    const char* kind() const override { return "kit"; }
    int shelf_limit() const override { return price_ >= 5000 ? 10 : 40; }

  private:
    int share_of_each_part(int units) const { return first_ == second_ ? 2 * units : units; }

    Item *first_ = nullptr, *second_ = nullptr;
};

// ---- Reading commands

// Each letter of a shape stands for a word after the verb: n a name, k the kind, q a number above 0, m money.
struct Form {
    std::string_view verb;
    std::string_view shape;
    std::string_view kind = {};
};
constexpr std::array<Form, 19> forms{{{"new", "nkm", "plain"},
                                      {"new", "nkmq", "bulk"},
                                      {"new", "nkmq", "fresh"},
                                      {"new", "nkmqq", "chilled"},
                                      {"new", "nkmnn", "kit"},
                                      {"receive", "nqm"},
                                      {"reserve", "nq"},
                                      {"release", "nq"},
                                      {"sell", "nq"},
                                      {"collect", "nq"},
                                      {"scrap", "nq"},
                                      {"repack", "nq"},
                                      {"relabel", "nq"},
                                      {"assemble", "nq"},
                                      {"split", "nq"},
                                      {"wait", "q"},
                                      {"outage", "q"},
                                      {"show", "n"},
                                      {"audit", ""}}};

struct Command {
    std::array<std::string_view, 7> words; // one more than any form has
    std::size_t count = 0;

    int number(std::size_t index) const {
        int value = 0;
        for (const char digit : words[index])
            value = value * 10 + (digit - '0');
        return value;
    }
};

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
bool ends_command(char c) { return c == '\n' || c == ';'; }

// Removes the next command from the script.
Command next_command(std::string_view& script) {
    Command command;
    while (!script.empty() && !ends_command(script[0])) {
        std::size_t length = 0;
        while (length < script.size() && !is_blank(script[length]) && !ends_command(script[length]))
            ++length;
        if (length > 0 && command.count < command.words.size())
            command.words[command.count++] = script.substr(0, length);
        script.remove_prefix(length > 0 ? length : 1);
    }
    script.remove_prefix(script.empty() ? 0 : 1);
    return command;
}

bool made_of(std::string_view word, char lowest, char highest, std::size_t longest) {
    for (const char c : word)
        if (c < lowest || c > highest)
            return false;
    return word.size() <= longest;
}

bool fits(const Command& command, const Form& form) {
    if (command.count != form.shape.size() + 1 || command.words[0] != form.verb)
        return false;
    for (std::size_t i = 1; i < command.count; ++i) {
        const std::string_view word = command.words[i];
        const char letter = form.shape[i - 1];
        const bool sound = letter == 'k'   ? word == form.kind
                           : letter == 'n' ? made_of(word, 'a', 'z', 8)
                                           : made_of(word, '0', '9', 4);
        if (!sound || (letter == 'q' && command.number(i) == 0))
            return false;
    }
    return true;
}

// ---- Carrying them out

class Warehouse {
  public:
    void obey(const Command& command, std::string& out) {
        const std::size_t start = out.size();
        Refusal refusal = "error: syntax";
        for (const Form& form : forms)
            if (fits(command, form))
                refusal = carry_out(command, out);
        if (refusal != done)
            out += refusal;
        else if (out.size() == start)
            out += "ok";
    }

  private:
    Item* find(std::string_view name) const {
        for (std::size_t i = 0; i < count_; ++i)
            if (names_[i] == name)
                return items_[i].get();
        return nullptr;
    }

    Refusal carry_out(const Command& command, std::string& out) {
        const std::string_view verb = command.words[0];
        if (verb == "new")
            return create(command);
        if (verb == "wait") {
            for (std::size_t i = 0; i < count_; ++i)
                items_[i]->age(command.number(1));
        } else if (verb == "outage") {
            for (std::size_t i = 0; i < count_; ++i)
                items_[i]->warm(command.number(1));
        } else if (verb == "audit") {
            audit(out);
        } else {
            Item* item = find(command.words[1]);
            return item == nullptr ? "unknown item" : handle(*item, command, out);
        }
        return done;
    }

    static Refusal handle(Item& item, const Command& command, std::string& out) {
        const std::string_view verb = command.words[0];
        const int amount = command.number(2);
        if (verb == "show") {
            item.describe(out);
            return done;
        }
        if (verb == "receive")
            return item.receive(amount, command.number(3));
        if (verb == "reserve" || verb == "release")
            return verb == "reserve" ? item.reserve(amount) : item.release(amount);
        if (verb == "sell" || verb == "collect")
            return verb == "sell" ? item.sell(amount, out) : item.collect(amount, out);
        if (verb == "scrap")
            return item.scrap(amount);
        if (auto* bulk = dynamic_cast<Bulk*>(&item); bulk && verb == "repack")
            return bulk->repack(amount);
        if (auto* fresh = dynamic_cast<Fresh*>(&item); fresh && verb == "relabel")
            return fresh->relabel(amount);
        if (auto* kit = dynamic_cast<Kit*>(&item); kit && (verb == "assemble" || verb == "split"))
            return verb == "assemble" ? kit->assemble(amount) : kit->split(amount);
        return "wrong kind";
    }

    std::unique_ptr<Item> make_item(std::string_view kind) {
        if (kind == "bulk")
            return std::make_unique<Bulk>(books_);
        if (kind == "fresh")
            return std::make_unique<Fresh>(books_);
        if (kind == "chilled")
            return std::make_unique<Chilled>(books_);
        return kind == "kit" ? std::make_unique<Kit>(books_) : std::make_unique<Item>(books_);
    }

    Refusal create(const Command& command) {
        const std::string_view kind = command.words[2];
        Terms terms{.price = command.number(3)};
        if (kind == "kit") {
            terms.first_part = find(command.words[4]);
            terms.second_part = find(command.words[5]);
            if (terms.first_part == nullptr || terms.second_part == nullptr)
                return "unknown item";
        } else {
            terms.size = command.number(4);
            terms.hours = command.number(5);
        }
        if (find(command.words[1]) != nullptr)
            return "name taken";
        if (count_ == most_items)
            return "too many items";
        names_[count_] = command.words[1];
        items_[count_] = make_item(kind);
        items_[count_++]->open(terms);
        return done;
    }

    void audit(std::string& out) const {
        Money stock = 0;
        for (std::size_t i = 0; i < count_; ++i)
            stock += items_[i]->value();
        write(out, "spent ", books_.spent);
        write(out, " stock ", stock);
        write(out, " sold ", books_.sold);
        write(out, " lost ", books_.lost);
        write(out, " revenue ", books_.revenue);
    }

    Books books_;
    std::array<std::string_view, most_items> names_;
    std::array<std::unique_ptr<Item>, most_items> items_;
    std::size_t count_ = 0;
};

} // namespace

std::string oracle(std::string_view script) {
    Warehouse warehouse;
    std::string out;
    std::size_t commands = 0;
    while (!script.empty()) {
        const Command command = next_command(script);
        if (command.count == 0)
            continue;
        if (++commands > longest_script)
            return "error: too long";
        if (commands > 1)
            out += "; ";
        warehouse.obey(command, out);
    }
    return out;
}
