// Runs the rows that the command line names, or all of them.
#pragma once
#include <cstdio>
#include <cstring>
#include <initializer_list>

namespace bench {

struct Row {
    const char *name;
    double (*measure)();
};

// Prints `NAME VALUE` for each. A name that is not among `rows` belongs to another program.
inline int run(int argc, char **argv, std::initializer_list<Row> rows) {
    for (const Row &row : rows) {
        bool wanted = argc < 2;
        for (int i = 1; i < argc; i++) wanted |= std::strcmp(argv[i], row.name) == 0;
        if (wanted) std::printf("%s %.2f\n", row.name, row.measure()), std::fflush(stdout);
    }
    return 0;
}

}  // namespace bench
