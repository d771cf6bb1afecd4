% CP-SAT loses solutions where a box may have no area, so then each two are kept apart.
predicate fzn_diffn(
  array[int] of var int: x, array[int] of var int: y,
  array[int] of var int: dx, array[int] of var int: dy
) =
  if forall(i in index_set(x))(lb(dx[i]) > 0 /\ lb(dy[i]) > 0) then cpsolve_boxes(x, y, dx, dy) else
    forall(i, j in index_set(x) where i < j)(
      exists([x[i] + dx[i] <= x[j], x[j] + dx[j] <= x[i], y[i] + dy[i] <= y[j], y[j] + dy[j] <= y[i]])
    )
  endif;
