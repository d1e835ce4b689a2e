def pick(n):
    return n in {1, 2} or [x for x in (2j, ..., b"a", 10**30, 0.5, (n, ()))][1:]


for n in range(3):
    pick(n)
