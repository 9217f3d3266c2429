"""The files that a server reads and keeps."""
