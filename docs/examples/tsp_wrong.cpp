// The cheapest tour, but the last step goes home whether or not there is a road.
#include <algorithm>
#include <cstdio>

const int NEVER = 1e9;
int cities, cost[16][16], memo[16][1 << 16];

int rest(int here, int visited) {
    if (visited == (1 << cities) - 1) return cost[here][0];
    int &best = memo[here][visited];
    if (best) return best;
    best = NEVER;
    for (int next = 0; next < cities; next++)
        if (cost[here][next] && !(visited >> next & 1))
            best = std::min(best, cost[here][next] + rest(next, visited | 1 << next));
    return best;
}

int main() {
    scanf("%d", &cities);
    for (int i = 0; i < cities * cities; i++) scanf("%d", &cost[i / cities][i % cities]);
    printf("%d\n", rest(0, 1));
}
