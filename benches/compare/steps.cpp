// The step beside the hand-written loop and beside itself: on two threads, at ten times the size, and in large squads.
#include <atomic>
#include <functional>
#include <thread>

#include "game.hpp"
#include "rows.hpp"

using namespace bench;

namespace {

constexpr uint32_t UNITS = 100000;

// Races two games, and returns the first one's time for each body over the second's.
template <class A, class B> double ratio(const char *what, A &a, B &b, int rounds = 12) {
    const auto [first, second] = race([&] { return a.frame(); }, [&] { return b.frame(); }, rounds);
    const double each[] = {1e9 * first / double(a.intents.size()), 1e9 * second / double(b.intents.size())};
    std::fprintf(stderr, "%s: %.1f and %.1f ns each\n", what, each[0], each[1]);
    b.check_in_formation();
    return each[0] / each[1];
}

template <class Ours, class... Sizes> double against_plain(const char *what, Sizes... sizes) {
    PlainGame plain(UNITS);
    for (int i = 0; i < WARM_UP; i++) plain.frame();
    Ours ours(sizes...);
    return ratio(what, plain, ours);
}

// A second thread that spins between tasks, as an engine's workers do within a frame.
class Worker {
    std::atomic<const std::function<void(uint32_t)> *> task{nullptr};
    std::atomic<bool> stopping{false};
    std::thread thread{[this] {
        while (!stopping) {
            if (const auto *taken = task.load()) (*taken)(1), task = nullptr;
        }
    }};

  public:
    ~Worker() { stopping = true, thread.join(); }

    // Runs half 0 here and half 1 there.
    void both(const std::function<void(uint32_t)> &half) {
        task = &half;
        half(0);
        while (task) {}
    }
};

double two_threads() {
    Army one(UNITS, 16), two(UNITS, 16);
    Worker worker;
    const auto think_on_two = [&] {
        const ManiplePositions positions = two.positions();
        CHECK_OK(maniple_positions_begin(two.world, &positions, 2));
        worker.both([&](uint32_t job) { CHECK_OK(maniple_positions_run_job(two.world, job)); });
        CHECK_OK(maniple_positions_finish(two.world, nullptr));
        CHECK_OK(maniple_step_begin(two.world, &two.step, 2));
        worker.both([&](uint32_t job) { CHECK_OK(maniple_step_run_job(two.world, job)); });
        CHECK_OK(maniple_step_finish(two.world));
    };
    const auto [first, second] = race([&] { return one.frame(); }, [&] { return two.frame(think_on_two); }, 30);
    uint64_t hashes[2];
    CHECK_OK(maniple_state_hash(one.world, &hashes[0]));
    CHECK_OK(maniple_state_hash(two.world, &hashes[1]));
    CHECK(hashes[0] == hashes[1]);
    std::fprintf(stderr, "one thread and two: %.1f and %.1f ns each\n", 1e9 * first / UNITS, 1e9 * second / UNITS);
    return first / second;
}

double against_army(const char *what, uint32_t units, uint32_t size, int rounds) {
    Army usual(UNITS, 16), other(units, size);
    return ratio(what, usual, other, rounds);
}

}  // namespace

int main(int argc, char **argv) {
    return run(argc, argv, {
        {"step_plain", [] { return against_plain<Army>("plain and squads of 16", UNITS, 16u); }},
        {"follow_plain", [] { return against_plain<Patrols>("plain and followers", UNITS); }},
        {"threads_2", two_threads},
        {"scale_10x", [] { return against_army("100,000 and 1,000,000 units", 10 * UNITS, 16, 6); }},
        {"big_squad", [] { return against_army("squads of 16 and of 1,024", UNITS, 1024, 12); }},
    });
}
