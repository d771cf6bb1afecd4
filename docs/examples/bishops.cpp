// Bishops by backtracking, one colour at a time, with one mask for all the diagonals.
#include <algorithm>
#include <cstdio>
#include <vector>

using Mask = unsigned __int128;

int most(const std::vector<Mask>& squares, size_t start, Mask used) {
    int best = 0;
    for (size_t i = start; i < squares.size(); ++i)
        if (!(used & squares[i])) best = std::max(best, 1 + most(squares, i + 1, used | squares[i]));
    return best;
}

int main() {
    int n;
    if (std::scanf("%d", &n) != 1 || n > 32) return 1;
    std::vector<Mask> colour[2];
    for (int row = 0; row < n; ++row)
        for (int column = 0; column < n; ++column) {
            int allowed;
            if (std::scanf("%d", &allowed) != 1) return 1;
            Mask diagonals = Mask{1} << (row + column) | Mask{1} << (3 * n - 2 + row - column);
            if (allowed) colour[(row + column) % 2].push_back(diagonals);
        }
    std::printf("%d\n", most(colour[0], 0, 0) + most(colour[1], 0, 0));
}
