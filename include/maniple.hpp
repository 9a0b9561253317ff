// Maniple for C++17 and later, without exceptions or RTTI. SPDX-License-Identifier: MIT OR Apache-2.0
//
// Every type, constant and call of maniple.h is here, and is documented there. docs/cpp.md has the rules:
//     ManipleShape                                    maniple::Shape
//     MANIPLE_SHAPE_WEDGE                             maniple::ShapeKind::Wedge
//     maniple_shape_defaults(&shape, size, unit)      maniple::Shape::defaults(unit)
//     maniple_squad_get(world, squad, &info, size)    world.squad_get(squad), a Result<SquadInfo>
#ifndef MANIPLE_HPP
#define MANIPLE_HPP

#include <cstdlib>
#include <vector>

#include "maniple_calls.hpp"

namespace maniple {

using Position = std::array<double, 3>;
using Vector = std::array<float, 3>;

// Where a world's one block comes from. `allocate` returns null when it has none to give.
struct Allocator {
    void *(*allocate)(size_t bytes) = [](size_t bytes) { return std::malloc(bytes); };
    void (*release)(void *block) = [](void *block) { std::free(block); };
};

// A world with its memory. One that is default-constructed or moved from is empty, and every call on it fails.
class World : public WorldView {
public:
    World() = default;
    World(World &&other) noexcept { swap(other); }
    World &operator=(World &&other) noexcept {
        World(std::move(other)).swap(*this);
        return *this;
    }
    ~World() {
        if (block_) release_(block_);
    }

    // Fails as `maniple_world_size` does, or with `Code::BufferTooSmall` if the allocator gives nothing.
    static Result<World> create(const WorldDesc &desc, Error *error = nullptr, Allocator allocator = {}) {
        const Result<size_t> bytes = world_size(desc, error);
        if (!bytes) return bytes.code();
        World made;
        made.block_ = allocator.allocate(*bytes);
        made.release_ = allocator.release;
        if (!made.block_) {
            if (error) *error = Error{Code::BufferTooSmall, "allocator: there is not enough memory for the world"};
            return Code::BufferTooSmall;
        }
        const Code code{maniple_world_init(made.block_, *bytes, detail::as<const ManipleWorldDesc *>(&desc), &made.world_,
                                           detail::as<ManipleError *>(error))};
        return {code, std::move(made)};
    }

    explicit operator bool() const { return world_ != nullptr; }

    // `T::defaults` in this world's unit.
    template <class T> [[nodiscard]] T defaults() const { return T::defaults(get()->space.units_per_metre); }

    using WorldView::step;
    Result<> step(float seconds) {
        StepDesc desc = StepDesc::defaults(1);
        desc.seconds = seconds;
        return step(desc);
    }

    void swap(World &other) noexcept {
        std::swap(world_, other.world_);
        std::swap(block_, other.block_);
        std::swap(release_, other.release_);
    }

private:
    void *block_ = nullptr;
    void (*release_)(void *) = nullptr;
};

// Runs a call that lists, once to count and once to fill: `list<Body>([&](auto out) { return world.f(squad, out); })`.
template <class T, class Call> Result<std::vector<T>> list(Call &&call) {
    const Result<size_t> count = call(Span<T>());
    if (!count || *count == 0) return count.code();
    std::vector<T> items(*count);
    const Result<size_t> filled = call(Span<T>(items));
    if (!filled) return filled.code();
    return {Code::Ok, std::move(items)};
}

// Runs a call that drains until nothing is left, and passes each batch to `visit` as a span.
template <class T, class Call, class Visit> Result<> drain(Call &&call, Visit &&visit) {
    std::array<T, 64> batch;
    for (;;) {
        const Result<size_t> count = call(Span<T>(batch));
        if (!count || *count == 0) return count.code();
        visit(Span<const T>(batch.data(), *count));
    }
}

// A column of one field of each row, to read or to write: `column(actors, &Actor::body)`.
template <class Rows, class Row, class Field> Column column(const Rows &rows, Field Row::*field) {
    return {std::empty(rows) ? nullptr : &(std::data(rows)->*field), sizeof *std::data(rows)};
}

template <class Rows, class Row, class Field> ColumnOut column_out(Rows &rows, Field Row::*field) {
    return {std::empty(rows) ? nullptr : &(std::data(rows)->*field), sizeof *std::data(rows)};
}

// The type of the components of a vector, which must be just three floats or three doubles.
template <class V> constexpr Scalar scalar_of() {
    static_assert(sizeof(V) == sizeof(Vector) || sizeof(V) == sizeof(Position), "not three floats or three doubles");
    return sizeof(V) == sizeof(Position) ? Scalar::F64 : Scalar::F32;
}

// The same for a field that is a vector, and for rows that are vectors themselves.
template <class Rows, class Row, class V> Vectors vectors(const Rows &rows, V Row::*field) {
    return {column(rows, field).data, sizeof *std::data(rows), scalar_of<V>()};
}

template <class Rows, class Row, class V> VectorsOut vectors_out(Rows &rows, V Row::*field) {
    return {column_out(rows, field).data, sizeof *std::data(rows), scalar_of<V>()};
}

template <class Rows> Vectors vectors(const Rows &rows) {
    return {std::data(rows), 0, scalar_of<std::remove_reference_t<decltype(*std::data(rows))>>()};
}

// One setting that a driver overwrites, such as a walk speed. It is restored only if it is still as the driver wrote it.
//
// It works on values, so that it suits bit fields and setters: `speed = held.write(speed, 300)` while driving, and
// `speed = held.restore(speed)` on release.
template <class T> class Override {
public:
    // Returns `wanted`. A `current` that is not the last value written is the host's newer choice, and is the one kept.
    [[nodiscard]] T write(const T &current, const T &wanted) {
        original_ = original(current);
        written_ = wanted;
        active_ = true;
        return wanted;
    }

    // What the setting would be without the driver.
    [[nodiscard]] T original(const T &current) const { return active_ && current == written_ ? original_ : current; }

    // Ends the override, and returns what the setting should be now.
    [[nodiscard]] T restore(const T &current) {
        const T value = original(current);
        active_ = false;
        return value;
    }

private:
    T original_{};
    T written_{};
    bool active_ = false;
};

}  // namespace maniple

#endif
