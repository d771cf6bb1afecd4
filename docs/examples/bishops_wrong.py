"""Wrong: it puts a bishop on the first square that is safe, and never takes one back."""

used = set()
for row in range(int(input())):
    for column, allowed in enumerate(input().split()):
        lines = {("down", row - column), ("up", row + column)}
        if allowed == "1" and used.isdisjoint(lines):
            used |= lines
print(len(used) // 2)
