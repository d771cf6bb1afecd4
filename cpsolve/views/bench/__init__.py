"""A sweep's summary as a table, a spreadsheet, plots and a page."""
