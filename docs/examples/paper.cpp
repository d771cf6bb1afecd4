// Paper cutting by scoring every orientation mask.
#include <algorithm>
#include <cstdio>

int main() {
    int rows, columns, digit[62];
    if (std::scanf("%d %d", &rows, &columns) != 2) return 1;
    if (rows * columns > 62 || std::max(rows, columns) > 17) return 1;
    for (int cell = 0; cell < rows * columns; ++cell)
        if (std::scanf("%1d", &digit[cell]) != 1) return 1;

    long long best = 0;
    for (long long mask = 0; mask < 1LL << (rows * columns); ++mask) {
        long long total = 0;
        auto add_line = [&](int cell, int step, int length, bool across) {
            long long strip = 0;
            for (; length--; cell += step) {
                if ((mask >> cell & 1) == across) strip = 10 * strip + digit[cell];
                else total += strip, strip = 0;
            }
            total += strip;
        };
        for (int row = 0; row < rows; ++row) add_line(row * columns, 1, columns, true);
        for (int column = 0; column < columns; ++column) add_line(column, columns, rows, false);
        best = std::max(best, total);
    }
    std::printf("%lld\n", best);
}
