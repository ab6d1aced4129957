/* IDA* for the 15-puzzle, with a Manhattan distance that each move updates.
   Its arguments are the 16 tiles, row by row. The goal has the blank first, then 1 to 15. */
#include <stdio.h>
#include <stdlib.h>

static int tile[16], distance[16][16], neighbours[16][5];
static long expanded;

static int search(int blank, int previous, int h, int budget) {
    if (h == 0) return 1;
    expanded++;
    for (int *p = neighbours[blank]; *p >= 0; p++) {
        int to = *p, t = tile[to], next = h + distance[t][blank] - distance[t][to];
        if (to == previous || next >= budget) continue;
        tile[blank] = t;
        if (search(to, blank, next, budget - 1)) return 1;
        tile[to] = t;
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 17) return 2;
    int blank = 0, h = 0;
    for (int p = 0; p < 16; p++) {
        int *n = neighbours[p];
        for (int q = 0; q < 16; q++) distance[p][q] = abs(p / 4 - q / 4) + abs(p % 4 - q % 4);
        if (p % 4 > 0) *n++ = p - 1;
        if (p > 3) *n++ = p - 4;
        if (p % 4 < 3) *n++ = p + 1;
        if (p < 12) *n++ = p + 4;
        *n = -1;
    }
    for (int p = 0; p < 16; p++) {
        tile[p] = atoi(argv[1 + p]);
        if (tile[p]) h += distance[tile[p]][p]; else blank = p;
    }
    int bound = h;
    while (!search(blank, -1, h, bound)) bound += 2;
    printf("cost %d expanded %ld\n", bound, expanded);
    return 0;
}
