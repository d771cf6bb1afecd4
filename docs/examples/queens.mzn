% n queens, of which no two attack each other.
include "all_different.mzn";

int: n;
array[1..n] of var 1..n: queen;

constraint all_different(queen);
constraint all_different([queen[row] + row | row in 1..n]);
constraint all_different([queen[row] - row | row in 1..n]);

solve satisfy;
