"""Write-ups and tables: the claims in them, the numbers as they are printed, and table specs."""
