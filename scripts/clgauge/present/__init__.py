"""Results for people and programs: text, Markdown, JSON, JUnit, figures and the report."""
