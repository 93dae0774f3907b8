"""Run pytest for CTest, which takes the status 77 as a skip."""

import sys

try:
    import numpy  # noqa: F401
    import pytest
except ImportError as error:
    print(f"Skipped: {error}; run scripts/setup.sh tests")
    sys.exit(77)

sys.exit(pytest.main(["-q", "-rs", "--tb=short", "-p", "no:cacheprovider", *sys.argv[1:]]))
