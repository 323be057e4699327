"""A thread for array work that releases the interpreter, so that it can run beside a request."""

from concurrent.futures import ThreadPoolExecutor

SECOND_CORE = ThreadPoolExecutor(1, "intently-arrays")
