/* docker/haproxy.cfg as it is, with a real HAProxy and two replicas on loopback. */
#include "tests/server/connection.h"
#include "tests/server/workers.h"

#include <arpa/inet.h>
#include <pthread.h>

#define TOKEN "a-token-that-both-replicas-share"

enum {
    REPLICAS = 2,
    CLIENTS = 16,
    FIRST_HOST = 2, /* replica i is 127.0.0.(FIRST_HOST + i) */
    DNS_HEADER = 12,
    DNS_QUERY = 512
};

struct cluster {
    struct service replicas[REPLICAS], proxy;
    int port;
};

/* Takes a free port of 127.0.0.1. */
static int bound_socket(int type, int *port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int descriptor = socket(AF_INET, type, 0);
    ck_assert_int_eq(bind(descriptor, (struct sockaddr *)&address, size), 0);
    ck_assert_int_eq(getsockname(descriptor, (struct sockaddr *)&address, &size), 0);
    *port = ntohs(address.sin_port);
    return descriptor;
}

/* Stands in for the container engine's DNS: "tarn" has the replicas' addresses. */
static void *answer_queries(void *descriptor) {
    static const uint8_t question[] = {4, 't', 'a', 'r', 'n', 0, 0, 1, 0, 1};
    static const uint8_t header[] = {0x81, 0x80, 0, 1, 0, REPLICAS, 0, 0, 0, 0};
    while (true) {
        uint8_t packet[DNS_QUERY] = {0};
        struct sockaddr_in asker;
        socklen_t size = sizeof asker;
        if (recvfrom(*(int *)descriptor, packet, DNS_QUERY, 0, (struct sockaddr *)&asker, &size) <
            0)
            return NULL;
        if (memcmp(packet + DNS_HEADER, question, sizeof question) != 0)
            continue;
        memcpy(packet + 2, header, sizeof header);
        size_t end = DNS_HEADER + sizeof question;
        for (int i = 0; i < REPLICAS; i++) {
            uint8_t record[] = {0xc0, DNS_HEADER, 0, 1, 0,   1, 0, 0,
                                0,    60,         0, 4, 127, 0, 0, FIRST_HOST + i};
            memcpy(packet + end, record, sizeof record);
            end += sizeof record;
        }
        sendto(*(int *)descriptor, packet, end, 0, (struct sockaddr *)&asker, size);
    }
}

static int start_dns(void) {
    static int descriptor;
    int port = 0;
    descriptor = bound_socket(SOCK_DGRAM, &port);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, answer_queries, &descriptor), 0);
    pthread_detach(thread);
    return port;
}

static struct service start_replica(int index, int port) {
    struct service replica = {.log = new_file("log", "")};
    const char *address = FORMAT("127.0.0.%d:%d", FIRST_HOST + index, port);
    replica.id = background(WORDS(test_program(), "serve", "--listen", address, "--workers", "1"),
                            replica.log);
    service_worker(&replica, 0);
    return replica;
}

static struct cluster start_cluster(void) {
    struct cluster cluster = {.proxy.log = new_file("log", "")};
    /* Held until the test ends, so that no other suite is given the replicas' port. */
    bound_socket(SOCK_STREAM, &cluster.port);
    setenv("TARN_TOKEN", TOKEN, true);
    for (int i = 0; i < REPLICAS; i++)
        cluster.replicas[i] = start_replica(i, cluster.port);

    int port = 0;
    setenv("PROXY_LISTEN", FORMAT("fd@%d", bound_socket(SOCK_STREAM, &port)), true);
    setenv("PROXY_DNS", FORMAT("127.0.0.1:%d", start_dns()), true);
    setenv("PROXY_REPLICA_PORT", FORMAT("%d", cluster.port), true);
    setenv("PATH", FORMAT("%s:/usr/sbin", getenv("PATH")), true);
    cluster.proxy.url = FORMAT("http://127.0.0.1:%d", port);
    cluster.proxy.id =
        background(WORDS("haproxy", "-db", "-f", "docker/haproxy.cfg"), cluster.proxy.log);
    for (int i = 1; i <= REPLICAS; i++)
        service_line(&cluster.proxy, FORMAT("replicas/tarn%d administratively READY", i), 0);
    return cluster;
}

static void start_clients(const struct cluster *cluster, struct call calls[CLIENTS]) {
    for (int i = 0; i < CLIENTS; i++)
        calls[i] =
            call_start(&cluster->proxy, "/v1/render",
                       WORDS("-H", JSON_TYPE, "-H", FORMAT("Authorization: Bearer %s", TOKEN), "-H",
                             "Cache-Control: no-cache", "--data-binary", SCENE));
}

static int count_finished(const struct call calls[CLIENTS]) {
    int count = 0;
    for (int i = 0; i < CLIENTS; i++)
        count += has_ended(calls[i].id);
    return count;
}

static void expect_pictures(const struct call calls[CLIENTS], struct bytes expected) {
    for (int i = 0; i < CLIENTS; i++) {
        struct answer answer = call_finish(calls[i]);
        ck_assert_int_eq(answer.status, 200);
        ck_assert(same_bytes(answer.body, expected));
    }
}

START_TEST(no_request_fails_when_a_replica_is_killed_under_load) {
    struct bytes expected = rendered(new_file("scene.json", SCENE), NULL);
    struct cluster cluster = start_cluster();
    struct call calls[CLIENTS];
    ck_assert_int_eq(post(&cluster.proxy, "", SCENE).status, 401);

    /* With its worker stopped, the replica still holds its share of the requests when it dies. */
    const struct service *doomed = &cluster.replicas[0];
    ck_assert_int_eq(kill(service_worker(doomed, 0), SIGSTOP), 0);
    start_clients(&cluster, calls);
    WAIT_UNTIL(count_finished(calls) >= CLIENTS / 4);
    ck_assert_int_lt(count_finished(calls), CLIENTS);
    ck_assert_int_eq(kill(doomed->id, SIGKILL), 0);
    ck_assert_int_eq(exit_status(doomed->id), 128 + SIGKILL);
    expect_pictures(calls, expected);

    /* Once the proxy has taken it back, its replacement carries the load alone. */
    service_line(&cluster.proxy, "is DOWN", 0);
    cluster.replicas[0] = start_replica(0, cluster.port);
    service_line(&cluster.proxy, "is UP, reason: Layer7 check passed", 0);
    service_stop(&cluster.replicas[1], SIGTERM);
    start_clients(&cluster, calls);
    expect_pictures(calls, expected);

    service_stop(&cluster.replicas[0], SIGTERM);
    service_stop(&cluster.proxy, SIGUSR1);
}
END_TEST

START_TEST(a_client_that_leaves_frees_its_worker) {
    allow_long_jobs();
    struct cluster cluster = start_cluster();
    struct call call = call_start(&cluster.proxy, "/v1/render" LONG_JOB,
                                  WORDS("--oauth2-bearer", TOKEN, "-d", SCENE));
    int busy = 0;
    WAIT_UNTIL(is_rendering(service_worker(&cluster.replicas[busy = (busy + 1) % REPLICAS], 0)));
    call_abandon(call);
    service_line(&cluster.replicas[busy], "is replaced (cancelled)", 0);
    for (int i = 0; i < REPLICAS; i++)
        service_stop(&cluster.replicas[i], SIGTERM);
    service_stop(&cluster.proxy, SIGUSR1);
}
END_TEST

START_TEST(a_large_body_is_asked_for_by_the_replica) {
    struct cluster cluster = start_cluster();
    const char *head = "POST /v1/render HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
                       "Content-Length: 2000000\r\n";
    expect_status(connect_and_say(&cluster.proxy, FORMAT("%s\r\n", head)), " 401 ");
    expect_status(
        connect_and_say(&cluster.proxy, FORMAT("%sAuthorization: Bearer %s\r\n\r\n", head, TOKEN)),
        " 100 ");
    for (int i = 0; i < REPLICAS; i++)
        service_stop(&cluster.replicas[i], SIGTERM);
    service_stop(&cluster.proxy, SIGUSR1);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("haproxy");
    TCase *tests = tcase_create("replicas");
    tcase_set_timeout(tests, 90);
    tcase_add_test(tests, no_request_fails_when_a_replica_is_killed_under_load);
    tcase_add_test(tests, a_client_that_leaves_frees_its_worker);
    tcase_add_test(tests, a_large_body_is_asked_for_by_the_replica);
    suite_add_tcase(suite, tests);
    return suite;
}
