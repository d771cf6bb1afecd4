// Lift rides by first fit. It is wrong.
#include <cstdio>
#include <vector>

int main() {
    int people;
    long long limit;
    if (scanf("%d %lld", &people, &limit) != 2) return 1;
    std::vector<long long> weights(people), loads;
    for (auto &weight : weights) scanf("%lld", &weight);
    for (auto weight : weights) {
        size_t ride = 0;
        while (ride < loads.size() && loads[ride] + weight > limit) ride++;
        if (ride == loads.size()) loads.push_back(0);
        loads[ride] += weight;
    }
    printf("%zu\n", loads.size());
}
