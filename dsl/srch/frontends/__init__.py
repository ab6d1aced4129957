"""The languages in which a model can be written. Each front end turns its texts into a Problem."""
