"""Ready hooks. Each runs as `python -m hookonce.hooks.NAME`, and `hookonce install NAME` registers it."""

import os
import sys

# `-m` puts the project first on the path, where its own json.py or glob.py would be imported for Python's.
if sys.argv[:1] == ["-m"] and sys.path[:1] == [os.getcwd()]:
    del sys.path[0]
