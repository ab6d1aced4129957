"""The shortest drive through a CSV file of roads (from, to, km, one_way), with networkx.

Usage: python roads_networkx.py FILE START FINISH
"""

import csv
import sys

import networkx

file, start, finish = sys.argv[1:]
graph = networkx.DiGraph()
with open(file, newline="") as table:
    for road in csv.DictReader(table):
        graph.add_edge(road["from"], road["to"], weight=int(road["km"]))
        if road["one_way"] == "no":
            graph.add_edge(road["to"], road["from"], weight=int(road["km"]))
length, path = networkx.single_source_dijkstra(graph, start, finish)
print(f"cost {length}:", *path)
