"""Analysis: from processes to summaries, verdicts, histories and slow hosts. Nothing here prints."""
