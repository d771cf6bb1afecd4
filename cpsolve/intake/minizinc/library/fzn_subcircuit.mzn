predicate fzn_subcircuit(array[int] of var int: x) =
  if length(x) = 0 then true else
    forall(i in index_set(x))(x[i] in index_set(x)) /\ cpsolve_circuit(x, min(index_set(x)), true)
  endif;
