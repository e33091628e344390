"""Write pandas.xlsx, which holds the three tables of ../../testdata/pandas. Run it here."""

import pandas as pd

with pd.ExcelWriter("pandas.xlsx", engine="openpyxl") as book:
    pd.DataFrame({"About": ["Three small graphs"]}).to_excel(book, sheet_name="Notes", index=False)
    for table in ("labels", "edges", "nodes"):
        pd.read_csv(f"../../testdata/pandas/{table}.csv", index_col=0).to_excel(book, sheet_name=table.title())
