// A Snake Fest bot. Change `choose`. It is C11, and is also valid C++.
//
//     snake-server match --bot src:bot.c --bot greedy
//
// It plays on standard input and output. Print whatever you like, best on stderr:
// `match --logs DIR` keeps it, marked by game and tick.

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 256, MAX_CELLS = MAX_SIDE * MAX_SIDE, MAX_SNAKES = 64 };

typedef enum { NORTH, EAST, SOUTH, WEST } Direction;

// (0, 0) is the north-west corner, and y grows south.
typedef struct {
    int x, y;
} Cell;

typedef struct {
    int id;
    const Cell *body; // Head first.
    int length;       // The cells in `body`: 0 once it is dead.
    Direction heading;
    int growth; // The ticks for which its tail stays put.
    int health; // -1 where hunger is off.
    int score;
} Snake;

// The game at one tick.
typedef struct {
    int width, height;
    unsigned long seed; // Seed your random numbers with it, and games repeat.
    int tick;
    int due_in_ms; // The time to answer, or -1 for no limit.
    Cell apples[MAX_CELLS];
    int apple_count;
    Snake snakes[MAX_SNAKES];
    int snake_count;
    const Snake *me;
    bool blocked[MAX_SIDE][MAX_SIDE]; // By y, then x.
} Pit;

static Cell step(Cell cell, Direction direction) {
    cell.x += (direction == EAST) - (direction == WEST);
    cell.y += (direction == SOUTH) - (direction == NORTH);
    return cell;
}

static int distance(Cell a, Cell b) {
    return abs(a.x - b.x) + abs(a.y - b.y);
}

// Whether `cell` has no wall or body on the next tick. Another head may still go there.
static bool is_safe(const Pit *pit, Cell cell) {
    return cell.x >= 0 && cell.x < pit->width && cell.y >= 0 && cell.y < pit->height &&
           !pit->blocked[cell.y][cell.x];
}

// Counts the cells that can be reached from `start`, up to `enough`.
static int room(const Pit *pit, Cell start, int enough) {
    static Cell cells[MAX_CELLS];
    static bool seen[MAX_SIDE][MAX_SIDE];
    if (!is_safe(pit, start)) return 0;
    memset(seen, 0, (size_t)pit->height * sizeof seen[0]);
    int count = 0;
    cells[count++] = start;
    seen[start.y][start.x] = true;
    for (int i = 0; i < count && count < enough; i++) {
        for (int direction = NORTH; direction <= WEST; direction++) {
            Cell next = step(cells[i], (Direction)direction);
            if (is_safe(pit, next) && !seen[next.y][next.x]) {
                seen[next.y][next.x] = true;
                cells[count++] = next;
            }
        }
    }
    return count < enough ? count : enough;
}

// Heads for the nearest apple, unless there is too little room in that direction.
static Direction choose(const Pit *pit) {
    Direction best = pit->me->heading;
    int best_rating = 0;
    for (int direction = NORTH; direction <= WEST; direction++) {
        Cell cell = step(pit->me->body[0], (Direction)direction);
        int to_apple = 999;
        for (int i = 0; i < pit->apple_count; i++) {
            int steps = distance(cell, pit->apples[i]);
            if (steps < to_apple) to_apple = steps;
        }
        int rating = 1000 * room(pit, cell, pit->me->length) - to_apple;
        if (rating > best_rating) {
            best = (Direction)direction;
            best_rating = rating;
        }
    }
    return best;
}

// The rest talks to the server, and needs no changes.

static const char *const DIRECTION_NAMES[] = {"north", "east", "south", "west"};

// JSON is read in place. A value is a pointer to its first character, or NULL if it is missing.

static const char *skip_separators(const char *text) {
    return text + strspn(text, " \t\r,:");
}

// The first item of an array. An object's items are its keys and values in turn.
static const char *first_item(const char *value) {
    if (!value || (*value != '[' && *value != '{')) return NULL;
    value = skip_separators(value + 1);
    return strchr("]}", *value) ? NULL : value;
}

static const char *next_item(const char *item) {
    if (!item) return NULL;
    bool quoted = false;
    for (int depth = 0; *item && (quoted || depth > 0 || !strchr(",:]}", *item)); item++) {
        if (quoted && *item == '\\' && item[1]) item++;
        else if (*item == '"') quoted = !quoted;
        else if (!quoted && (*item == '[' || *item == '{')) depth++;
        else if (!quoted && (*item == ']' || *item == '}')) depth--;
    }
    item = skip_separators(item);
    return strchr("]}", *item) ? NULL : item;
}

static bool is_string(const char *value, const char *text) {
    size_t length = strlen(text);
    return value && *value == '"' && !strncmp(value + 1, text, length) && value[length + 1] == '"';
}

static const char *field(const char *object, const char *name) {
    for (const char *key = first_item(object); key; key = next_item(next_item(key))) {
        if (is_string(key, name)) return next_item(key);
    }
    return NULL;
}

// A number, or -1 for null.
static long long number(const char *value) {
    return value && *value != 'n' ? strtoll(value, NULL, 10) : -1;
}

static int read_cells(const char *array, Cell *cells, int capacity) {
    int count = 0;
    for (const char *item = first_item(array); item && count < capacity; item = next_item(item)) {
        cells[count].x = (int)number(first_item(item));
        cells[count++].y = (int)number(next_item(first_item(item)));
    }
    return count;
}

static void read_snapshot(Pit *pit, const char *snapshot) {
    static Cell bodies[MAX_CELLS];
    int used = 0;
    pit->tick = (int)number(field(snapshot, "tick"));
    pit->due_in_ms = (int)number(field(snapshot, "due_in_ms"));
    pit->apple_count = read_cells(field(snapshot, "apples"), pit->apples, MAX_CELLS);
    pit->snake_count = 0;
    memset(pit->blocked, 0, sizeof pit->blocked);
    const char *item = first_item(field(snapshot, "snakes"));
    for (; item && pit->snake_count < MAX_SNAKES; item = next_item(item)) {
        Snake *snake = &pit->snakes[pit->snake_count++];
        snake->id = (int)number(field(item, "id"));
        snake->growth = (int)number(field(item, "growth"));
        snake->health = (int)number(field(item, "health"));
        snake->score = (int)number(field(item, "score"));
        for (int direction = NORTH; direction <= WEST; direction++) {
            if (is_string(field(item, "heading"), DIRECTION_NAMES[direction])) {
                snake->heading = (Direction)direction;
            }
        }
        snake->body = bodies + used;
        snake->length = read_cells(field(item, "body"), bodies + used, MAX_CELLS - used);
        used += snake->length;
        for (int i = 0; i < snake->length - (snake->growth == 0); i++) {
            pit->blocked[snake->body[i].y][snake->body[i].x] = true;
        }
    }
}

// Standard C cannot tell whether more input is waiting. Where POSIX can, a bot that has fallen
// behind skips to the newest snapshot. Elsewhere it answers each one in turn.
#if defined(__unix__) || defined(__APPLE__)
#include <poll.h>
#include <unistd.h>

static char input[1 << 16];
static ssize_t input_length, input_position;

static int read_byte(void) {
    if (input_position >= input_length) {
        input_position = 0;
        input_length = read(STDIN_FILENO, input, sizeof input);
    }
    return input_length > 0 ? (unsigned char)input[input_position++] : EOF;
}

static bool input_is_waiting(void) {
    struct pollfd source = {STDIN_FILENO, POLLIN, 0};
    return input_position < input_length || poll(&source, 1, 0) > 0;
}
#else
static int read_byte(void) {
    return getchar();
}

static bool input_is_waiting(void) {
    return false;
}
#endif

// The next line, or NULL at the end of the input.
static const char *read_line(void) {
    static char line[1 << 21]; // A snapshot of the largest board takes under half of this.
    size_t length = 0;
    for (int byte = read_byte(); byte != '\n'; byte = read_byte()) {
        if (byte == EOF) return NULL;
        if (length < sizeof line - 1) line[length++] = (char)byte;
    }
    line[length] = '\0';
    return line;
}

// Each message begins with a line break, which ends any line that `choose` left unfinished.
int main(void) {
    static Pit pit;
    long long game = 0;
    bool answer_is_due = false;
    printf("\n{\"type\":\"hello\",\"protocol\":1,\"name\":\"C starter\"}\n");
    fflush(stdout);
    for (const char *message = read_line(); message; message = read_line()) {
        const char *type = field(message, "type");
        if (is_string(type, "welcome") || is_string(type, "end")) {
            answer_is_due = false;
            printf("\n{\"type\":\"ready\"}\n");
        } else if (is_string(type, "start")) {
            game = number(field(message, "game"));
            pit.width = (int)number(field(field(message, "rules"), "width"));
            pit.height = (int)number(field(field(message, "rules"), "height"));
            pit.seed = (unsigned long)number(field(message, "bot_seed"));
            pit.me = &pit.snakes[number(field(message, "you")) - 1];
        } else if (is_string(type, "snapshot") && pit.me) {
            read_snapshot(&pit, message);
            answer_is_due = pit.me->length > 0 && pit.tick < number(field(message, "ends_at"));
        } else if (is_string(type, "error")) {
            fprintf(stderr, "the server says: %s\n", message);
        }
        if (answer_is_due && !input_is_waiting()) {
            answer_is_due = false;
            const char *to = DIRECTION_NAMES[choose(&pit)];
            printf("\n{\"type\":\"turn\",\"to\":\"%s\",\"game\":%lld,\"tick\":%d}\n", to, game, pit.tick);
        }
        fflush(stdout); // Or the message waits in a buffer, and the bot seems silent.
    }
    return 0;
}
