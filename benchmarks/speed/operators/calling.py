"""Calls one function of the API, and prints its seconds and how many images it set aside."""

import json
import sys
import time

import exhibit

if __name__ == "__main__":
    name, source, output, options = sys.argv[1:]
    function = getattr(exhibit, name)  # which imports it
    started = time.perf_counter()
    result = function(source, output, **json.loads(options))
    seconds = time.perf_counter() - started
    print(seconds, len(getattr(getattr(result, "report", result), "set_aside", ())))
