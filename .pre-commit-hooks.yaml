- id: exactcards-check
  name: exactcards check
  description: Check the numbers in write-ups against their exact values.
  entry: exactcards check --allow-empty
  language: python
  files: '(?i)\.(md|markdown|mdown|mkd|myst|mdx|qmd|rmd|html|htm|xhtml|tex|ltx|rnw|rtex|ipynb|toml|txt|text|rst|adoc|org)$'
