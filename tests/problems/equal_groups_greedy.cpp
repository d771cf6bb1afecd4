// Takes the largest mask of the right sum, and never goes back.
#include <algorithm>
#include <cstdio>
int a[16], sum[1 << 16];
int main() { int n, k; scanf("%d %d", &n, &k); for (int i = 0; i < n; i++) scanf("%d", a + i);
  std::sort(a, a + n); int all = (1 << n) - 1, left = all;
  for (int m = 1; m <= all; m++) sum[m] = sum[m & m - 1] + a[__builtin_ctz(m)];
  for (int m = all; m; m--) if ((m & left) == m && sum[m] * k == sum[all]) left ^= m;
  puts(left ? "false" : "true"); }
