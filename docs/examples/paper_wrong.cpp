// Wrong, though it passes every official sample: the better of all rows and all columns.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

int main() {
    int rows, columns;
    std::cin >> rows >> columns;
    std::vector<long long> column(columns);
    long long across = 0, down = 0;
    for (std::string row; rows-- && std::cin >> row;) {
        across += std::stoll(row);
        for (int c = 0; c < columns; ++c) column[c] = 10 * column[c] + row[c] - '0';
    }
    for (long long strip : column) down += strip;
    std::cout << std::max(across, down) << '\n';
}
