"""Tables, charts and the files that a report is written to."""
