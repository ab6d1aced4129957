"""Users' data: files, tables and published formats, read into plain Python values."""
