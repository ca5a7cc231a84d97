#include "tools/supervisor/worker_pool.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/json.h"
#include "tools/supervisor/ranks.h"
#include "tools/supervisor/worker.h"

bool crew_open_alone(Crew *crew, const Options *options, Error *error) {
    crew->options = options;
    crew->local_count = crew->size = 1;
    crew->last_turn = seconds_now();
    int turn = options->ranks != NULL ? options->ranks->turn : options->all_devices ? 0 : NO_TURN;
    return hand_open(&crew->hands[0], options, turn, error);
}

static void tell_ranks(const Crew *crew, const char *what) {
    json_t *message = json_pack("{s:b}", what, true);
    for (int rank = 1; crew->silences != NULL && rank < crew->size; rank++)
        crew->options->ranks->send(rank, message);
    json_decref(message);
}

bool crew_open(Crew *crew, const Options *options, Error *error) {
    if (!crew_open_alone(crew, options, error))
        return false;
    if (options->ranks == NULL)
        return true;
    crew->silences = calloc((size_t)options->ranks->count, sizeof *crew->silences);
    if (crew->silences == NULL)
        return fail_for_memory(error);
    crew->size = options->ranks->count;
    tell_ranks(crew, "start");
    return true;
}

bool crew_take_devices(Crew *crew, int count, Error *error) {
    if (count > MOST_DEVICES)
        return fail(error, ERROR_UNAVAILABLE, "--device all takes at most %d devices, not %d",
                    MOST_DEVICES, count);
    while (crew->local_count < count) {
        int turn = crew->local_count++;
        crew->size++;
        if (!hand_open(&crew->hands[turn], crew->options, turn, error))
            return false;
    }
    return true;
}

// The hands of a machine share its cores, unless a launcher has bound each to its own.
static int threads_for_each(const Crew *crew) {
    const Options *options = crew->options;
    int threads = options->request.threads;
    int cores = options->ranks != NULL ? (int)sysconf(_SC_NPROCESSORS_ONLN) : threads;
    int hands = options->ranks != NULL ? options->ranks->neighbours : crew->local_count;
    int share = (cores + hands - 1) / hands;
    return options->request.has_threads || share > threads || share < 1 ? threads : share;
}

void crew_give(Crew *crew, int hand, json_t *order) {
    if (hand < crew->local_count) {
        json_object_set_new(order, "threads", json_integer(threads_for_each(crew)));
        hand_give(&crew->hands[hand], order);
        return;
    }
    if (crew->silences != NULL)
        crew->options->ranks->send(hand, order);
    json_decref(order);
}

static json_t *take_local_event(Crew *crew, int *hand) {
    for (*hand = 0; *hand < crew->local_count; ++*hand) {
        json_t *events = crew->hands[*hand].events;
        json_t *event = json_incref(json_array_get(events, 0));
        if (json_array_remove(events, 0) == 0)
            return event;
    }
    return NULL;
}

static json_t *take_remote_event(Crew *crew, int *rank) {
    if (crew->silences == NULL)
        return NULL;
    for (json_t *event; (event = crew->options->ranks->receive(rank)) != NULL; json_decref(event))
        if (crew->silences[*rank] >= 0) {
            crew->silences[*rank] = 0;
            return event;
        }
    for (*rank = 1; *rank < crew->size; ++*rank)
        if (crew->silences[*rank] > crew->options->timeout) {
            crew->silences[*rank] = -1;
            crew->options->ranks->give_up_on(*rank);
            return json_pack("{s:b}", "vanished", true);
        }
    return NULL;
}

// Waiting is counted in short turns, so that time for which the whole job was suspended does not
// count.
static void attend(Crew *crew, int wait_ms) {
    const double longest_turn = 0.2;
    struct pollfd channels[MOST_DEVICES];
    for (int i = 0; i < crew->local_count; i++)
        channels[i] = (struct pollfd){.fd = crew->hands[i].channel, .events = POLLIN};
    poll(channels, (nfds_t)crew->local_count, wait_ms);
    double turn = seconds_now() - crew->last_turn;
    crew->last_turn += turn;
    turn = turn < longest_turn ? turn : longest_turn;
    for (int i = 0; i < crew->local_count; i++)
        hand_attend(&crew->hands[i], channels[i].revents != 0, turn);
    for (int rank = 1; crew->silences != NULL && rank < crew->size; rank++)
        crew->silences[rank] += crew->silences[rank] >= 0 ? turn : 0;
}

// MPI has nothing to wait on, so with ranks the turns are shorter.
json_t *crew_next_event(Crew *crew, int *hand) {
    json_t *event = take_local_event(crew, hand);
    if (event != NULL)
        return event;
    event = take_remote_event(crew, hand);
    attend(crew, event != NULL ? 0 : crew->options->ranks != NULL ? 2 : 100);
    return event != NULL ? event : take_local_event(crew, hand);
}

void crew_halt(Crew *crew) {
    for (int i = 0; i < crew->local_count; i++)
        if (crew->hands[i].watch != NULL)
            crew->hands[i].watch->halts = true;
    tell_ranks(crew, "halt");
}

void crew_close(Crew *crew) {
    for (int i = 0; i < crew->local_count; i++)
        hand_dismiss(&crew->hands[i]);
    for (int i = 0; i < crew->local_count; i++)
        hand_close(&crew->hands[i]);
    free(crew->silences);
}

Label crew_name(const Crew *crew, int hand) {
    Label name = {""};
    if (crew->size > 1)
        PRINT_TO(name.text, "%s %d", crew->silences != NULL ? "rank" : "device", hand);
    return name;
}
