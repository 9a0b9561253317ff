// Misuses the library on purpose, to show that the sanitizers see the accesses of its Rust code.
//
//     planted race       two threads share one block of scratch memory
//     planted overflow   the scratch memory is shorter than stated
#include <maniple.h>
#include <pthread.h>
#include <string.h>

#include "../c/check.h"

enum { UNITS = 8 };

static void *assign(void *desc) {
    int32_t slots[UNITS];
    maniple_assign(desc, (ManipleColumnOut){slots, 0}, (ManipleColumnOut){NULL, 0}, NULL);
    return NULL;
}

int main(int count, char **words) {
    CHECK(count == 2);
    int is_race = !strcmp(words[1], "race");
    float places[UNITS][3] = {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}};
    ManipleAssignDesc desc;
    pthread_t thread;
    CHECK_OK(maniple_assign_desc_defaults(&desc, sizeof desc, maniple_space(MANIPLE_SPACE_Z_UP)));
    desc.unit_count = desc.slot_count = UNITS;
    desc.unit_positions.data = desc.slot_positions.data = places;
    desc.scratch_size = maniple_assign_scratch_size(UNITS, UNITS, 0);
    desc.scratch = malloc(is_race ? desc.scratch_size : desc.scratch_size / 2);
    if (is_race) CHECK(!pthread_create(&thread, NULL, assign, &desc));
    assign(&desc);
    if (is_race) CHECK(!pthread_join(thread, NULL));
    free(desc.scratch);
    return 0;
}
