"""How a sweep's folder knows each shipped problem.

A user's problem is known by the digest of its file, so that an edit cannot mix with earlier runs.
Ours get a better comment or a corrected time limit now and then, and users' sweeps must still
resume. So each keeps the digest that its file first had. If a problem's seeded inputs, its answers
or its model change, a test fails until its line here has changed too.
"""

EDITIONS = {
    "tsp": "fae66a5d52c82b36",
    "assignment": "8968f886a8852674",
    "matchings": "60b2a198750f7551",
    "dominoes": "01ba8a0b4e604bfa",
    "lights-out": "4536b010b0e236bc",
    "independent-set": "b4ca3461ef8fca1e",
    "dominating-set": "0d4023c84ece0a60",
    "colouring": "102afe6047bd0b84",
    "sudoku": "7a9a88ba8d0b8aff",
    "grid-tours": "a545383515b56ba5",
    "routes": "492c24d1cda25fe8",
    "lift-rides": "47a0495db8fb839e",
    "grouping": "6357c7967a968859",
    "artillery": "db5607e04278222f",
    "kings": "c0721d58078079e9",
    "knights": "c3c1e2148e50aa96",
    "queens": "a73fbff7834d51e8",
    "rooks": "363fa3a567c071b5",
    "artillery-poj-1185": "f65c1a31ae42768a",
    "bishops-baekjoon-2570": "fcaac01a7528f6e7",
    "count-cornfields": "0736d6b97459173a",
    "count-queens-cses-1624": "64925a53ff71a86b",
    "knights-boi2001": "dca65cd54cd0dbd9",
    "little-bishops-uva-861": "cf39f0d201f9904f",
    "rooks-baekjoon-9525": "d3f9a7c5e852ee91",
    "rooks-firenet": "c194598c4577149a",
    "weighted-luogu-2774": "791654ab2f41cc15",
}
