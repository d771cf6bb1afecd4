"""Lift rides, by trying each person in each ride."""


def fewest(weights, loads):
    if not weights:
        return len(loads)
    weight, *rest = weights
    ways = [[*loads, weight]]
    for ride, load in enumerate(loads):
        if load + weight <= limit:
            ways.append([*loads[:ride], load + weight, *loads[ride + 1 :]])
    return min(fewest(rest, way) for way in ways)


people, limit = map(int, input().split())
print(fewest(list(map(int, input().split())), []))
