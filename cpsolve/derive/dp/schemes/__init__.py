"""DPs that take their steps from a model's structure, and not a variable at a time.

| Steps by            | Are made by | From what is read by                    |
|---------------------|-------------|-----------------------------------------|
| who is next         | `orders`    | `places`; or `times` and `tasks`        |
| which group is next | `groups`    | `labels` and `worths`; or `subsets`     |
| a variable's value  | `scans`     | a plan, with one long sum set aside     |

`reading` picks one, and `tables` runs it. An order may carry a `chain` or a `clock` along. A reader
matches no styles: `columns` works each part of the `plain` model out for every case, and the result
shows whether it fits.
"""
