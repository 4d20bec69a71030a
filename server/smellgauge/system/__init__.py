"""I/O: files, git, caches, worker processes and the terminal."""
