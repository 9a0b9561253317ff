#include <maniple.h>

#include "check.h"

int main(void) {
    CHECK(maniple_version() == MANIPLE_VERSION);
    return 0;
}
