import asyncio
import json
import time


class Shape:
    def area(self, n):
        total = 0
        for i in range(n):
            total += i * i
        return total


class Square(Shape):
    pass


class Circle(Shape):
    pass


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


def helper():
    __tracebackhide__ = True
    time.sleep(0.005)


async def serve():
    await asyncio.sleep(0.01)
    json.dumps(list(range(40000)))


def main():
    Square().area(200000)
    Circle().area(40000)
    fib(18)
    is_even(10)
    helper()
