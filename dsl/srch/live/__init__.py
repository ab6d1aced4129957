"""`srch serve`: a local page on which to write a model, run it and play it.

`server` has the routes, and `guard` lets in only the page that it served. `opened_file` is the one file that
it reads and writes. Each request that needs the model is a job: `jobs` hands it to a worker process, in which
`work` does it and `playing` takes a player's moves. `index` joins the files in `page` into the page itself.
"""
