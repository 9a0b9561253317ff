// usage: detour FOLDER TRIPS [LEVEL.obj...]
//
// Tests Maniple on a generated level and on those given. Pictures of failed trips go into FOLDER.
#include <filesystem>

#include "slots.hpp"
#include "trips.hpp"

int main(int count, char **arguments) {
    CHECK(count >= 3 && atoi(arguments[2]) > 0);
    std::deque<Mesh> meshes;
    meshes.emplace_back("generated", Level::generated());
    for (int k = 3; k < count; ++k)
        meshes.emplace_back(std::filesystem::path(arguments[k]).stem(), Level::load(arguments[k]));

    for (size_t delay : {0, 5}) {
        slots_stay_on_the_pivots_floor(meshes[0], delay);
        a_unit_under_its_slot_is_brought_up_by_the_pathfinder(meshes[0], delay);
        for (const Mesh &mesh : meshes) {
            slots_are_on_the_mesh_and_reachable_anywhere(mesh, delay);
            a_led_squad_keeps_its_slots_on_the_mesh_and_asks_nothing_at_rest(mesh, delay);
        }
    }
    bool passed = true;
    for (const Mesh &mesh : meshes) passed &= nearly_all_trips_end_in_formation(mesh, atoi(arguments[2]), arguments[1]);
    return passed ? 0 : 1;
}
