"""One file for each family of searchers. Every `step`, and all that it calls, keeps to `srch.native`."""
