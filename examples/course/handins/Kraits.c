/* Accepted. It reads the few numbers that it needs straight from each line of JSON. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 256

static const char *const NAMES[] = {"north", "east", "south", "west"};
static const int DX[] = {0, 1, 0, -1}, DY[] = {-1, 0, 1, 0};
static char line[1 << 20], blocked[SIDE][SIDE];
static int width, height, you;

/* The text that follows `key`, or NULL. */
static const char *after(const char *text, const char *key) {
    const char *found = strstr(text, key);
    return found ? found + strlen(key) : NULL;
}

/* Reads the next [x,y] of a list. Returns 0 at the list's end. */
static int next_cell(const char **text, int *x, int *y) {
    if (**text == ']' || sscanf(*text + 1, "[%d,%d]", x, y) != 2) return 0;
    *text = strchr(*text, ']') + 1;
    return 1;
}

/* The length of the longest free path that starts at (x, y), up to `limit`. */
static int depth(int x, int y, int limit) {
    if (limit == 0 || x < 0 || y < 0 || x >= width || y >= height || blocked[x][y]) return 0;
    int longest = 0;
    blocked[x][y] = 1;
    for (int i = 0; i < 4 && longest < limit - 1; i++) {
        int length = depth(x + DX[i], y + DY[i], limit - 1);
        if (length > longest) longest = length;
    }
    blocked[x][y] = 0;
    return 1 + longest;
}

static const char *choose(void) {
    int head_x = 0, head_y = 0, x = 0, y = 0, best = 0, best_value = -9999;
    memset(blocked, 0, sizeof blocked);
    const char *text = line;
    for (int id = 1; (text = after(text, "\"growth\":")); id++) {
        int growth = atoi(text), length = 0;
        text = after(text, "\"body\":");
        while (next_cell(&text, &x, &y)) {
            if (length++ == 0 && id == you) head_x = x, head_y = y;
            blocked[x][y] = 1;
        }
        if (length > 0 && growth == 0) blocked[x][y] = 0; /* The tail moves away. */
    }
    for (int i = 0; i < 4; i++) {
        int to_x = head_x + DX[i], to_y = head_y + DY[i], to_apple = 999;
        for (text = after(line, "\"apples\":"); next_cell(&text, &x, &y);) {
            int distance = abs(x - to_x) + abs(y - to_y);
            if (distance < to_apple) to_apple = distance;
        }
        int value = 1000 * depth(to_x, to_y, 10) - to_apple;
        if (value > best_value) best = i, best_value = value;
    }
    return NAMES[best];
}

int main(void) {
    puts("{\"type\":\"hello\",\"protocol\":1}");
    while (fflush(stdout) == 0 && fgets(line, sizeof line, stdin)) {
        if (after(line, "\"type\":\"welcome\"") || after(line, "\"type\":\"end\"")) {
            puts("{\"type\":\"ready\"}");
        } else if (after(line, "\"type\":\"start\"")) {
            you = atoi(after(line, "\"you\":"));
            width = atoi(after(line, "\"width\":"));
            height = atoi(after(line, "\"height\":"));
        } else if (after(line, "\"type\":\"snapshot\"")) {
            printf("{\"type\":\"turn\",\"to\":\"%s\",\"game\":%lld,\"tick\":%d}\n", choose(),
                   atoll(after(line, "\"game\":")), atoi(after(line, "\"tick\":")));
        }
    }
    return 0;
}
