predicate fzn_regular(
  array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F
) = forall(own in x)(own in 1..S) /\ cpsolve_regular(x, S, array1d(d), q0, F);
