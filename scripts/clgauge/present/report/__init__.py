"""The HTML report: `findings` and `tables` say what it holds, and `page` fills the template."""
