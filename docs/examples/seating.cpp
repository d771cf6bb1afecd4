// Exam seating by the row DP.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int boards;
    if (std::scanf("%d", &boards) != 1) return 1;
    while (boards--) {
        int rows, columns;
        if (std::scanf("%d %d", &rows, &columns) != 2 || columns > 30) return 1;
        struct State { int mask, students; };
        std::vector<State> front{{0, 0}};
        while (rows--) {
            int broken = 0;
            for (int column = 0; column < columns; ++column) {
                char seat;
                if (std::scanf(" %c", &seat) != 1) return 1;
                if (seat != '.') broken |= 1 << column;
            }
            std::vector<State> here;
            for (int mask = 0; mask < 1 << columns; ++mask) {
                if (mask & broken || mask & mask << 1) continue;
                int best = 0;
                for (State other : front)
                    if (!(other.mask & (mask << 1 | mask >> 1))) best = std::max(best, other.students);
                here.push_back({mask, best + __builtin_popcount(mask)});
            }
            front = here;
        }
        int best = 0;
        for (State state : front) best = std::max(best, state.students);
        std::printf("%d\n", best);
    }
}
