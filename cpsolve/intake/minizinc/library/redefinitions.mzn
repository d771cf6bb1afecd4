% A set variable becomes a boolean for each element.
include "nosets.mzn";

% Each of these goes whole into the FlatZinc, where `constraints.py` reads it.
predicate cpsolve_circuit(array[int] of var int: next, int: first, bool: may_skip);
predicate cpsolve_inverse(array[int] of var int: f, int: first, array[int] of var int: g, int: back);
predicate cpsolve_table(array[int] of var int: x, array[int] of int: rows);
predicate cpsolve_regular(
  array[int] of var int: x, int: labels, array[int] of int: moves, int: start, set of int: accepting
);
predicate cpsolve_boxes(
  array[int] of var int: x, array[int] of var int: y,
  array[int] of var int: dx, array[int] of var int: dy
);

% This is no constraint. It tells the names of some variables, and of their values.
predicate cpsolve_declare(
  array[int] of string: names, array[int] of var int: x, array[int] of string: labels, int: place
);

% It says that its argument is true. `unfolded.py` has the reason.
predicate cpsolve_holds(var bool: truth);
