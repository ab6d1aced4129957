import sys

collect_ignore_glob = (
    [] if sys.platform == "linux" else ["test_processes.py", "test_faults.py", "test_lost_runs.py"]
)
