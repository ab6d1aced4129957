"""Samples of the published formats, and reading them through the language and the gallery."""

from pathlib import Path

import srch

GALLERY = Path(__file__).resolve().parents[3] / "models"


def read(call, text):
    """The value of an expression over the text `t`."""
    model = srch.loads(f'param t = ""\nconst found = {call}\nvar x: 0..0\nshow found', params={"t": text})
    return model.problem.show([0])[0]


def solve(name, **params):
    return srch.load(GALLERY / f"{name}.srch", params=params).solve()


def points(metric, *rows, head="TYPE: TSP", tail="EOF"):
    body = "\n".join(f"{node} {row}" for node, row in enumerate(rows, 1))
    return f"{head}\nDIMENSION: {len(rows)}\nEDGE_WEIGHT_TYPE: {metric}\nNODE_COORD_SECTION\n{body}\n{tail}\n"


def matrix(layout, n, weights, kind="TSP", tail=""):
    head = f"TYPE: {kind}\nDIMENSION: {n}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}"
    return f"{head}\nEDGE_WEIGHT_SECTION\n{weights}\n{tail}"


BOX = points("EUC_2D", "0 0", "40 0", "40 30", "0 30")
ROUTING = points(
    "EUC_2D",
    *("0 0", "3 4", "6 8"),
    head="TYPE : CVRP\nCAPACITY : 10",
    tail="DEMAND_SECTION\n1 0\n2 7\n3 4.5\nDEPOT_SECTION\n\t1\t\n\t-1\nEOF",
)
SHOP = "2 2\n0 3 1 2\n1 4 0 1\n"
TAILLARD = "Nb of jobs, Nb of Machines, Time seed, Machine seed, Upper bound, Lower bound\n2 2 77 88 6 6\n"
PATH = "p edge 4 2\ne 1 2\ne 2 3\n"


def lay_out(style, rows, box):
    """A puzzle, given as rows of digits and dots, as one of the ways in which people write it."""
    size, line = box * box, "".join(rows)

    def drawn(rule, bar, show=" ".join):
        bands = [rows[at : at + box] for at in range(0, size, box)]
        boxed = [
            "".join(
                bar + bar.join(show(row[c : c + box]) for c in range(0, size, box)) + bar + "\n"
                for row in band
            )
            for band in bands
        ]
        return f"{rule}\n" + f"{rule}\n".join(boxed) + rule

    return {
        "line": line,
        "zeros": line.replace(".", "0"),
        "hyphens": line.replace(".", "-"),
        "rated": f"00015097c6c3 {line}  7.2",
        "solution": f"17,{line.replace('.', '0')},{line.replace('.', '1')},2027-03-01",
        "solution first": f'"{line.replace(".", "1")}";"{line}"',
        "spaced": " ".join(rows),
        "titled": "Grid 01\n" + "\n".join(rows).replace(".", "0"),
        "numbered": "12.\n" + "\n".join(rows).replace(".", "x"),
        "banner": "=== 12 ===\n" + "\n".join(" ".join(row) for row in rows).replace(".", "_"),
        "commented": "# No. 5, from 1.2.2027\n" + "\n\n".join(rows),
        "hyphen rows": "\n".join(rows).replace(".", "-"),
        "drawn": drawn("+-------+-------+", " | "),
        "dotted corners": drawn(".-------.-------.", "|"),
        "boxes": drawn(
            "╟───┼───╢", "║", lambda cells: "│".join(f" {cell} " for cell in cells.replace(".", " "))
        ),
        "sheet": "\n".join(",".join(row) for row in rows).replace(".", ""),
        "tabs": "\n".join("\t".join(row) for row in rows).replace(".", ""),
        "lists": "puzzle = [" + ",\n".join(f"[{', '.join(row)}]" for row in rows).replace(".", "0") + "]",
    }[style]


MAP = "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n"
LEVEL = "#####\n#@$.#\n#####\n"
