// A game in C: a guard walks his round, and stops to challenge a stranger. The game owns his legs
// and his eyes. Usage: host bindings/sample/guard.npc

#include <stdio.h>
#include <stdlib.h>

#include "npc.h"

typedef struct {
    int frame;
    uint64_t walk; // The ticket of the walk under way, while frames_left is above 0.
    int frames_left;
} Game;

static void check(bool ok) {
    if (ok) return;
    NpcString message = npc_last_message();
    fprintf(stderr, "%s\n", message);
    npc_string_free(message);
    exit(1);
}

static void print_term(const char *before, const NpcTerm *term) {
    NpcString text = npc_term_write(term);
    printf("%s %s\n", before, text);
    npc_string_free(text);
}

static void answer(void *data, const NpcTerm *goal, NpcAnswers *answers) {
    Game *game = data;
    if (npc_term_is(goal, "sees", 2) && game->frame >= 3) {
        NpcTerm *args[] = {npc_atom("guard"), npc_atom("Zoë")};
        npc_answers_add(answers, npc_compound("sees", args, 2));
    }
}

static void start(void *data, uint64_t ticket, const NpcTerm *action) {
    Game *game = data;
    game->walk = ticket;
    game->frames_left = 4;
    print_term("game: walking to", npc_term_arg(action, 1));
}

static void cancel(void *data, uint64_t ticket) {
    Game *game = data;
    if (ticket == game->walk) game->frames_left = 0;
    puts("game: stopping");
}

static NpcWorld *load(const char *path) {
    static uint8_t text[1 << 16];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    size_t count = fread(text, 1, sizeof text, file);
    fclose(file);

    NpcBuilder *builder = npc_builder_new();
    npc_builder_source(builder, path, text, count);
    NpcWorld *world = npc_builder_build(builder);
    check(world != NULL);
    return world;
}

static void show_events(NpcWorld *world) {
    for (NpcEvent *event; (event = npc_world_next_event(world)); npc_event_free(event)) {
        NpcEventKind kind = npc_event_kind(event);
        if (kind != NPC_EVENT_KIND_OUTPUT && kind != NPC_EVENT_KIND_ERROR) continue;
        NpcString text = npc_event_text(event);
        fputs(text, kind == NPC_EVENT_KIND_OUTPUT ? stdout : stderr);
        npc_string_free(text);
    }
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    NpcWorld *world = load(argv[1]);
    Game game = {0};
    NpcGame callbacks = {.data = &game, .answer = answer, .start = start, .cancel = cancel};

    for (game.frame = 1; game.frame <= 20; game.frame++) {
        if (game.frames_left > 0 && --game.frames_left == 0) {
            npc_world_finish(world, game.walk, true);
        }
        check(npc_world_tick(world, &callbacks, 100000) == NPC_STATUS_OK);
        show_events(world);

        // Save in the middle of a walk, and go on in a new world.
        if (game.frame == 6) {
            NpcString save = npc_world_save(world);
            npc_world_free(world);
            world = load(argv[1]);
            check(npc_world_restore(world, save) == NPC_STATUS_OK);
            npc_string_free(save);
        }
    }

    NpcTerm *goal = npc_world_parse(world, "at(guard, Where)");
    NpcTerm *answers = npc_world_query(world, &callbacks, goal, NULL, 10);
    check(answers != NULL);
    for (const NpcTerm *rest = answers, *item; (item = npc_list_next(&rest));) {
        print_term("answer:", item);
    }
    npc_term_free(answers);
    npc_term_free(goal);
    npc_world_free(world);
    return 0;
}
