- id: exactcards-check
  name: exactcards check
  description: Check the numbers in write-ups against their exact values.
  entry: exactcards check --allow-empty
  language: python
  files: '\.(md|markdown|mdx|qmd|[Rr]md|html?|xhtml|tex|ltx|toml)$'
