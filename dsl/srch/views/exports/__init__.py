"""Files for other programs: CSV, Markdown, Mermaid and Graphviz's DOT."""
