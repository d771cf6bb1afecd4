predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) =
  cpsolve_table([bool2int(own) | own in x], [bool2int(own) | own in t]);
