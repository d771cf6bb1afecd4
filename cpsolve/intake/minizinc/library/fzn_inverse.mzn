predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  if length(f) != length(invf) then false elseif length(f) = 0 then true else
    forall(i in index_set(f))(f[i] in index_set(invf)) /\
    forall(j in index_set(invf))(invf[j] in index_set(f)) /\
    cpsolve_inverse(f, min(index_set(invf)), invf, min(index_set(f)))
  endif;
