"""The Model Context Protocol server, for coding agents. Only this package uses the SDK."""
